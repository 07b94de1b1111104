"""`explain` and `replay` give the hook's own answer, for every form and every guard."""

import random

import pytest

from tests.simulate.sessions import Session, first
from tests.support.sandbox import lint_first, no_force, no_print, on

GUARDS = ("off", "checks", "traps")
PROTECTED = {"if_touched": ["gen/**", ".env"], "on": ["read", "edit", "delete"], "say": "Hands off."}
SYNTAX = no_print(if_content=None, if_syntax="print($A)", language="python")
CHANGELOG = {"if_changed": ["src/**"], "unless_changed": ["CHANGES.md"], "say": "Add a line."}
APPEND = "echo 'print(1)' >> src/a.py"
FILES = {"src/a.py": "one\n", "gen/b.py": "one\n", "a.go": "one\n", ".env": "A=1\n", "CHANGES.md": "one\n"}

# A check, a step, and what becomes of that call with the guard off and with it on.
CASES = [
    (no_print(), ("write", "src/b.py", "print(1)"), "", ""),
    (no_print(), ("run", APPEND), "", ""),
    (no_print(), ("run", f"{APPEND} && git commit -am x"), "", "pause"),
    (no_print(when="edit"), ("edit", "src/a.py", "print(1)"), "", "pause"),
    (no_print(when="edit"), ("run", APPEND), "", "pause"),
    (no_print(enforce="pause"), ("write", "src/a.py", "print(1)"), "pause", "pause"),
    (no_print(enforce="pause"), ("write", "src/a.py", "print(1)  # dd-allow sample/c"), "pause", "pause"),
    (no_print(enforce="ask"), ("edit", "src/a.py", "print(1)"), "ask", "ask"),
    (no_print(enforce="report", when="edit"), ("edit", "src/a.py", "print(1)"), "", ""),
    (SYNTAX, ("write", "src/b.py", "print(\n1)"), "", ""),
    (SYNTAX | {"when": "edit"}, ("write", "src/b.py", "print(\n1)"), "", "pause"),
    (no_force(), ("run", "git push --force"), "", "pause"),
    (no_force(enforce="ask"), ("run", "git push --force"), "ask", "ask"),
    (PROTECTED, ("read", ".env"), "ask", "ask"),
    (PROTECTED, ("run", "cat .env"), "ask", "ask"),
    (PROTECTED, ("run", "rm -r gen"), "pause", "pause"),
    (PROTECTED | {"enforce": "report"}, ("edit", "gen/b.py", "two"), "", ""),
    (lint_first(), ("run", "echo two >> a.go && git push"), "pause", "pause"),
    (lint_first(enforce="ask"), ("run", "echo two >> a.go && git push"), "ask", "ask"),
    (lint_first(enforce="report"), ("run", "echo two >> a.go && git push"), "", ""),
    (lint_first(if_changed=None), ("run", "git push"), "pause", "pause"),
    (lint_first(if_changed=None, if_ran=["make gen"]), ("run", "make gen && git push"), "pause", "pause"),
    (lint_first(if_changed=None, before=[{"edit": "src/**"}]), ("edit", "src/a.py", "two"), "pause", "pause"),
    (no_print(on=["commit"], paths=None), ("run", "git commit -m 'print(1)'"), "pause", "pause"),
]


def explained(box, kind, subject, text=None):
    flags = ["--text", text] if text else []
    return box.json("explain", f"--{kind}", subject, *flags, *(["--old", "one"] if kind == "edit" else []))


@pytest.mark.parametrize("guard", GUARDS)
@pytest.mark.parametrize(("check", "step", "unguarded", "guarded"), CASES)
def test_one_call(box, guard, check, step, unguarded, guarded):
    box.configure(guard=guard)
    box.remember("c", check=check, kind="decision")
    box.remember("fact", on("read edit write", "**"), kind="fact")
    box.commit(FILES)
    said, session = explained(box, *step), Session(box)
    kind, *arguments = step
    heard = getattr(session, kind)(*arguments) + session.stop()
    assert said["decision"] == (unguarded if guard == "off" else guarded)
    assert first(heard).decision == said["decision"].replace("pause", "deny")
    assert set(heard.places) == {report[8:].partition(": ")[0] for report in said["reports"]} != set()
    assert ("fact" in first(heard).memories) == bool(said["fires"])
    assert session.logged() == session.replayed()


