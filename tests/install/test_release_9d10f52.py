"""What release 9d10f52 wrote: a store with every form of check that it had, and hooks for fewer tools."""

import json

import pytest

from tests.client.chat_hosts import opencode
from tests.client.claude import Claude, tool
from tests.support.releases import unpack
from tests.support.sandbox import lint_first

RENEWALS = [
    "--shared",
    "--no-resident",
    "--host codex",
    "--host gemini",
    "--host copilot",
    "--host opencode --shared",
]


def owe_a_review(box):
    check = {"before": ["sh push.sh"], "unless_ran": [{"skill": "review"}], "enforce": "deny"}
    box.remember("review", triggers=[], check=check | {"say": "Review first."})
    box.write("push.sh", "echo once >> pushed")


def test_the_store_opens_whole(box, agent):
    unpack(box, "9d10f52")
    assert (len(box.json("list", "--all")), box.json("health")["findings"]) == (5, [])
    assert agent.read("web/app.js").memories == ["web"]
    assert agent.edit("gen/api.py", "1", "2").decision == "deny"
    assert agent.write("src/new.py", "eval(text)\n").decision == "deny"
    assert agent.pretend("make run", tool_response={"stdout": "database is locked"}).memories == ["locked"]
    assert box.sh("git status --porcelain") == ""
    agent.edit("src/pay.py", "1", "2")
    assert agent.intend("git push").decision == "deny"


def test_doctor_and_health_name_what_its_hooks_cannot_show_until_they_are_renewed(box):
    unpack(box, "9d10f52", resident=True)
    owe_a_review(box)
    box.remember("claim", triggers=[], check=lint_first(before=[{"reply": "tests pass"}]))
    box.sh("git rm -rq --cached .claude .codex .gemini .github .opencode .mcp.json")  # or doctor runs none

    def unseen():
        findings = [each for each in box.json("health")["findings"] if each["code"] == "step_unseen"]
        return sorted((each["level"], each["value"]) for each in findings)

    messages = [verdict["message"] for verdict in box.json("doctor")]
    assert sum("answers a test event" in message for message in messages) == 6
    too_old = [message for message in messages if "too old" in message]
    assert sum("the skill review" in message for message in too_old) == 6
    assert sum("reply" in message for message in too_old) == 2
    in_codex = ("note", "skill:review")
    assert unseen() == [in_codex, ("warning", "reply"), *[("warning", "skill:review")] * 4]
    for flags in RENEWALS:
        box.cli("init", *flags.split())
    assert {verdict["level"] for verdict in box.json("doctor")} == {"ok"}
    assert unseen() == [in_codex]


@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
def test_deny_with_a_skill_step_is_a_pause_until_the_hooks_are_renewed(box, file):
    unpack(box, "9d10f52")
    owe_a_review(box)

    def decisions(session):
        hook = json.loads(box.read(f".claude/{file}"))["hooks"]["PreToolUse"][0]["hooks"][0]
        argv = [hook["command"], *hook["args"]] if "args" in hook else ["sh", "-c", hook["command"]]
        call = {"tool_name": "Bash", "tool_input": {"command": "sh push.sh"}}
        payloads = [box.agent(session).payload("PreToolUse", **call, tool_use_id=name) for name in "ab"]
        return [box.hook(json.dumps(payload).encode(), argv).decision for payload in payloads]

    assert decisions("old") == ["deny", ""]
    box.cli("init", *(["--shared"] if file == "settings.json" else []))
    assert decisions("new") == ["deny", "deny"]


@pytest.mark.client
@pytest.mark.parametrize("host", ["claude", "resident", "opencode"])
def test_the_real_clients_run_its_registrations(box, host):
    unpack(box, "9d10f52", resident=host == "resident")
    (box.root / ".claude/settings.json").unlink()
    owe_a_review(box)
    if host == "opencode":
        context = opencode(box, "Go.", [tool("bash", command="sh push.sh", description="Push")] * 2)
    else:
        with Claude(box) as claude:
            context = claude.turn("Go.", *[tool("Bash", command="sh push.sh")] * 2)
    assert ("Review first." in context, box.read("pushed")) == (True, "once\n")
