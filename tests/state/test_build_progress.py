"""The hook's alarm may end a build at any point. The next event must not start from nothing."""

import os
import time

import pytest

from dd_hooks.hook.context import fresh_index
from dd_hooks.memory import build_progress, indexing
from dd_hooks.state import sources
from dd_hooks.state.folder import Folder
from dd_hooks.state.index import PROGRESS_FOLDER
from tests.support.sandbox import on


class Alarm(BaseException):
    pass


@pytest.fixture
def event(box, monkeypatch):
    """The result runs a build that is cut off after so many files, and gives those that it compiled."""
    for number in range(7):
        box.remember(f"m{number}", on("read", "a"))
    monkeypatch.setattr(build_progress, "FILES_IN_A_BATCH", 2)
    for module in (indexing, sources):  # a real stamp vouches for nothing while its file is new
        monkeypatch.setattr(module, "stamp", stamp_by_size)
    compile_file = indexing._compile

    def event(most):
        compiled = []

        def counting(root, source, path):
            if len(compiled) == most:
                raise Alarm
            compiled.append(path.rpartition("/m")[2][0])
            return compile_file(root, source, path)

        monkeypatch.setattr(indexing, "_compile", counting)
        try:
            fresh_index(box.store().project).close()
        except Alarm:
            compiled.append("!")
        return "".join(compiled)

    return event


def stamp_by_size(path):
    return (os.path.getsize(path),) if os.path.exists(path) else ()


def test_builds_that_are_cut_off_add_up(box, event):
    assert [event(3), event(3), event(3)] == ["012!", "234!", "456"]
    project = box.store().project
    with fresh_index(project) as index:
        assert len(index.table("ids")) == 7
    assert PROGRESS_FOLDER not in project.state.names()


def test_a_file_that_changed_meanwhile_is_compiled_again(box, event):
    event(4)
    box.remember("m1", on("read", "a"), title="A title of another length")
    assert event(7) == "1456"


def test_damaged_progress_counts_as_none(box, event):
    event(4)
    folder = box.store().project.state / PROGRESS_FOLDER
    for name in folder.names():
        folder.write(name, b"damaged")
    assert event(7) == "0123456"


@pytest.mark.parametrize(("waited", "left"), [(0, 4), (2, 2), (4.5, 1)])
def test_waiting_for_another_build_shortens_this_one(box, monkeypatch, waited, left):
    clock = [0]
    allowed = []
    take_lock = Folder.lock
    build = indexing.build

    def slow_lock(folder, name, seconds):
        clock[0] += waited
        return take_lock(folder, name, seconds)

    def noting_build(project, previous, seconds):
        allowed.append(seconds)
        return build(project, previous, seconds)

    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(Folder, "lock", slow_lock)
    monkeypatch.setattr(indexing, "build", noting_build)
    fresh_index(box.store().project).close()
    assert allowed == [left]
