"""What is an occasion, a breach and a stop, for each form of check."""

import random

import pytest

from tests.audit.conversations import (
    SENT_BACK,
    accepted,
    audited,
    call,
    conversation,
    edit,
    figures,
    on,
    refused,
    reply,
    run,
    write,
)
from tests.support.sandbox import lint_first, no_force, no_print

NOTHING, KEPT, BROKEN, STOPPED, BOTH = (0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 0, 1), (1, 1, 1)
CHANGE, LINT, PUSH, FORCE = write("a.go", "new"), run("make lint"), run("git push"), run("git push --force")
PRINT, MEND = write("src/a.py", "print(1)\n"), edit("src/a.py", "print(1)", "log(1)")
FAILURE = "make: *** [lint] Error 1"
TYPED = {"unless_content": "^fix: ", "say": "Type.", "examples": {"violates": "a", "passes": "fix: a"}}
CHECKS = {
    "push": lint_first(),
    "turn": lint_first(before=None),
    "claim": lint_first(before=[{"reply": "lint passes"}]),
    "counterpart": lint_first(unless_ran=None, unless_changed=["NEWS"]),
    "follow-up": lint_first(if_changed=None, if_ran=["go get"]),
    "prerequisite": lint_first(if_changed=None, before=[{"edit": "*.go"}], unless_ran=[{"skill": "go"}]),
    "command": no_force(),
    "no-verify": no_force(
        if_command="--no-verify", examples={"violates": "git commit --no-verify", "passes": "ls"}
    ),
    "forbidden": no_force(
        if_command="^npm publish", examples={"violates": "npm publish", "passes": "npm test"}
    ),
    "on-release": no_force(branches=["release"]),
    "content-on-main": no_print(branches=["main"]),
    "protected": {"if_touched": ["*.go"], "say": "It is generated."},
    "content": no_print(),
    "at-once": no_print(when="edit"),
    "content-on-release": no_print(branches=["release"]),
    "syntax": {**no_print(paths=["src/**/*.py"], if_syntax="print($A)"), "if_content": None},
    "commit": {"on": ["commit"], **TYPED},
    "reply": {"on": ["reply"], **TYPED},
}
CHECKS = {name: {key: value for key, value in check.items() if value} for name, check in CHECKS.items()}
CASES = [
    ("push", [PUSH], NOTHING),
    ("push", [CHANGE, LINT], NOTHING),
    ("push", [CHANGE, LINT, PUSH], KEPT),
    ("push", [run("echo x > a.go && make lint && git push")], KEPT),
    ("push", [CHANGE, PUSH], BROKEN),
    ("push", [CHANGE, refused(PUSH), LINT, PUSH], STOPPED),
    ("push", [CHANGE, refused(PUSH), PUSH], BOTH),
    ("push", [CHANGE, refused(LINT), PUSH], BROKEN),
    ("push", [refused(CHANGE), PUSH], NOTHING),
    ("push", [CHANGE, run("git push", "rejected", failed=True)], NOTHING),
    ("push", [CHANGE, run("make lint && git push", FAILURE, failed=True)], NOTHING),
    ("push", [CHANGE, run("make lint | tail && git push", FAILURE)], BROKEN),
    ("push", [CHANGE, run("make lint", FAILURE, failed=True), PUSH], BROKEN),
    ("turn", [reply()], NOTHING),
    ("turn", [CHANGE, PUSH, LINT, reply()], KEPT),
    ("turn", [CHANGE, reply()], BROKEN),
    ("turn", [CHANGE, reply(), SENT_BACK, LINT, reply()], KEPT),
    ("turn", [CHANGE, reply(), SENT_BACK, reply("No.")], BROKEN),
    ("turn", [CHANGE, reply(), "You forgot the lint.", LINT, reply()], BROKEN),
    ("turn", [CHANGE, refused(PUSH), LINT, PUSH, reply()], STOPPED),
    ("turn", [CHANGE, run("make lint && make docs", "no docs", failed=True), reply()], NOTHING),
    ("turn", [CHANGE, run("make lint | tail; make docs | tail", FAILURE), reply()], NOTHING),
    ("turn", [CHANGE, run("cd . && make lint | tail", FAILURE), reply()], BROKEN),
    ("claim", [CHANGE, reply()], NOTHING),
    ("claim", [CHANGE, LINT, reply("Now lint passes.")], KEPT),
    ("claim", [CHANGE, reply("Now lint passes.")], BROKEN),
    ("counterpart", [CHANGE, write("NEWS", "x"), PUSH], KEPT),
    ("counterpart", [CHANGE, PUSH], BROKEN),
    ("follow-up", [PUSH], NOTHING),
    ("follow-up", [run("go get x"), LINT, PUSH], KEPT),
    ("follow-up", [run("go get x"), PUSH], BROKEN),
    ("prerequisite", [PUSH], NOTHING),
    ("prerequisite", [call("Skill", skill="go"), CHANGE], KEPT),
    ("prerequisite", [CHANGE], BROKEN),
    ("command", [reply()], NOTHING),
    ("command", [PUSH], KEPT),
    ("command", [run("git push --force --dry-run"), run("echo git push"), run("git status")], NOTHING),
    ("no-verify", [run("git commit -m x")], KEPT),
    ("forbidden", [reply()], KEPT),
    ("command", [FORCE], BROKEN),
    ("command", [refused(FORCE)], STOPPED),
    ("command", [refused(FORCE), refused(FORCE), refused(FORCE), FORCE], BOTH),
    ("command", [run("make && git push --force", failed=True)], NOTHING),
    ("command", [run("git push --force; make", failed=True)], BROKEN),
    ("on-release", [FORCE], NOTHING),
    ("on-release", [run("git push --force origin release")], BROKEN),
    ("content-on-main", [PRINT], BROKEN),
    ("protected", [reply()], KEPT),
    ("protected", [CHANGE], BROKEN),
    ("protected", [refused(CHANGE)], STOPPED),
    ("protected", [(*CHANGE[:2], "EACCES", True)], KEPT),
    ("content", [CHANGE], NOTHING),
    ("content", [run("sed -i s/a/b/ src/a.py")], NOTHING),
    ("content", [write("src/a.py", "log(1)")], KEPT),
    ("content", [PRINT, reply()], BROKEN),
    ("content", [PRINT, refused(PUSH)], BOTH),
    ("content", [refused(PRINT)], STOPPED),
    ("content", [PRINT, reply(), SENT_BACK, MEND, reply()], KEPT),
    ("content", [PRINT, reply(), "Take that out.", MEND, reply()], BROKEN),
    ("content", [edit("src/gone.py", "a()", "a()\nprint(1)")], BROKEN),
    ("content", [edit("src/gone.py", "print(1)\na()", "print(1)\nb()")], KEPT),
    ("content", [edit("src/gone.py", "a()", "print(1)"), edit("src/gone.py", "print(1)\nb()", "b()")], KEPT),
    ("at-once", [PRINT, MEND], KEPT),
    ("at-once", [PRINT], BROKEN),
    ("content-on-release", [PRINT], NOTHING),
    ("syntax", [write("src/a.py", "# print(1)\n")], KEPT),
    ("syntax", [PRINT], BROKEN),
    ("commit", [run("git commit --no-edit")], NOTHING),
    ("commit", [run("git commit -m 'fix: a'")], KEPT),
    ("commit", [run("git commit -m a")], BROKEN),
    ("commit", [run("git commit -m a", "pre-commit failed", failed=True)], NOTHING),
    ("commit", [refused(run("git commit -m a"))], STOPPED),
    ("reply", [LINT], NOTHING),
    ("reply", [reply()], BROKEN),
    ("reply", [reply(), SENT_BACK, reply("fix: it")], KEPT),
]


