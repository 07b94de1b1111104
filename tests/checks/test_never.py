"""Forbidden steps, and a tool's input in any list of steps."""

import pytest

from dd_hooks.checks.forms.definitions import KEYS
from tests.support.sandbox import lint_first

QUERY = "mcp__db__query"
DROP = {"tool": QUERY, "input": {"sql": r"(?i)\bdrop\b"}}


def never(*steps, **more):
    return {"never": list(steps), "say": "Leave that.", **more}


@pytest.mark.parametrize(
    ("step", "tool", "forbidden", "allowed"),
    [
        ({"skill": "deploy"}, "Skill", {"skill": "team:deploy"}, {"skill": "deploy-notes"}),
        ({"agent": "fixer"}, "Agent", {"subagent_type": "fixer"}, {"subagent_type": "reviewer"}),
        ("git push", "Bash", {"command": "ls && git push"}, {"command": "git push --dry-run"}),
        ({"edit": "gen/**"}, "Bash", {"command": "echo 1 > gen/a"}, {"command": "cat gen/a"}),
        ({"read": "gen/**"}, "Read", {"file_path": "gen/a"}, {"file_path": "b"}),
        (DROP, QUERY, {"sql": "DROP TABLE a"}, {"sql": "select 1", "note": "drop"}),
        ({"tool": "mcp__db*", "input": {"a": "1", "b": "^true$"}}, QUERY, {"a": 1, "b": True}, {"a": 1}),
        ({"tool": QUERY, "input": {"in": '"café"'}}, QUERY, {"in": ["café"]}, {"in": "café"}),
        ({"tool": QUERY, "input": {"where": "^$"}}, QUERY, {"where": ""}, {}),
    ],
)
def test_a_forbidden_step_is_paused_once(box, agent, step, tool, forbidden, allowed):
    box.remember("c", triggers=[], check=never(step))
    box.commit({"gen/a": "one\n", "b": "one\n"})
    assert agent.begin(tool, **allowed)[0].silent
    assert agent.begin(tool, **forbidden)[0].decision == "deny"
    assert agent.begin(tool, **forbidden)[0].silent


def test_each_other_input_is_paused_too(box, agent):
    box.remember("c", check=never(DROP))
    box.commit()
    for number in range(4):
        assert agent.begin(QUERY, sql=f"drop table t{number}")[0].decision == "deny"


def test_a_forbidden_claim_continues_the_turn(box, agent):
    box.remember("c", check=never({"reply": "production ready"}))
    box.commit()
    assert agent.stop("It is not production ready.").silent
    assert agent.stop("It is production ready.").places == ["your reply"]


def test_input_narrows_the_step_that_settles(box, agent):
    box.remember("c", check=lint_first(unless_ran=[{"tool": "mcp__ci__run", "input": {"job": "^lint$"}}]))
    box.commit({"a.go": "one\n"})
    agent.edit("a.go", "one", "two")
    agent.call("mcp__ci__run", job="build")
    assert "with job matching `^lint$`" in agent.intend("git push").text
    agent.call("mcp__ci__run", job="lint")
    assert agent.intend("git push origin").silent


@pytest.mark.parametrize("pattern", [r"\bdrop\b", "it's", 'a "b"\n', "é😀, c = }"])
def test_a_step_with_input_is_one_line_of_text(pattern):
    step = {"tool": QUERY, "input": {"sql": pattern, "a.b": "x"}}
    text = KEYS["never"].as_text(step)
    assert "\n" not in text
    assert KEYS["never"].from_text(text) == step
