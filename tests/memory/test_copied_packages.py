"""A package that is copied with its store."""

import json

import pytest

from tests.support.sandbox import memory, no_print


@pytest.fixture(params=["admin", "web"])
def copy(request, box):
    box.configure(packages=["*"])
    box.write("api/.dd/memories/m.json", json.dumps(memory("m", check=no_print())))
    box.commit({"api/src/a.py": ""})
    box.sh(f"cp -a api {request.param}")
    return request.param


def ids(box):
    return {each["source"]["file"].partition("/")[0]: each["id"] for each in box.json("list", "--all")}


@pytest.mark.parametrize("is_committed", [False, True])
def test_both_work_and_the_original_keeps_its_id(box, agent, copy, is_committed):
    if is_committed:
        box.commit()
    assert f"{copy}/.dd/memories" in agent.start().person
    heard = agent.write("api/src/a.py", "print(1)") + agent.write(f"{copy}/src/a.py", "print(1)")
    assert sorted((heard + agent.stop()).places) == sorted(["api/src/a.py:1", f"{copy}/src/a.py:1"])
    assert ids(box)["api"] == "m" != ids(box)[copy]
    assert box.json("check", code=1)["problems"] == []


def test_following_the_advice_ends_it(box, copy):
    (finding,) = box.json("health")["findings"]
    own = ids(box)[copy]
    assert (finding["file"], own in finding["remedy"]) == (f"{copy}/.dd/memories/m.json", True)
    box.write(f"{copy}/.dd/memories/{own}.json", json.dumps(memory("m", check=no_print(), id=own)))
    (box.root / finding["file"]).unlink()
    assert (box.json("health")["findings"], ids(box)[copy]) == ([], own)


def test_a_change_to_the_copy_stays_there_and_the_id_returns_when_the_original_goes(box, copy):
    box.cli("edit", ids(box)[copy], "--title", "Other")
    box.cli("archive", ids(box)[copy])
    stored = json.loads(box.read(f"{copy}/.dd/memories/m.json"))
    assert (stored["id"], stored["title"], stored["status"]) == ("m", "Other", "archived")
    assert box.sh("git status --porcelain api") == ""
    box.sh("rm -r api")
    assert ids(box) == {copy: "m"}


def test_nobody_is_told_to_merge_them(box, copy):
    assert box.json("maintain")["duplicates"] == []