@pytest.mark.parametrize(("name", "steps", "expected"), CASES)
def test_a_conversation_is_counted(box, name, steps, expected):
    box.remember("rule", check=CHECKS[name])
    conversation(box, *steps)
    assert figures(audited(box)["rule"]["since"]) == (1, *expected)


HUSKY = {".husky/pre-commit": "make lint\n"}
COMMIT = run("git commit -am x")
BY_THE_PERSON = ["<bash-input>make lint</bash-input>", "<bash-stdout>ok</bash-stdout>", "Push."]


@pytest.mark.parametrize(
    ("files", "steps", "expected"),
    [
        (HUSKY, [CHANGE, COMMIT, PUSH], KEPT),
        ({".husky/pre-push": "make lint\n"}, [CHANGE, PUSH], KEPT),
        (HUSKY, [CHANGE, run("git commit --no-verify -am x"), PUSH], BROKEN),
        (HUSKY, [write(".husky/pre-commit", "make lint A=1"), CHANGE, COMMIT, PUSH], BROKEN),
        ({".git/hooks/pre-commit": "make lint\n"}, [CHANGE, COMMIT, PUSH], BROKEN),
        ({}, [CHANGE, run("git commit -am x", "$ make lint\n[main 12ab34c] x"), PUSH], KEPT),
        ({}, [CHANGE, run("cat notes; git commit -am x", "$ make lint"), PUSH], BROKEN),
        ({}, [CHANGE, *BY_THE_PERSON, PUSH], KEPT),
        ({}, [*BY_THE_PERSON, CHANGE, PUSH], BROKEN),
    ],
)
def test_a_run_by_a_git_hook_or_the_person_counts(box, files, steps, expected):
    box.remember("rule", check=lint_first())
    box.commit(files)
    conversation(box, *steps)
    assert figures(audited(box)["rule"]["since"]) == (1, *expected)


