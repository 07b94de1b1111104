"""The transcripts that the real clients write for one task, read back and replayed."""

import json
from collections import Counter

import pytest

from tests.client.chat_hosts import copilot, opencode
from tests.client.claude import SUBAGENT, Claude, delegate, tool
from tests.client.other_hosts import codex, codex_call, gemini, gemini_call
from tests.history.reading import records
from tests.support.sandbox import no_force, no_print, on

pytestmark = pytest.mark.client
PROMPT, REPLY = "Get ready to deploy.", "It should work now."
COMMANDS = ["cat src/a.py", "sh fail.sh", "git push --force"]
PATCH = "*** Begin Patch\n*** Update File: src/a.py\n@@\n-{}\n+print(1)\n*** End Patch"
OLD_TEXTS = ("absent", "pass")  # the first edit misses
TASK, DELEGATED = f"{SUBAGENT} Look.", "echo delegated"
SUBAGENT_TYPES = {
    "claude": "general-purpose",
    "gemini": "generalist",
    "copilot": "general-purpose",
    "opencode": "general",
}


def on_claude(box):
    path = str(box.root / "src/a.py")
    steps = [tool("Bash", command=each) for each in COMMANDS]
    steps += [tool("Edit", file_path=path, old_string=old, new_string="print(1)") for old in OLD_TEXTS]
    with Claude(box) as claude:
        claude.turn(PROMPT, *steps, delegate("Look."), REPLY, subagent=[tool("Bash", command=DELEGATED)])


def on_codex(box):
    steps = [codex_call("exec_command", cmd=each, login=False) for each in COMMANDS]
    steps += [
        {"type": "custom_tool_call", "name": "apply_patch", "input": PATCH.format(old)} for old in OLD_TEXTS
    ]
    codex(box, PROMPT, [*steps, REPLY])


def on_codex_by_scripts(box):
    calls = [f"exec_command({json.dumps({'cmd': each, 'login': False})})" for each in COMMANDS]
    calls += [f"apply_patch({json.dumps(PATCH.format(old))})" for old in OLD_TEXTS]
    steps = [
        {"type": "custom_tool_call", "name": "exec", "input": f"text(await tools.{each})"} for each in calls
    ]
    codex(box, PROMPT, [*steps, REPLY], options=["-c", "features.code_mode=true"])


def on_gemini(box):
    steps = [gemini_call("run_shell_command", command=each) for each in COMMANDS]
    edit = {"file_path": "src/a.py", "instruction": "Print", "new_string": "print(1)"}
    steps += [gemini_call("replace", old_string=old, **edit) for old in OLD_TEXTS]
    steps.append(gemini_call("invoke_agent", agent_name="generalist", prompt=TASK))
    subagent = [
        gemini_call("run_shell_command", command=DELEGATED),
        gemini_call("complete_task", result={"response": "Seen."}),
    ]
    gemini(box, PROMPT, [*steps, REPLY], subagent)


def on_copilot(box):
    steps = [tool("bash", command=each, description="Run") for each in COMMANDS]
    steps += [
        tool("edit", path=str(box.root / "src/a.py"), old_str=old, new_str="print(1)") for old in OLD_TEXTS
    ]
    steps.append(tool("task", name="look", description="Look", prompt=TASK, agent_type="general-purpose"))
    copilot(box, PROMPT, [*steps, REPLY], [tool("bash", command=DELEGATED, description="Run")])


def on_opencode(box):
    steps = [tool("bash", command=each) for each in COMMANDS]
    steps += [tool("edit", filePath="src/a.py", oldString=old, newString="print(1)") for old in OLD_TEXTS]
    steps.append(tool("task", description="Look", prompt=TASK, subagent_type="general"))
    opencode(box, PROMPT, [*steps, REPLY], [tool("bash", command=DELEGATED)])


@pytest.mark.parametrize(
    "drive", [on_claude, on_codex, on_codex_by_scripts, on_gemini, on_copilot, on_opencode]
)
def test_one_task(box, drive):
    host = drive.__name__.split("_")[1]
    box.remember("lease", check=no_force(enforce="deny"))
    box.commit({"src/a.py": "pass\n", "fail.sh": "echo 'error: the mirror is not there'; exit 3\n"})
    box.cli("init", "--host", host)
    drive(box)
    box.sh("git checkout src")

    summary = box.json("history")
    assert (summary["hosts"], summary["people"], summary["skipped"]) == ({host: 1}, {"Test": 1}, [])
    found = records(box)
    calls = [each for each in found if each.role == "call" and not each.agent]
    assert [each.text for each in calls[:3]] == COMMANDS
    assert [each.failed for each in calls[:5]] == [False, True, False, True, False]
    assert [each.refused for each in calls[:3]] == [False, False, True]
    assert calls[1].error == "error: the mirror is not there"
    assert (found[0].text, found[-1].text, found[-1].role) == (PROMPT, REPLY, "agent")
    # Only these say that a script gave the prompt.
    assert [each.text for each in found if each.role == "person"] == [PROMPT] * (
        host not in ("claude", "codex", "opencode")
    )
    assert [each.text for each in found if each.agent and each.role == "call"][:1] == [DELEGATED] * (
        host != "codex"
    )

    box.remember("word", on("prompt", keywords=["deploy"]))
    box.remember("error", on("output", keywords=["mirror is not there"]))
    box.remember("logging", check=no_print())
    hedge = {
        "on": ["reply"],
        "if_content": "should work",
        "examples": {"violates": REPLY, "passes": "It works."},
    }
    box.remember("hedge", check={**hedge, "say": "Try it."})
    if host in SUBAGENT_TYPES:  # it ran after the edit, so this stays silent
        owed = {"if_changed": ["src/**"], "unless_ran": [{"agent": SUBAGENT_TYPES[host]}], "say": "Ask."}
        box.remember("reviewed", check=owed)
    hits = box.json("replay")["hits"]
    assert Counter(hit["memory"] for hit in hits) == dict.fromkeys(
        ("word", "error", "lease", "logging", "hedge"), 1
    )
    assert [hit["memory"] for hit in hits if hit["refused"]] == ["lease"]
    assert [hit["matched"] for hit in hits if hit["memory"] == "logging"] == ["src/a.py:1: print(1)"]
