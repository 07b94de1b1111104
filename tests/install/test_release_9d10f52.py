"""What release 9d10f52 wrote: a store with every form of check that it had, and hooks for fewer tools."""

import pytest

from tests.client.chat_hosts import opencode
from tests.client.claude import Claude, tool
from tests.support.releases import unpack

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


def test_doctor_names_each_registration_until_it_is_renewed(box):
    unpack(box, "9d10f52", resident=True)
    box.sh("git rm -rq --cached .claude .codex .gemini .github .opencode .mcp.json")  # or doctor runs none
    messages = [verdict["message"] for verdict in box.json("doctor")]
    assert sum("answers a test event" in message for message in messages) == 6
    assert sum("differs from what `init` writes now. Run `dd-hooks init" in each for each in messages) == 6
    for flags in RENEWALS:
        box.cli("init", *flags.split())
    assert {verdict["level"] for verdict in box.json("doctor")} == {"ok"}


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
    assert ("Review first." in context, (box.root / "pushed").exists()) == (True, False)
