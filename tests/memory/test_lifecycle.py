"""Whatever is done, and by however many at once: no memory is lost, and one at most is live on a topic."""

import json
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule

from dd_hooks import capture
from dd_hooks.engine.errors import Invalid
from dd_hooks.memory.format.schema import LIVE
from dd_hooks.memory.lifecycle import changing
from dd_hooks.memory.loading import load_fields
from tests.support.sandbox import Sandbox, no_print, on, proposal

TOPICS = st.sampled_from(["t/one", "t/two"])


def assert_sound(stored):
    for fields in stored.values():
        loaded = load_fields(fields)
        assert loaded.warnings + loaded.check_problems == []
    assert set(Counter(each["topic"] for each in stored.values() if each["status"] in LIVE).values()) <= {1}


class Life(RuleBasedStateMachine):
    memories = Bundle("memories")

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.box = Sandbox(Path(self.scratch.name), git=False)
        self.store, self.bodies, self.approved, self.last = self.box.store(), {}, set(), None

    def teardown(self):
        self.scratch.cleanup()

    @rule(target=memories, topic=TOPICS, by_person=st.booleans())
    def create(self, topic, by_person):
        given = proposal(f"m{len(self.bodies)}", on("run", commands=["make"]), topic=topic)
        if by_person:
            outcome = capture.add(self.store, given, {}, by="person", as_candidate=False).outcome
        else:
            with changing(self.store) as lifecycle:
                outcome = lifecycle.create(capture.proposed_draft(self.store, given))
        memory_id = outcome.memory.memory.id
        self.bodies[memory_id] = given["body"]
        self.approved |= {memory_id} if by_person else set()
        return memory_id

    @rule(
        memory=memories,
        other=memories,
        topic=TOPICS,
        verb=st.sampled_from("accept reject archive restore dispute edit merge".split()),
    )
    def change(self, memory, other, topic, verb):
        before = self.box.stored()
        try:
            with changing(self.store) as lifecycle:
                arguments = {
                    "dispute": ("Why",),
                    "edit": ({"topic": topic},),
                    "merge": ([lifecycle.get(other)],),
                }
                self.last = getattr(lifecycle, verb)(lifecycle.get(memory), *arguments.get(verb, ()))
        except Invalid:
            assert self.box.stored() == before
        else:
            self.approved |= {memory} if verb == "accept" else set()

    @rule()
    def undo(self):
        with suppress(Invalid), changing(self.store) as lifecycle:
            if self.last:
                lifecycle.undo(self.last)

    @invariant()
    def holds(self):
        stored = self.box.stored()
        assert_sound(stored)
        assert {name: fields["body"] for name, fields in stored.items()} == self.bodies
        assert {name for name, fields in stored.items() if fields["status"] in LIVE} <= self.approved


TestLife = Life.TestCase
TestLife.settings = settings(max_examples=25, stateful_step_count=20)


def test_twenty_parallel_writers(box):
    for number in range(10):
        box.remember(f"c{number}", topic=f"t/{number % 2}", status="candidate")

    def write(number):
        own_state = {"DD_HOOKS_HOME": str(box.home / str(number % 3))}
        if number < 10:
            box.cli("accept", f"c{number}", **own_state)
        else:
            box.cli(
                "add", "-", stdin=json.dumps(proposal(f"n{number}", topic=f"t/{number % 2}")), **own_state
            )

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(write, range(20)))
    assert_sound(box.stored())
    assert Counter(each["status"] for each in box.stored().values()) == {"active": 2, "superseded": 18}


def test_a_candidate_whose_check_is_broken_cannot_be_accepted(box):
    box.remember("m", status="candidate", check=no_print(if_content="("))
    assert "check.if_content" in box.cli("accept", "m", code=2)
    assert box.stored()["m"]["status"] == "candidate"


def test_a_revision_that_moves_to_another_topic_supersedes_its_original(box):
    box.remember("old")
    box.remember("new", status="candidate", replaces="old")
    box.cli("accept", "new")
    assert {name: each["status"] for name, each in box.stored().items()} == {
        "old": "superseded",
        "new": "active",
    }


def test_disputes_are_bounded_and_go_when_they_are_settled(box):
    box.remember("m")
    with changing(box.store()) as lifecycle:
        for number in range(13):
            lifecycle.dispute(lifecycle.get("m"), str(number))
        assert len(box.stored()["m"]["review"]["disputes"]) == 12
        lifecycle.accept(lifecycle.get("m"))
    assert "disputes" not in box.stored()["m"]["review"]


def test_a_memory_is_not_merged_into_itself(box):
    box.remember("m")
    assert "into itself" in box.cli("merge", "m", "m", code=2)


def test_undo_refuses_what_has_changed_since(box):
    box.remember("m")
    with changing(box.store()) as lifecycle:
        archived = lifecycle.archive(lifecycle.get("m"))
        lifecycle.edit(lifecycle.get("m"), {"title": "Newer"})
        with pytest.raises(Invalid, match="has changed on disk"):
            lifecycle.undo(archived)


def test_an_edit_whose_rehash_fails_is_not_written(box):
    box.remember("m", evidence=[{"type": "file", "path": "gone.txt", "sha256": "0" * 64, "summary": "Here"}])
    before = box.stored()
    assert "gone.txt does not exist" in box.cli("edit", "m", "--title", "Newer", "--rehash", code=2)
    assert box.stored() == before


@pytest.mark.parametrize("order", [("watched", "advice"), ("advice", "watched")])
def test_a_merge_neither_silences_advice_nor_wakes_a_watched_rule(box, order):
    box.remember("watched", on("read", "src/**"), check=no_print(), status="candidate")
    box.remember("advice", on("read", "db/**"))
    box.cli("accept", "watched", "--watch")
    before = box.stored()
    assert '"About watched" is only watched' in box.cli("merge", *order, code=2)
    assert box.stored() == before


def test_a_check_takes_its_excuses_into_a_merge(box):
    box.remember("kept")
    box.remember("rule", check=no_print(), review={"excused": [{"ref": "abc:1", "reason": "A script."}]})
    (excuse,) = box.json("merge", "kept", "rule")["memory"]["review"]["excused"]
    assert (excuse["ref"], excuse["reason"]) == ("abc:1", "A script.")


def test_a_merge_drops_no_excuse(box):
    for name in ("a", "b"):
        box.remember(name, check=no_print(), review={"excused": [{"ref": f"{name}{n}"} for n in range(20)]})
    assert "40 excused breaches" in box.cli("merge", "a", "b", code=2)
