import random

import pytest

import dd_hooks
from dd_hooks.simulate.explain import explain
from dd_hooks.simulate.situation import Situation
from tests.support.sandbox import Heard, lint_first, no_force, no_print, on


@pytest.mark.parametrize(
    ("event", "field"),
    [
        (["--read", "src/a.py"], "on"),
        (["--edit", "src/gen/a.py"], "not_paths"),
        (["--edit", "lib/a.py"], "paths"),
        (["--edit", "src/a.py", "--text", "close()"], "symbols"),
        (["--edit", "src/a.py", "--text", "open() # legacy"], "not"),
        (["--run", "cd src && sed -i s/x/y/ a.py"], "symbols"),
    ],
)
def test_the_field_that_keeps_a_memory_silent(box, event, field):
    box.remember("m", on("edit", "src/**", symbols=["open"], not_paths=["src/gen/**"], **{"not": ["legacy"]}))
    assert [each["field"] for each in box.json("explain", "m", *event)["silent"]] == [field]


def test_what_fires_and_what_would_be_reported_with_no_change_of_state(box):
    box.remember(
        "m", triggers=[on("prompt", keywords=["x"]), on("run", commands=["git push"])], check=no_force()
    )
    box.remember("waiting", on("write", "src/**"), status="candidate", check=no_print())
    result = box.json("explain", "--run", "touch ran; git push --force")
    assert [(each["memory"], each["clause"]) for each in result["fires"]] == [("m", 1)]
    assert result["reports"] == ["[CHECK] git push --force: Use a lease."]
    text = box.cli("explain", "waiting", "--write", "src/a.py", "--text", "print(1)")
    for expected in ("[TRAP] About waiting", "[CHECK] src/a.py:1", "it is candidate, so it is not delivered"):
        assert expected in text
    assert not box.state.exists()
    assert not (box.root / "ran").exists()


def test_a_heredoc_that_the_hook_pauses_is_reported(box, agent):
    box.configure(guard="checks")
    box.remember("heredoc", check=no_print(when="edit", paths=["lib/**"]))
    command = "cat > lib/b.py <<'END'\nprint(1)\nEND"
    assert agent.intend(command).places == ["lib/b.py:1"]
    assert box.json("explain", "--run", command)["reports"] == ["[CHECK] lib/b.py:1: Use the logger."]


@pytest.mark.parametrize("seed", range(6))
def test_explain_says_what_the_hook_does(box, seed):
    chance = random.Random(seed)
    box.configure(guard=["off", "checks", "traps"][seed % 3], early=seed < 3)
    for number in range(6):
        field = chance.choice([{"paths": ["src/**"]}, {"symbols": ["print"]}, {"commands": ["git push"]}])
        trigger = {"on": chance.sample(["read", "edit", "write", "run"], 2), **field}
        box.remember(f"m{number}", trigger, kind=chance.choice(["trap", "fact", "fact"]))
    checks = [no_print(when="edit"), no_force(), {"if_touched": ["gen/**"], "say": "No."}, lint_first()]
    for number, check in enumerate(checks):
        box.remember(f"c{number}", check=check | {"enforce": chance.choice([None, None, "report", "ask"])})
    box.write("src/a.py", "pass\n")
    pieces = ["cat src/a.py", "echo 'print(1)' >> src/a.py", "git push --force", "rm gen/a", "touch a.go"]
    pieces += ["make lint", "sed -i s/a/b/ src/a.py", "rm .dd/config.json", "ls"]
    for number in range(40):
        command = " && ".join(chance.sample(pieces, chance.randint(1, 3)))
        said = explain(box.store(), Situation("run", command), str(box.root), {})
        payload = box.agent(str(number)).payload(
            "PreToolUse", tool_name="Bash", tool_input={"command": command}
        )
        heard = Heard([dd_hooks.handle(payload)])
        assert {"deny": "pause"}.get(heard.decision, heard.decision) == said.decision, command
        assert [name for name in heard.memories if name[0] == "m"] == [each.memory for each in said.fires]
        assert set(heard.places) <= {report[8:].partition(": ")[0] for report in said.reports}
