"""A server of the first release may go on saving after its notes were first copied."""

import time

import pytest

from dd_hooks.sdd.catalogue import Filter
from dd_hooks.sdd.document import Document
from dd_hooks.sdd.writing import Writer
from tests.sdd.test_private_notes import library

DATA = ".local/share/dd-hooks"


def old_saves(box, number, key, content):
    time.sleep(0.02)
    note = Document(number, key, key, content)
    return box.write(box.home / DATA / f"projects/backend/notes/{key}.md", note.serialise())


def notes(box):
    return {each.key: each.content for each in library(box, ".").recent(Filter(), 10)}


def writer(box):
    time.sleep(0.02)
    return Writer(library(box, "."))


@pytest.fixture(params=["with a record", "by a release that kept none"])
def forget(request, box):
    for number, key in enumerate("abcde", 1):
        old_saves(box, number, key, "first")
    time.sleep(0.02)
    assert len(notes(box)) == 5

    def forget():
        if request.param != "with a record":
            for file in (box.home / DATA).glob("repositories/*/adopted.json"):
                file.unlink()

    return forget


def test_new_notes_and_corrections_arrive_and_nothing_is_undone(box, forget):
    writer(box).update(2, {"content": "edited"})
    writer(box).delete(3, for_good=False)
    writer(box).update(4, {"key": "moved"})
    old_saves(box, 1, "a", "corrected")
    old_saves(box, 6, "f", "new")
    forget()
    assert notes(box) == {"a": "corrected", "b": "edited", "moved": "first", "e": "first", "f": "new"}
    assert [each.content for each in library(box, ".").versions(1)] == ["first"]


def test_of_two_edits_the_later_stands_and_the_other_is_kept(box, forget):
    ours = writer(box)
    old_saves(box, 1, "a", "theirs")
    time.sleep(0.02)
    ours.update(1, {"content": "ours"})
    forget()
    assert notes(box)["a"] == "ours"
    assert "theirs" in [each.content for each in library(box, ".").versions(1)]


def test_a_note_that_it_gave_another_key_is_not_doubled(box, forget):
    old_saves(box, 1, "z", "first").with_name("a.md").unlink()
    forget()
    assert library(box, ".").get(1).document.key == "z"


def test_a_file_that_was_removed_by_hand_stays_away(box, forget):
    next((box.home / DATA).glob("repositories/*/notes/a.md")).unlink()
    forget()
    assert "a" not in notes(box)
