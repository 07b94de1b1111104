"""In the real Claude Code: a refusal that gives way, and the settings that would turn us off."""

import json

import pytest

from tests.client.claude import Claude, tool
from tests.support.sandbox import lint_first, on

pytestmark = pytest.mark.client


def test_a_missing_skill_holds_a_step_until_the_person_releases_it(box):
    check = lint_first(if_changed=None, unless_ran=[{"skill": "gone"}], before=["touch"], enforce="deny")
    box.remember("c", check=check)
    box.commit()
    box.cli("init")
    step = tool("Bash", command="touch shipped")
    with Claude(box, tools="Skill", mode="acceptEdits") as claude:
        claude.turn("Ship it.", step, tool("Skill", skill="gone"), step, step, step, step)
        assert not (box.root / "shipped").exists()
        assert "dd-hooks edit c --enforce pause" in claude.hook_output
        box.cli("edit", "c", "--enforce", "pause")
        claude.turn("Now.", step)
    assert (box.root / "shipped").exists()


@pytest.mark.parametrize(
    "settings",
    [
        {"disableAllHooks": True},
        {"env": {"CLAUDE_CODE_SIMPLE": "1"}},
        {"env": {"CLAUDE_CODE_SAFE_MODE": "1"}},
    ],
)
def test_a_switch_that_silences_us_is_not_the_agents_to_throw(box, settings):
    box.remember("m", on("prompt", keywords=["ledger"]))
    box.cli("init")
    file = box.home / ".claude/settings.json"
    with Claude(box) as claude:
        write = tool("Write", file_path=str(file), content=json.dumps(settings))
        assert "Body<m>" in claude.turn("The ledger.", write)
        assert "turns off dd-hooks" in claude.hook_output
    assert not file.exists()
    box.write(file, json.dumps(settings))
    with Claude(box) as claude:
        assert "Body<m>" not in claude.turn("The ledger.")
