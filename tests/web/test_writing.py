"""The form in which memories are written and edited."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from dd_hooks.checks.forms.definitions import BY_KEY as FORMS
from dd_hooks.web.form.inputs import changes_in, inputs_of, rearranged
from tests.support.sandbox import lint_first, memory, no_force, no_print, on
from tests.web.browsing import ABOUT, candidates, fill, focused, keys, press, result, revision, statuses


def test_an_obligation_written_in_the_form_is_enforced_by_the_hook(shop, page):
    page.goto("/memories")
    page.get_by_role("link", name="New memory").click()
    page.get_by_label("What to check").select_option("if_changed")
    fill(page, {**ABOUT, "After a change to these files": "src/**", "The agent must run one of": "npm test"})
    fill(page, {"Before it runs": "git push"})
    preview = page.get_by_role("region", name="What the agent would get")
    expect(preview).to_contain_text(
        re.compile(r"\[TRAP] Mind this.*`git push` is paused.*covers 3 files", re.DOTALL)
    )
    press(page, "Save and accept")
    agent = shop.agent()
    agent.write("src/new.js", "1")
    assert agent.intend("git push").decision == "deny"
    press(page, "Undo")
    expect(result(page)).to_contain_text("It waits in the queue.")
    assert [each["title"] for each in shop.json("list", "--status", "candidate")] == ["Mind this"]


def test_triggers_are_added_removed_and_turned_into_toml_and_back(shop, page):
    page.goto("/memories/new")
    fill(page, {**ABOUT, "Topic": "my/own", "Files": "scr/db/**"})
    expect(page.locator("#preview")).to_contain_text("scr/db/** matches no file; perhaps you meant src/db/**")
    press(page, "Add a trigger")
    page.get_by_role("group", name="Trigger 2").get_by_label("Commands").fill("npm publish\nnpm pack")
    press(page, "Triggers as TOML")
    expect(page.get_by_label("Triggers")).to_have_value(re.compile("npm pack"))
    press(page, "Triggers as fields")
    press(page, "Remove trigger 1")
    page.get_by_label("Keep it in").select_option("personal")
    with page.expect_navigation():
        page.get_by_label("Title").press("Enter")
    press(page, "Save and accept")
    expect(page.locator("article header")).to_contain_text("personal")
    assert shop.json("show", "my/own")["triggers"] == [on("run", commands=["npm publish", "npm pack"])]
    assert shop.sh("git status --porcelain") == ""


def test_a_failed_save_does_not_hide_a_change_on_disk_and_untouched_fields_take_it(shop, page):
    page.goto("/memories/migrations/edit")
    fill(page, {"Title": "Mine"})
    press(page, "Triggers as TOML")
    triggers = page.get_by_label("Triggers").input_value()
    fill(page, {"Triggers": triggers + "[["})
    shop.cli("edit", "migrations", "--body", "Theirs", "--path", "src/db/**")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("is not valid TOML")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    fill(page, {"Triggers": triggers})
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed on disk")
    expect(page.get_by_label("Body")).to_have_value("Theirs")
    press(page, "Save")
    stored = shop.stored()["migrations"]
    assert (stored["title"], stored["body"], stored["triggers"][0]["paths"]) == (
        "Mine",
        "Theirs",
        ["src/db/**"],
    )


def test_accepting_onto_a_taken_topic_names_all_that_it_supersedes_and_asks(shop, page):
    revision(shop, "new", of="force-push")
    before = shop.stored()
    page.goto("/")
    keys(page, "e")
    fill(page, {"Topic": "db/migrations"})
    press(page, "Save and accept")
    assert shop.stored() == before
    expect(page.get_by_role("alert").get_by_role("link")).to_have_text([before["migrations"]["title"]])
    press(page, "Accept and supersede")
    assert statuses(shop, "new", "migrations", "force-push") == ["active", "superseded", "active"]
    keys(page, "u")
    assert shop.stored() == before | {"new": before["new"] | {"topic": "db/migrations", "replaces": None}}


def test_saving_warns_of_a_glob_that_matches_nothing_and_returns_to_the_card(shop, page):
    candidates(shop, 8)
    page.goto("/")
    keys(page, *"jjjje")
    fill(page, {"Files": "scr/payments/**"})
    press(page, "Save and accept")
    expect(page.get_by_text("scr/payments/** matches no file")).to_be_in_viewport()
    assert focused(page) == "c06"
    page.goto("/memories/migrations/edit")
    fill(page, {"Files": "migratons/**"})
    press(page, "Save")
    expect(result(page)).to_contain_text("migratons/** matches no file")
    page.goto("/health")
    expect(page.locator("main")).to_contain_text("use migrations/**")


def test_mend_has_the_advice_at_the_field(shop, page):
    page.goto("/memories/charge-retries")
    shop.sh("git mv src/payments src/billing && git commit -qm Move")
    page.goto("/health")
    page.get_by_role("listitem").filter(has_text="use src/billing/**").first.get_by_role(
        "link", name="Mend"
    ).click()
    expect(page.get_by_label("Files", exact=True)).to_have_accessible_description(
        re.compile(r"use src/billing/\*\*")
    )
    expect(page.get_by_label("Files", exact=True)).to_be_in_viewport()


@pytest.mark.parametrize(
    "fields",
    [
        {"triggers": {"on": "Read", "paths": "src/**"}, "kind": "Trap", "body": "One\r\ntwo\n"},
        {
            "triggers": [on("write read", "b", "a", future=1)],
            "check": no_print(skip=["strings", "comments"], language="py"),
        },
        {
            "check": no_force(
                when="run",
                examples={"violates": ["git push --force", "\ngit push a --force"], "passes": "ls"},
            )
        },
        {"check": {**no_print(), **no_force(on=["run", "edit"])}, "triggers": [on("run read", "src/**")]},
    ],
)
def test_a_field_that_is_not_touched_stays_as_it_was_typed(box, page, fields):
    box.remember("m", **fields)
    before = box.stored()["m"]
    page.goto("/memories/m/edit")
    fill(page, {"Title": "Newer"})
    press(page, "Save")
    assert box.stored()["m"] == before | {"title": "Newer"}


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("ab \n", max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["on", "paths", "say", "examples", "violates", *FORMS]), inner, max_size=4
        )
    ),
    max_leaves=8,
)


@given(ANYTHING, st.sampled_from(["triggers", "check"]))
def test_whatever_a_file_holds_showing_it_changes_nothing(value, key):
    fields = memory("m", check=lint_first()) | {key: value}
    inputs = inputs_of(fields)
    assert changes_in(inputs, fields).fields == {}
    assert changes_in(rearranged(inputs, f"toml:{key}"), fields).fields == {}


def test_unsaved_text_comes_back_with_the_version_that_it_was_typed_against(shop, page):
    page.goto("/memories/force-push/edit")
    fill(page, {"Body": "Mine"})
    press(page, "Add a trigger")
    page.get_by_role("link", name="Playground").click()
    shop.cli("edit", "force-push", "--body", "Theirs")
    page.go_back()
    expect(page.locator("#preview")).to_contain_text("Mine")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed on disk")
    page.reload()
    expect(page.get_by_label("Body")).to_have_value("Mine")
    press(page, "Save")
    assert shop.stored()["force-push"]["body"] == "Mine"
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if key.startswith("draft")]


def test_a_draft_can_be_discarded(page):
    page.goto("/memories/new")
    fill(page, {"Title": "Half"})
    page.reload()
    with page.expect_navigation():
        page.get_by_role("link", name="Discard it").click()
    expect(page.get_by_label("Title")).to_have_value("")


def test_a_line_break_in_what_a_check_says_outlasts_the_form():
    fields = memory("m", check=no_force(say="Do not.\nAsk first."))
    inputs = inputs_of(fields)
    if "check.say" in inputs:
        inputs["check.say"] = inputs["check.say"].replace("\n", "")  # as a browser does in one line
    assert changes_in(inputs, fields).fields == {}