@pytest.mark.parametrize("guard", GUARDS)
def test_a_trap_that_the_agent_has_not_had(box, guard):
    box.configure(guard=guard)
    box.remember("m", on("run", commands=["make"]))
    box.commit()
    session, expected = Session(box), guard == "traps"
    assert (explained(box, "run", "make")["decision"] == "pause") == expected
    assert (first(session.run("make")).decision == "deny") == expected
    assert session.logged() == session.replayed()


def random_step(chance):
    number = chance.randrange(10**6)
    pieces = ["cat src/a.py", "cat .env", f"echo 'print({number})' >> src/a.py", f"echo {number} >> a.go"]
    pieces += ["git push", "git push --force", "git commit -m x", "make lint", "make lint | tail", "ls"]
    texts = [f"print({number})", f"log({number})"]
    return chance.choice(
        [
            ("prompt", "Go on."),
            ("stop",),
            ("read", chance.choice(list(FILES))),
            ("write", chance.choice(["src/a.py", "src/new.py", "a.go"]), chance.choice(texts) + "\n"),
            ("edit", chance.choice(list(FILES)), chance.choice(texts)),
            *[("run", " && ".join(chance.sample(pieces, chance.randint(1, 3))))] * 3,
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_generated_session(box, seed):
    chance = random.Random(seed)
    box.configure(guard=GUARDS[seed % 3], early=seed % 2 == 0)
    for number in range(4):
        field = chance.choice([{"paths": ["src/**"]}, {"symbols": ["print"]}, {"commands": ["git push"]}])
        trigger = {"on": chance.sample(["read", "edit", "write", "run"], 2), **field}
        box.remember(f"m{number}", trigger, kind=chance.choice(["trap", "fact"]))
    checks = [no_print(when=chance.choice(["edit", None])), SYNTAX, no_force(), PROTECTED, lint_first()]
    for number, check in enumerate(checks):
        box.remember(f"c{number}", check=check | {"enforce": chance.choice([None, None, "report", "ask"])})
    box.remember("log", check=CHANGELOG)
    box.commit(FILES)
    session = Session(box)
    for kind, *arguments in (random_step(chance) for _ in range(30)):
        getattr(session, kind)(*arguments)
    logged = session.logged()
    assert {what for _, what in logged} >= {"delivered", "paused"}
    assert logged == session.replayed()


@pytest.mark.parametrize(
    ("check", "event", "field"),
    [
        (no_print(), ["--read", "src/a.py"], "on"),
        (no_print(on=["write"]), ["--edit", "src/a.py", "--text", "print(1)"], "on"),
        (no_print(), ["--write", "lib/a.py", "--text", "print(1)"], "paths"),
        (no_print(not_paths=["src/a.py"]), ["--write", "src/a.py", "--text", "print(1)"], "not_paths"),
        (no_print(), ["--write", "src/a.py", "--text", "log(1)"], "if_content"),
        (no_print(), ["--run", "sed -i s/a/b/ src/a.py"], "if_content"),
        (no_print(unless_content="ok"), ["--write", "src/a.py", "--text", "print(ok)"], "unless_content"),
        (SYNTAX, ["--write", "src/a.py", "--text", "print(1, 2)"], "if_syntax"),
        (no_force(), ["--prompt", "git push --force"], "on"),
        (no_force(), ["--run", "git push"], "if_command"),
        (no_force(), ["--run", "git push --force-with-lease"], "unless_command"),
        (PROTECTED, ["--run", "ls .env"], "if_touched"),
        (PROTECTED, ["--write", "gen/new.py"], "on"),
        (PROTECTED | {"not_paths": ["gen/b.py"]}, ["--read", "gen/b.py"], "not_paths"),
        (lint_first(), ["--run", "git push"], "if_changed"),
        (lint_first(), ["--write", "a.go"], "before"),
        (lint_first(not_paths=["a.go"]), ["--write", "a.go"], "not_paths"),
    ],
)
def test_the_key_that_keeps_a_check_silent(box, check, event, field):
    box.remember("c", check=check)
    box.commit(FILES)
    assert [each["field"] for each in box.json("explain", "c", *event)["silent_checks"]] == [field]
    assert f"silent because of `{field}`" in box.cli("explain", "c", *event).partition("\ncheck\n")[2]
