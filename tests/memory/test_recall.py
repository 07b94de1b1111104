"""Ranking. The questions were written before any result was seen, and paraphrase their memories."""

from pathlib import Path

from dd_hooks.memory.loading import load_fields
from dd_hooks.memory.recall import recall
from tests.support.sandbox import memory

# Title|body|question
CASES = Path(__file__).with_name("recall_cases.txt").read_text()
ROWS = [line.split("|") for line in CASES.strip().split("\n")]
SUMMARIES = [
    load_fields(
        memory(f"m{number}", title=title, body=body, topic=f"t/{number}", triggers=[], status="candidate")
    ).summary()
    for number, (title, body, _) in enumerate(ROWS)
]


def test_paraphrased_questions_find_their_memory():
    missed = [
        question
        for title, _, question in ROWS
        if title not in [s["title"] for s in recall(SUMMARIES, question)[:3]]
    ]
    assert len(missed) <= 1, missed


def test_nothing_rather_than_noise():
    for question in (
        "what is the weather in Paris",
        "how do I",
        "is there a good recipe for bread, butter and a new oven",
    ):
        assert recall(SUMMARIES, question) == []


def test_the_start_of_a_word_finds_it():
    assert recall(SUMMARIES, "idempot")[0]["id"] == "m5"
