"""Forbidden steps, and a tool's input in any list of steps."""

import json

import pytest

from dd_hooks.checks.forms.definitions import KEYS
from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.history.stored_calls import call_fields, call_from
from tests.history.writing import Claude
from tests.support.sandbox import lint_first, no_force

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
        ({"tool": "Agent", "input": {"model": "big"}}, "Task", {"model": "big"}, {"model": "small"}),
        (
            {"tool": "Bash", "input": {"run_in_background": "true"}},
            "Bash",
            {"command": "ls", "run_in_background": True},
            {"command": "ls"},
        ),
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


@pytest.mark.parametrize("check", [never, lambda step: lint_first(before=[step])])
def test_a_pattern_that_gives_no_answer_is_not_a_silent_pass(box, agent, check):
    box.remember("c", check=check({"tool": QUERY, "input": {"sql": "^(a|aa)+$"}}))
    box.commit({"a.go": "one\n"})
    agent.edit("a.go", "one", "two")
    assert "took more than" in agent.begin(QUERY, sql="a" * 80 + "!")[0].answers[0]["systemMessage"]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("{ skill = 'a', input = { b = 'c' } }", "only a tool step"),
        ("{ tool = 'a', input = 'c' }", "names no argument"),
        ("{ tool = 'a', input = { b = true } }", "no pattern for the argument 'b'"),
        ("{ tool = 'a', input = { b = '(' } }", "input.b"),
        ("{ tool = 'a', input = { b = c } }", "cannot be read"),
    ],
)
def test_a_malformed_input_is_refused(box, step, cause):
    box.commit()
    done = box.run(
        [box.program, "add", "--title", "T", "--body", "B", "--not-derivable", "N", "--never", step]
    )
    assert done.returncode
    assert "check.never" in done.stderr
    assert cause in done.stderr


def test_a_command_check_on_an_mcp_tool_is_refused_and_a_stored_one_still_sees_commands(box, agent):
    examples = {"violates": QUERY, "passes": "ls"}
    box.remember("c", check=no_force(if_command=f"^({QUERY}|psql)", examples=examples, enforce="deny"))
    box.commit()
    assert agent.intend("psql shop").decision == "deny"
    assert "never = " in box.cli("health")
    flags = ["--title", "T", "--body", "B", "--not-derivable", "N", "--if-command", QUERY, "--passes", "ls"]
    done = box.run([box.program, "add", *flags, "--violates", QUERY])
    assert done.returncode
    assert "never = " in done.stderr
    box.cli("add", *flags, "--violates", f"claude --allowedTools {QUERY}")


@pytest.mark.parametrize(("tool", "argument"), [(QUERY, "sql"), ("Bash", "command")])
def test_history_has_the_input(box, tool, argument):
    box.remember("c", triggers=[], check=never({"tool": tool, "input": {argument: "drop"}}))
    box.commit()
    claude = Claude(box)
    for sql in ("select 1", "drop table a", "select 2"):
        claude.calls(tool, {argument: sql})
    claude.save()
    (hit,) = box.json("replay")["hits"]
    assert hit["what"] == "paused"


def test_a_stored_call_has_its_input_with_each_long_text_once_and_no_secret():
    call = Call("Write", "1")
    call.edits = [FileEdit("a", content="long secret")]
    call.input = {"content": "long secret", "more": ["secret"]}
    stored = json.dumps(call_fields(call, lambda text: text.replace("secret", "?")))
    assert stored.count("long") == 1
    assert call_from(json.loads(stored)).input == {"content": "long ?", "more": ["?"]}


def test_health_names_a_host_whose_arguments_may_differ(box):
    box.remember("c", check=never({"tool": "WebFetch", "input": {"url": "internal"}}, DROP))
    box.commit()
    box.cli("init", "--host", "gemini")
    assert box.cli("health").count("other names for the arguments") == 1


def test_a_narrower_input_is_a_weaker_check():
    narrower = DROP | {"input": DROP["input"] | {"database": "live"}}
    assert KEYS["never"].is_loosened([DROP], [narrower])
    assert not KEYS["never"].is_loosened([DROP], [DROP, narrower])


def test_explain_takes_a_tools_arguments(box):
    box.remember("c", triggers=[], check=never(DROP))
    box.commit()
    assert "paused once" in box.cli("explain", "--tool", QUERY, "--text", '{"sql": "drop table a"}')
    assert "no argument `sql`" in box.cli("explain", "c", "--tool", QUERY, "--text", '{"sql": "select 1"}')


def test_one_tool_with_two_inputs_is_two_steps(box, agent):
    lint, deploy = ({"tool": "mcp__ci__run", "input": {"job": job}} for job in ("lint", "deploy"))
    box.remember("c", check=lint_first(unless_ran=[lint], before=[deploy], enforce="deny"))
    box.commit({"a.go": "one\n"})
    agent.edit("a.go", "one", "two")
    assert agent.begin("mcp__ci__run", job="deploy")[0].decision == "deny"
    agent.call("mcp__ci__run", job="lint")
    assert agent.begin("mcp__ci__run", job="deploy")[0].silent
