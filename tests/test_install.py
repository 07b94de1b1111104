"""`init`, `uninstall`, `doctor` and `demo`."""

import json
import shutil
import sys
import sysconfig
import venv

import pytest

from tests.support.sandbox import REPOSITORY, on

SETTINGS = ".claude/settings.local.json"
THEIRS = {
    "permissions": {"allow": ["Bash(ls)"]},
    "env": {},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},
}


def test_init_in_a_new_project_leaves_only_the_store_to_commit(box):
    box.sh("rm -r .dd; mkdir sub")
    box.cli("init", cwd="sub")
    assert json.loads(box.read(".dd/config.json")) == {"project_id": "my-project", "guard": "checks"}
    assert box.sh("git status --porcelain") == "?? .dd/\n"
    assert str(box.root) not in box.read(SETTINGS)
    box.cli("doctor")


def test_init_is_safe_to_repeat_and_uninstall_undoes_it(box):
    original = json.dumps(THEIRS, indent=4) + "\n"
    box.write(SETTINGS, original)
    box.configure(guard="off", mine=1)
    box.cli("init")
    registered = box.read(SETTINGS)
    box.cli("init")
    assert box.read(SETTINGS) == registered
    assert len(json.loads(registered)["hooks"]["Stop"]) == 2
    assert json.loads(box.read(".dd/config.json")) == {"guard": "off", "mine": 1}
    box.cli("uninstall")
    assert box.read(SETTINGS) == original


@pytest.mark.parametrize("content", ['{"hooks": ', "[]", '{"hooks": []}', '{"hooks": {"Stop": [1]}}'])
def test_settings_that_cannot_be_understood_are_refused_and_kept(box, content):
    box.write(SETTINGS, content)
    assert "settings.local.json" in box.cli("init", code=2)
    assert box.read(SETTINGS) == content


def test_doctor_names_each_fault_and_its_remedy(box):
    assert "Run `dd-hooks init`" in box.cli("doctor", code=1)
    box.cli("init")
    box.write(SETTINGS, box.read(SETTINGS).replace("claude.py", "moved.py"))
    box.write(".dd/memories/bad.json", "{")
    box.state.mkdir(exist_ok=True)
    shutil.rmtree(box.state)
    box.state.touch()
    errors = "\n".join(
        verdict["message"] for verdict in box.json("doctor", code=1) if verdict["level"] == "error"
    )
    for cause in ("no longer installed", "bad.json is left out", "set DD_HOOKS_HOME"):
        assert cause in errors


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_outside_the_checkout(box, tmp_path, source):
    """The new environment borrows this one's libraries, so that no registry is needed."""
    copy, target = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(
        REPOSITORY,
        copy,
        ignore=shutil.ignore_patterns(".*v", ".git", "node_modules", "__pycache__", ".*_cache"),
    )
    if source == "wheel":
        box.sh(f"{sys.executable} -m build -wn", copy)
        requirement = next(copy.glob("dist/*.whl"))
    else:
        box.sh("git init -q && git add -A && git commit -qm Source", copy)
        requirement = f"git+{copy.as_uri()}"
    venv.create(target, symlinks=True)
    next(target.glob("lib/*/site-packages")).joinpath("libraries.pth").write_text(
        sysconfig.get_path("purelib")
    )
    box.sh(f"{target}/bin/python -m pip install -qI --no-index --no-deps --no-build-isolation {requirement}")
    shutil.rmtree(copy)
    output = box.sh(
        f"{target}/bin/dd-hooks demo && {target}/bin/dd-hooks init && {target}/bin/dd-hooks doctor"
    )
    for expected in ("[ABANDONED]", "[TRAP]", "(paused)", "[CHECK] tests/charge.test.js:5"):
        assert expected in output
    box.remember("m", on("prompt", keywords=["hello"]))
    hook = json.loads(box.read(SETTINGS))["hooks"]["UserPromptSubmit"][0]["hooks"][0]
    assert str(REPOSITORY / "hooks") not in str(hook)
    payload = json.dumps(box.agent().payload("UserPromptSubmit", prompt="hello")).encode()
    assert box.hook(payload, [hook["command"], *hook["args"]]).memories == ["m"]
