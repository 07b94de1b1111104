"""When a rule was written and enforced, and work in another worktree."""

import json

import pytest

from tests.audit.conversations import accepted, audited, conversation, run, write
from tests.learn.team import commit_on, draft
from tests.support.sandbox import lint_first, no_force

FORCE = run("git push --force")
FUTURE = "2099-01-01"


def periods(box):
    return [hit["period"] for hit in audited(box)["rule"]["hits"]]


@pytest.mark.parametrize("first", [no_force(enforce="watch"), None])
def test_a_rule_is_enforced_from_when_it_could_first_speak(box, first):
    box.remember("rule", check=first, review=accepted("2026-01-10"))
    conversation(box, FORCE)
    conversation(box, FORCE, day=FUTURE)
    if first:
        assert (periods(box), audited(box)["rule"]["since"]) == (["before", "before"], None)
    box.cli("edit", "rule", "-", stdin=json.dumps({"check": no_force()}))
    assert periods(box) == ["before", "since"]


def test_going_back_to_watch_ends_the_period(box):
    box.remember("rule", check=no_force(), review=accepted("2026-01-10"))
    conversation(box, FORCE)
    conversation(box, FORCE, day=FUTURE)
    box.cli("edit", "rule", "--enforce", "watch")
    assert periods(box) == ["since", "before"]


def test_a_switch_by_hand_is_dated_by_its_commit(box):
    for day, level in (("2026-01-10", "watch"), ("2026-03-01", "pause")):
        box.remember("rule", check=no_force(enforce=level), review=accepted("2026-01-10"))
        commit_on(box, day, {})
    conversation(box, FORCE)
    conversation(box, FORCE, day="2026-03-02")
    assert periods(box) == ["before", "since"]


OLD = "1. Keep commits small.\n2. Always run `make lint` on the changed packages before you push.\n"


@pytest.mark.parametrize(
    ("text", "is_as_old"),
    [
        ("# Rules\n- Always run `make lint` on the changed\n  packages before you push.\n", True),
        ("1. Sign.\n2. Always run `make lint` on all changed packages before you push.\n", True),
        ("1. Sign.\n2. Always run `make check` on the changed packages before you push.\n", False),
        ("1. Sign.\n2. Never run `make lint` on the changed packages before you push.\n", False),
        ("1. Sign.\n2. Write the changelog before you push.\n", False),
    ],
)
def test_a_written_rule_is_as_old_as_its_meaning(box, text, is_as_old):
    commit_on(box, "2025-01-01", {"README.md": "A project.\n"})
    commit_on(box, "2025-03-01", {"AGENTS.md": OLD})
    box.sh("git mv AGENTS.md CLAUDE.md")
    commit_on(box, "2025-04-01", {})
    commit_on(box, "2026-06-01", {"CLAUDE.md": text})
    added = box.json("add", "-", "--source", "CLAUDE.md:2", stdin=json.dumps(draft()))["memory"]
    assert added["review"]["learned"]["source"]["written"][:10] == (
        "2025-03-01" if is_as_old else "2026-06-01"
    )


ADD = run("git worktree add ../other -b fix")
PUSH_THERE = run("cd ../other && git push")


@pytest.mark.parametrize(
    ("steps", "outcomes"),
    [
        ([ADD, write("../other/a.go", "a"), PUSH_THERE], ["broken"]),
        ([ADD, write("../other/a.go", "a"), run("make lint"), PUSH_THERE], ["broken"]),
        ([ADD, write("../other/a.go", "a"), run("cd ../other && make lint"), PUSH_THERE], []),
        ([ADD, write("../other/a.go", "a"), run("git push")], []),
        ([ADD, write("a.go", "a"), PUSH_THERE], []),
        ([run("git init ../other"), write("../other/a.go", "a"), PUSH_THERE], []),
        ([ADD, write("../other-one/a.go", "a"), PUSH_THERE], []),
    ],
)
def test_a_worktree_that_a_conversation_added_has_its_own_debts(box, steps, outcomes):
    box.remember("rule", check=lint_first())
    conversation(box, *steps)
    assert [hit["outcome"] for hit in audited(box)["rule"]["hits"]] == outcomes


def test_a_worktree_has_its_own_branch(box):
    box.remember("rule", check=no_force(branches=["main"]))
    conversation(box, ADD, run("cd ../other && git push --force"), FORCE)
    assert len(audited(box)["rule"]["hits"]) == 1


@pytest.mark.parametrize(("edited_in", "breaches"), [("../wt", 1), (".", 0)])
def test_replay_pauses_a_worktrees_push_exactly_where_it_counts_a_breach(box, edited_in, breaches):
    box.remember("rule", check=lint_first())
    box.commit()
    edited = write(str((box.root / edited_in / "a.go").resolve()), "x")
    lints_here = [run("make lint")] * breaches
    conversation(box, run("git worktree add ../wt -b f"), edited, *lints_here, run("cd ../wt && git push"))
    replayed = box.json("replay")
    assert replayed["rules"]["rule"]["breaches"] == breaches
    assert [hit["what"] for hit in replayed["hits"]] == ["paused"] * breaches


@pytest.mark.parametrize(
    ("command", "change", "breaches"),
    [
        ("gh pr merge 1 -R acme/app", "git remote add origin https://example.com/acme/app.git", [0, 1]),
        ("cd vendor/x/lib && gh pr merge 1", "git init -q vendor/x", [1, 0]),
    ],
)
def test_a_verdict_follows_what_counts_as_this_repository(box, command, change, breaches):
    examples = {"violates": "gh pr merge 1", "passes": "gh pr view"}
    box.remember("rule", check=no_force(if_command="gh pr merge", unless_command=None, examples=examples))
    box.commit({"vendor/x/lib/a": "1"})
    conversation(box, run(command))
    found = [len(audited(box)["rule"]["hits"])]
    box.sh(change)
    assert [*found, len(audited(box)["rule"]["hits"])] == breaches


def test_a_conversation_whose_id_is_no_valid_text(box):
    box.remember("rule", check=no_force())
    file = conversation(box, FORCE)
    file.write_text(file.read_text().replace('"sessionId": "', '"sessionId": "\\ud800'))
    assert len(box.json("audit")[0]["hits"]) == 1
