"""From a team's history to a memory that fires, without leaving the browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.transcripts import bash, claude_transcript, edit
from tests.web.browsing import fill, press, result


@pytest.fixture
def suggested(box, page):
    box.commit({"a.py": "a", "pnpm-lock.yaml": "", "Makefile": "lint:\n\truff check"})
    lint, push = bash("make lint"), bash("git push")
    for _ in range(2):
        claude_transcript(box, edit("a.py"), lint, push, edit("a.py"), push)
        claude_transcript(
            box, bash("tox", "error: the mirror refused us", failed=True), bash("OFFLINE=1 tox")
        )
    page.goto("/suggestions")
    page.get_by_label("Transcripts to read").fill("../transcripts")
    press(page, "Look again")
    expect(page.get_by_role("article")).to_have_count(3)
    return page.get_by_role("article").filter


def test_a_lead_shows_what_it_would_have_done_and_then_does_it(box, page, suggested, agent):
    lead = suggested(has_text="omission")
    expect(lead).to_contain_text(re.compile("git push.*Would have paused 2 of 4 pushes", re.DOTALL))
    press(page, "Accept", lead)
    expect(lead).to_have_count(0)
    agent.edit("a.py", "a", "b")
    assert agent.intend("git push").decision == "deny"


def test_a_lead_can_be_edited_first(box, page, suggested):
    lead = suggested(has_text="OFFLINE=1")
    lead.get_by_role("link", name="Edit and accept").click()
    fill(page, {"Body": "Work offline."})
    press(page, "Save and accept")
    expect(page.get_by_role("article")).to_have_count(2)
    (stored,) = box.stored().values()
    assert (stored["status"], stored["body"]) == ("active", "Work offline.")
    assert stored["triggers"] == [{"on": ["output"], "keywords": ["error: the mirror refused us"]}]


def test_a_dismissed_lead_stays_away_unless_that_is_undone(box, page, suggested):
    lead = suggested(has_text="package manager")
    press(page, "Dismiss", lead)
    assert "package_manager" not in [each["kind"] for each in box.json("suggest")]
    press(page, "Undo")
    expect(result(page)).to_contain_text("Undone: Dismissed")
    expect(lead).to_be_focused()
    assert box.stored() == {}


def test_with_no_leads_it_points_to_learn(page):
    page.goto("/suggestions")
    expect(page.get_by_role("main")).to_contain_text(re.compile("No leads.*dd-hooks learn", re.DOTALL))


def test_transcripts_that_are_not_there_are_named(page):
    page.goto("/suggestions")
    page.get_by_label("Transcripts to read").fill("no/such")
    press(page, "Look again")
    expect(page.get_by_role("alert")).to_contain_text("no/such does not exist")


def test_a_lead_that_was_decided_elsewhere_can_still_be_saved(box, page, suggested):
    suggested(has_text="OFFLINE=1").get_by_role("link", name="Edit and accept").click()
    expect(page.locator("blockquote")).to_have_count(2)
    box.cli("suggest", "../transcripts", "--add")
    press(page, "Save and accept")
    expect(page.get_by_role("alert")).to_contain_text("elsewhere meanwhile")
    press(page, "Save and accept")
    assert len(box.json("list", "--status", "active")) == 1
