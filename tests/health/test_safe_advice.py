"""Following a remedy never switches a rule off."""

import json
import time

import pytest

from dd_hooks.state import log
from tests.support.sandbox import memory, no_force, no_print, on


def logged(box, *entries):
    time.sleep(0.02)
    log.append(
        box.store().project.shared_state, [{"memory": "m", "session": "s", **each} for each in entries]
    )


def remedies(box):
    return {each["code"]: each["remedy"] for each in box.json("health")["findings"]}


def test_a_check_that_is_heeded_is_left_alone(box):
    box.remember("m", on("run", commands=["git push"]), check=no_force(enforce="pause"))
    for session in "12345":
        agent = box.agent(session)
        agent.intend("git push --force" if session < "5" else "git push") + agent.stop()
    logged(box, *[{"what": "unfixed"}] * 3)
    assert remedies(box) == {}


@pytest.mark.parametrize(
    ("keys", "could_be_firmer"),
    [
        ({"on": ["read"], "enforce": "pause"}, True),
        ({"on": ["read", "edit"]}, True),
        ({"on": ["read"]}, False),
    ],
)
def test_a_protected_file_is_to_be_protected_more_firmly(box, keys, could_be_firmer):
    box.remember("m", check={"if_touched": [".env"], "say": "Never read .env", **keys})
    box.write(".env", "")
    logged(box, *[{"what": "overridden", "path": ".env"}] * 3)
    remedy = remedies(box)["mostly_overridden"]
    assert ('enforce = "ask"' in remedy, "not_paths" in remedy) == (could_be_firmer, False)


@pytest.mark.parametrize(
    ("globs", "path", "exception"),
    [
        (["src/**"], "src/tools/a.py", "src/tools/*"),
        (["src/**"], "src/core/0.py", "src/core/0.py"),
        (["src/core/**", "src/tools/**"], "src/tools/a.py", None),
        (["src/**", "src/core/0.py"], "src/core/0.py", None),
        (["src/tools/*.py"], "src/tools/a.py", None),
    ],
)
def test_an_exception_leaves_what_the_check_names_and_most_of_what_it_covers(box, globs, path, exception):
    box.remember("m", check=no_print(paths=globs))
    box.commit({"src/tools/a.py": ""} | {f"src/core/{number}.py": "" for number in range(5)})
    logged(box, *[{"what": "unfixed", "path": path}] * 3)
    remedy = remedies(box)["mostly_unfixed"]
    assert f"add {exception} to not_paths" in remedy if exception else "not_paths" not in remedy


def test_a_correction_takes_back_what_was_heeded(box):
    box.remember("m", check=no_force(enforce="pause"))
    logged(box, *[{"what": "heeded"}, {"what": "overridden", "corrects": 1}] * 3)
    assert [each["problem"] for each in box.json("health")["findings"]] == ["3 of 3 pauses were overridden"]


@pytest.mark.parametrize(
    "script",
    [
        "mv migrations schema",
        "mv migrations schema; git add schema",
        "mv migrations schema; git add -u",
        "mv migrations schema; echo more >> schema/1.sql",
        "git mv migrations db; mv db schema",
    ],
)
def test_a_move_is_seen_before_it_is_committed(box, script):
    box.remember("m", on("edit write", "migrations/**"))
    box.commit({"migrations/1.sql": "one\ntwo\nthree\n"})
    box.sh(script)
    assert remedies(box) == {"dead_glob": "git shows a rename: use schema/**"}


def test_an_exclusion_does_not_follow_its_files_into_all_the_rest(box):
    box.remember("m", check=no_print(not_paths=["src/old/**"]))
    box.commit({"src/old/a.py": "a\n", "src/b.py": "b\n"})
    box.sh("git mv src/old/a.py src")
    assert remedies(box) == {"dead_glob": "git shows a rename: use src/a.py"}


def test_moved_evidence_is_named_from_its_package(box):
    box.configure(packages=["api"])
    evidence = [{"type": "file", "path": "a.py", "summary": "Here"}]
    box.commit({"api/a.py": "a\n", "api/.dd/memories/m.json": json.dumps(memory("m", evidence=evidence))})
    box.sh("git mv api/a.py api/b.py")
    assert remedies(box) == {"evidence_missing": "git shows a rename: use b.py"}


def test_nobody_is_told_to_remove_all_that_narrows_a_trigger_or_guards_a_file(box):
    box.remember("m", on("edit", "gone/**", symbols=["eval"]))
    box.remember("secret", check={"if_touched": ["id.pem"], "on": ["read"], "say": "No."})
    found = [each["remedy"] for each in box.json("health")["findings"]]
    assert (len(found), [each for each in found if "remove it" in each]) == (3, [])
