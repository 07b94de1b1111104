"""Every form of check is written, read back, edited and tried without TOML."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from dd_hooks.checks.forms.definitions import BY_KEY as FORMS
from tests.support.sandbox import no_force
from tests.web.browsing import ABOUT, fill, press

VIOLATES, PASSES = "An example that violates it", "An example that passes"
MUST, BEFORE = "The agent must run one of", "Before it runs"
EVAL = {VIOLATES: "eval(x)", PASSES: "x"}
# What is typed, and what that stores.
TYPED = {
    "if_changed": (
        {"After a change to these files": "src/**", MUST: "npm test", BEFORE: "reply: tests pass"},
        {"if_changed": ["src/**"], "before": [{"reply": "tests pass"}]},
    ),
    "if_ran": (
        {"After one of these steps": "npm install\ntool: WebFetch", MUST: "agent: reviewer\nskill: audit"},
        {
            "if_ran": ["npm install", {"tool": "WebFetch"}],
            "unless_ran": [{"agent": "reviewer"}, {"skill": "audit"}],
        },
    ),
    "before": (
        {BEFORE: "edit: src/**", MUST: "read: README.md"},
        {"before": [{"edit": "src/**"}], "unless_ran": [{"read": "README.md"}]},
    ),
    "if_touched": ({"Protected files": "~/.ssh/**"}, {"if_touched": ["~/.ssh/**"]}),
    "if_content": ({"Pattern of the text": r"eval\(", **EVAL}, {"if_content": r"eval\("}),
    "if_syntax": (
        {"Shape of the code": "eval($X)", "Language": "js", "In these files": "src/**/*.js", **EVAL},
        {"if_syntax": "eval($X)"},
    ),
    "if_command": (
        {
            "Pattern of the command": "git push",
            "Only on these branches": "main",
            VIOLATES: "git push",
            PASSES: "ls",
        },
        {"if_command": "git push", "branches": ["main"]},
    ),
    "message": (
        {"Unless the text matches": "^fix", VIOLATES: "wip", PASSES: "fix: a"},
        {"on": ["commit"], "unless_content": "^fix"},
    ),
    "never": (
        {"Forbidden steps": "skill: deploy\n{ tool = 'mcp__db__query', input = { sql = '\\bdrop' } }"},
        {"never": [{"skill": "deploy"}, {"tool": "mcp__db__query", "input": {"sql": r"\bdrop"}}]},
    ),
}


def test_no_form_is_left_out():
    assert TYPED.keys() == FORMS.keys()


@pytest.mark.parametrize("form", TYPED)
def test_a_check_with_no_trigger_is_written_read_back_and_edited(shop, page, form):
    typed, stored = TYPED[form]
    page.goto("/memories/new")
    page.get_by_label("What to check").select_option("if_changed")
    fill(page, {"After a change to these files": "left/behind"})
    page.get_by_label("What to check").select_option(form)
    fill(page, {**ABOUT, "Topic": "my/check", **typed})
    page.get_by_label("How firm").select_option("watch")
    press(page, "Save and accept")
    saved = shop.json("show", "my/check")
    assert (saved["status"], saved["triggers"]) == ("active", [])
    assert saved["check"].items() >= (stored | {"enforce": "watch"}).items()
    assert "left/behind" not in str(saved)
    card = page.locator("article").inner_text()
    assert "no trigger" not in card
    assert "no file" not in card
    assert not page.locator("article .notice").all_inner_texts()
    for line in "\n".join(typed.values()).split("\n"):
        assert all(name in card for name in re.findall("'(.*?)'", line) or [line.rpartition(": ")[2]])
    page.goto(f"/memories/{saved['id']}/edit")
    expect(page.get_by_label("What to check")).to_have_value(form)
    for label, text in typed.items():
        expect(page.get_by_label(label, exact=True)).to_have_value(text)
    fill(
        page,
        {
            "Apart from these branches": "spike/*",
            "Unless the person asks, with one of these phrases": "ship it",
        },
    )
    press(page, "Save")
    assert shop.json("show", "my/check")["check"] == saved["check"] | {
        "not_branches": ["spike/*"],
        "unless_asked": ["ship it"],
    }


def test_a_check_on_replies_cannot_refuse_and_the_form_says_where(box, page):
    page.goto("/memories/new")
    page.get_by_label("What to check").select_option("message")
    fill(page, {**ABOUT, "Pattern of the text": "sorry", VIOLATES: "sorry", PASSES: "Done."})
    page.get_by_role("group", name="Events that are checked").get_by_label("reply").check()
    page.get_by_label("How firm").select_option("deny")
    press(page, "Save and accept")
    expect(page.get_by_label("How firm")).to_have_accessible_description(
        re.compile("a reply cannot be stopped")
    )
    page.get_by_role("group", name="Events that are checked").get_by_label("commit").check()
    press(page, "Save and accept")
    assert box.agent().intend("git commit -m sorry").decision == "deny"


def test_an_obligation_whose_files_are_left_out_does_not_become_a_prerequisite(box, page):
    page.goto("/memories/new")
    page.get_by_label("What to check").select_option("if_changed")
    fill(page, {**ABOUT, MUST: "npm test", BEFORE: "git push"})
    press(page, "Save and accept")
    expect(page.get_by_role("alert")).to_contain_text("After a change to these files: is empty")


def test_the_playground_tries_every_kind_of_step_and_back_finds_the_last_result(box, page):
    steps = {"skill": "deploy", "agent": "releaser", "tool": "mcp__pay__refund", "reply": "all done"}
    before = [{kind: name} for kind, name in steps.items()]
    box.remember("m", triggers=[], check={"before": before, "unless_ran": ["make"], "say": "Build first."})
    page.goto("/playground")
    page.get_by_label("Only this memory").select_option(label="About m (sample/m)")
    for kind, name in steps.items():
        page.get_by_label("Event").select_option(kind.replace("agent", "subagent"))
        page.get_by_label("Prompt, path").fill(name)
        press(page, "Try the event")
        expect(page.locator("#try-event").get_by_role("status")).to_contain_text("Build first.")
        page.get_by_label("Sample text").fill(f"{kind}: {name}")
        press(page, "Try the check")
        expect(page.get_by_role("status")).to_contain_text("The sample violates it.")
    page.go_back()
    expect(page.locator("#try-event").get_by_role("status")).to_contain_text("Build first.")


def test_activity_shows_refusals_what_was_watched_and_a_nuisance_even_on_a_phone(box, page):
    for level in ("deny", "watch", "pause"):
        examples = {"violates": f"run-{level}", "passes": "ls"}
        check = no_force(if_command=f"run-{level}", examples=examples, enforce=level)
        box.remember(level, triggers=[], check=check)
    for session in "abc":
        for level in ("deny", "watch", "pause", "pause"):
            box.agent(session).pretend(f"run-{level}")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/activity")
    for level, counts in {
        "deny": ["3", "3", "0"],
        "watch": ["0", "0", "3"],
        "pause": ["3", "0", "0"],
    }.items():
        row = page.get_by_role("row").filter(has_text=f"About {level}")
        cells = row.locator("[data-label=Caught], [data-label=Refused], [data-label=Watched]")
        expect(cells).to_have_text(counts)
        expect(row.get_by_text("nuisance")).to_have_count(int(level == "pause"))
    for width, path in product((390, 900, 970, 1280), ("/activity", "/memories/deny")):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path)
        assert page.locator(".table").evaluate("table => table.scrollWidth <= table.clientWidth")
    expect(page.locator("tbody")).to_contain_text("refused")