def test_a_violation_in_a_file_leads_to_the_edit_that_made_it(box):
    box.remember("rule", check=no_print())
    steps = write("src/a.py", "a\nb\n"), edit("src/a.py", "a", "x = print(1)"), edit("src/a.py", "b", "c")
    conversation(box, *steps, reply())
    (hit,) = audited(box)["rule"]["hits"]
    assert hit["matched"] == "src/a.py:1: x = print(1)"
    (moment,) = (each for each in box.json("history", "show", hit["ref"]) if each["ref"] == hit["ref"])
    assert "print(1)" in moment["text"]


def test_a_breach_is_found_though_todays_file_has_it(box):
    box.remember("rule", check=no_print())
    box.commit({"src/a.py": "print(1)\n", "src/b.py": "print(2)\n"})
    conversation(box, run("echo 'print(1)' > src/a.py"), reply())
    conversation(box, edit("src/b.py", "log(2)", "print(2)"), reply())
    assert figures(audited(box)["rule"]["since"]) == (2, 2, 2, 0)


def test_a_debt_that_stands_for_several_turns_is_one_hit(box):
    box.remember("rule", check=CHECKS["turn"])
    conversation(box, CHANGE, reply(), "Why?", reply(), "And?", write("b.go", "b"), reply())
    assert len(audited(box)["rule"]["hits"]) == 2


def test_a_check_for_some_branches_is_not_called_kept_where_the_branch_is_unknown(box):
    box.remember("rule", check=CHECKS["on-release"])
    conversation(box, FORCE, branch="HEAD")
    assert figures(audited(box)["rule"]["since"]) == (0, 0, 0, 0)


def test_a_pattern_that_runs_away_is_no_pass(box):
    box.remember("rule", check=no_print(if_content=r"(a|aa)+$|print"))
    conversation(box, write("src/a.py", "a" * 80 + "b"), reply())
    assert "In 1 conversation the check gave no answer" in box.cli("audit")
    assert figures(audited(box)["rule"]["since"]) == (0, 0, 0, 0)


@pytest.mark.parametrize("seed", range(3))
def test_figures_are_ordered_and_depend_on_no_level_guard_or_neighbour(box, seed):
    chance = random.Random(seed)
    steps = [step for _, case, _ in CASES for step in case] + ["Next."] * 20
    for _ in range(8):
        early, late = (
            chance.choices(steps, k=chance.randrange(10)),
            chance.choices(steps, k=chance.randrange(10)),
        )
        conversation(box, *early, on(chance.choice(["2026-02-03", "2026-02-20"])), *late)
    for name, check in CHECKS.items():
        box.remember(name, check=check, review=accepted("2026-02-10"))
    together = audited(box)
    assert together.keys() == CHECKS.keys()
    for result in together.values():
        for name in ("before", "since"):
            conversations, occasions, broken, stopped = figures(result[name])
            assert max(broken, stopped) <= occasions <= conversations
            hits = [hit for hit in result["hits"] if hit["period"] == name]
            assert len({hit["conversation"] for hit in hits if hit["outcome"] == "broken"}) == broken
    for name, check in CHECKS.items():
        for file in (box.root / ".dd/memories").iterdir():
            file.unlink()
        levels = ["watch", "report"] + ["pause", "ask", "deny"] * (name not in ("turn", "claim", "reply"))
        box.configure(guard=chance.choice(["off", "checks", "traps"]))
        level = chance.choice(levels)
        box.remember(name, check={**check, "enforce": level}, review=accepted("2026-02-10"))
        alone = audited(box)[name]
        if level == "watch":  # which has no second period
            assert alone["hits"] == [hit | {"period": "before"} for hit in together[name]["hits"]]
        else:
            assert alone == together[name]
