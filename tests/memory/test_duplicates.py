"""Looking up near duplicates by their rarest words finds what comparing every pair finds."""

from hypothesis import given, settings
from hypothesis import strategies as st

from dd_hooks.memory.duplicates import near_duplicates, near_duplicates_of

NAMES = st.sampled_from("abcd")
SUMMARIES = st.lists(
    st.fixed_dictionaries(
        {
            "id": NAMES,
            "topic": NAMES,
            "replaces": st.none() | NAMES,
            "status": st.sampled_from(["active", "contested", "candidate", "archived"]),
            "title": st.just(""),
            "body": st.lists(st.sampled_from("ant bee cat dog eel fox".split()), max_size=8).map(" ".join),
        }
    ),
    max_size=25,
)


def alike(one, other):
    ours, theirs = set(one["body"].split()), set(other["body"].split())
    return bool(ours) and 5 * len(ours & theirs) >= 3 * len(ours | theirs)


@settings(max_examples=60)
@given(SUMMARIES, SUMMARIES)
def test_a_draft_gets_the_first_three_of_other_topics(drafts, summaries):
    def rivals(draft):
        return [
            other
            for other in summaries
            if alike(draft, other)
            and other["status"] != "archived"
            and other["topic"] != draft["topic"]
            and other["id"] != draft["replaces"]
        ]

    assert near_duplicates_of(drafts, summaries) == [rivals(draft)[:3] for draft in drafts]


@settings(max_examples=60)
@given(SUMMARIES)
def test_a_memory_is_paired_with_the_first_earlier_one(summaries):
    expected = []
    for number, summary in enumerate(summaries):
        expected += [(other, summary) for other in summaries[:number] if alike(summary, other)][:1]
    assert near_duplicates(summaries) == expected
