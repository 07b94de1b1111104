"""The first release's notes come over once, also where 0.2 or 0.3 had copied them and both sides changed."""

import hashlib
import json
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


@pytest.fixture(params=["0.2", "0.3"])
def upgrade(request, box):
    """The notes have been copied, and the result makes that look like the work of an earlier release."""
    files = [old_saves(box, number, key, "first") for number, key in enumerate("abcde", 1)]
    taken = {f"notes/{file.name}": ["1 1", hashlib.sha256(file.read_bytes()).hexdigest()] for file in files}
    time.sleep(0.02)
    assert len(notes(box)) == 5

    def upgrade():
        (marker,) = (box.home / DATA).glob("repositories/*/migrated/backend")
        marker.unlink()
        if request.param == "0.3":
            (marker.parents[1] / "adopted.json").write_text(json.dumps({"backend": taken}))

    return upgrade


def test_the_old_folder_is_looked_at_only_once(box, upgrade):
    old_saves(box, 6, "f", "new")
    assert "f" not in notes(box)


def test_what_was_deleted_stays_deleted_when_no_copy_is_left(box, upgrade):
    writer(box).erase(1)
    for number in range(2, 6):
        writer(box).delete(number)
    upgrade()
    assert notes(box) == {}


def test_new_notes_and_corrections_arrive_and_nothing_is_undone(box, upgrade):
    writer(box).update(2, {"content": "edited"})
    writer(box).delete(3)
    writer(box).update(4, {"key": "moved"})
    old_saves(box, 1, "a", "corrected")
    old_saves(box, 6, "f", "new")
    upgrade()
    assert notes(box) == {"a": "corrected", "b": "edited", "moved": "first", "e": "first", "f": "new"}
    assert [each.content for each in library(box, ".").versions(1)] == ["first"]


def test_of_two_edits_the_later_stands_and_the_other_is_kept(box, upgrade):
    ours = writer(box)
    old_saves(box, 1, "a", "theirs")
    time.sleep(0.02)
    ours.update(1, {"content": "ours"})
    upgrade()
    assert notes(box)["a"] == "ours"
    assert "theirs" in [each.content for each in library(box, ".").versions(1)]


def test_a_note_that_it_gave_another_key_is_not_doubled(box, upgrade):
    old_saves(box, 1, "z", "first").with_name("a.md").unlink()
    upgrade()
    assert library(box, ".").get(1).document.key == "z"


def test_a_file_that_was_removed_by_hand_stays_away(box, upgrade):
    next((box.home / DATA).glob("repositories/*/notes/a.md")).unlink()
    upgrade()
    assert "a" not in notes(box)
