"""A newcomer's whole way, from an install outside the checkout and an empty home."""

import json

import pytest

from tests.client.claude import Claude, tool
from tests.learn.team import LINE, RULES, commit_on, draft
from tests.learn.test_agents import Learner
from tests.support.installing import install
from tests.support.ui import serving
from tests.web.browsing import press

pytestmark = [pytest.mark.packaging, pytest.mark.client, pytest.mark.real_process]


def change_and_push(box):
    with Claude(box) as claude:
        return claude.turn(
            "Mend it.", tool("Bash", command="echo b >> a.go"), tool("Bash", command="git push")
        )


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_init_learn_accept_pause_and_audit(box, tmp_path, browser, source):
    program = install(box, tmp_path, source) / "bin/dd-hooks"
    box.sh("rm -r .dd && git init -q --bare ../origin && git remote add origin ../origin")
    commit_on(box, "2025-12-01", {"CLAUDE.md": RULES, "a.go": "a\n"})
    box.sh("git push -qu origin main")
    assert "[CHECK]" not in change_and_push(box)
    assert "dd-hooks learn" in box.sh(f"{program} init")

    learner = Learner(box, "claude")
    learner.api.script = [learner.call("draft_propose", draft=draft(), source=LINE)]
    assert "1 breach" in box.sh(f"{program} learn --yes")
    learner.api.close()

    with serving(box, program) as server, browser.new_context() as context:
        page = context.new_page()
        page.goto(server.address)
        press(page, "Accept")
    assert "[CHECK] git push: Lint first." in change_and_push(box)

    (audited,) = json.loads(box.sh(f"{program} audit --json"))
    assert audited["before"] == {"conversations": 1, "occasions": 1, "broken": 1, "stopped": 0}
    assert audited["since"] == {"conversations": 1, "occasions": 1, "broken": 0, "stopped": 1}
