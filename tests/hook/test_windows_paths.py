"""On Windows, a check sees a path of the project in every spelling."""

import os

import pytest

from dd_hooks.hosts.homes import hosts_folder
from tests.support.sandbox import lint_first, on

pytestmark = pytest.mark.skipif(os.name != "nt", reason="only Windows has drives")


@pytest.fixture
def bash_root(box):
    """Return the project's root as Git Bash spells it."""
    box.remember("generated", check={"if_touched": ["gen/**"], "enforce": "deny", "say": "It is generated."})
    box.remember("lint", triggers=[], check=lint_first(if_changed=["src/a.py"], enforce="deny"))
    box.remember("note", on("read prompt", "src/b.py"))
    box.commit({"gen/x.py": "", "src/a.py": "a = 1\n", "src/b.py": ""})
    with box.store().index():  # on a slow machine, an event would leave some of them for later
        pass
    return f"/{box.root.drive[0].lower()}{box.root.as_posix()[2:]}"


def test_a_protected_file_is_known_in_every_spelling(box, bash_root):
    agent = box.agent(HOME="", USERPROFILE=str(box.root.parent))
    for command in (
        f"cd '{bash_root}' && rm gen/x.py",
        f"cp src/a.py '{bash_root}/gen'",
        f"rm '{bash_root.upper()}'/gen/*.py",
        f"rm '\\\\?\\{box.root}\\gen\\x.py'",
        f"rm ~/'{box.root.name}'/gen/x.py",
    ):
        assert agent.intend(command).decision == "deny", command
    assert agent.intend(f"cd /q{bash_root[2:]} && rm gen/x.py").silent


def test_a_debt_is_held_and_settled_after_git_bashs_cd(box, agent, bash_root):
    agent.edit("src/a.py", "1", "2")
    assert agent.intend(f"cd '{bash_root}' && git push").decision == "deny"
    assert agent.intend(f"cd '{bash_root}' && rm .dd/memories/*.json").decision == "ask"
    agent.pretend(f"cd '{bash_root}' && make lint")
    assert agent.intend(f"git -C '{bash_root}' push").silent


def test_reads_and_prompts_deliver_in_every_spelling(box, bash_root):
    for number, root in enumerate([f"\\\\?\\{box.root}", f"/{box.root.as_posix()}", bash_root]):
        heard, _ = box.agent(f"read {number}").begin("Read", file_path=f"{root}\\src\\b.py")
        assert heard.memories == ["note"], root
        assert box.agent(f"prompt {number}").prompt(f"See `{root}\\src\\b.py:1`.").memories == ["note"], root


def test_a_hosts_folder_is_in_the_profile_though_home_is_set(box):
    """Managed laptops often set HOME to a network drive, which no client follows."""
    env = {"HOME": "H:\\", "USERPROFILE": str(box.home)}
    assert hosts_folder(env, "CLAUDE_CONFIG_DIR", ".claude") == box.home / ".claude"
