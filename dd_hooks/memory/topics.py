"""Which of the memories on a topic count."""

from collections import defaultdict

from dd_hooks.memory.format.schema import LIVE
from dd_hooks.state.shapes import SourceKind, Summary
from dd_hooks.state.sources import Source

_GIVES_WAY_TO: dict[SourceKind, set[SourceKind]] = {
    "project": set(),
    "package": set(),
    "included": {"project"},
    "personal": {"project", "package", "included"},
    "personal_everywhere": {"project", "package", "included", "personal"},
}


def owners_of_ids(summaries: list[Summary]) -> dict[str, Summary]:
    """Of several files with one id, only one counts."""
    owners: dict[str, Summary] = {}
    for summary in sorted(summaries, key=_claim_to_its_id):
        owners.setdefault(summary["id"], summary)
    return owners


def _claim_to_its_id(summary: Summary) -> tuple[int, bool, str]:
    is_misnamed = not summary["file"].endswith(f"/{summary['id']}.json")
    return list(_GIVES_WAY_TO).index(summary["source"]), is_misnamed, summary["file"]


def by_store_and_topic(summaries: list[Summary]) -> list[list[Summary]]:
    """Only memories of one store can be rivals."""
    groups = defaultdict(list)
    for summary in summaries:
        groups[Source.of(summary).folder, summary["topic"]].append(summary)
    return list(groups.values())


def standing(rivals: list[Summary]) -> list[Summary]:
    """The live memories of one topic that no other replaces. If that leaves several, they are disputed."""
    replaced = {summary["replaces"] for summary in rivals if summary["replaces"] != summary["id"]}
    return [summary for summary in rivals if summary["id"] not in replaced] or rivals


def overridden(live: list[Summary]) -> set[str]:
    """The ids of those whose topic another store wins."""
    holders: dict[str, set[SourceKind]] = defaultdict(set)
    for summary in live:
        holders[summary["topic"]].add(summary["source"])
    return {each["id"] for each in live if holders[each["topic"]] & _GIVES_WAY_TO[each["source"]]}


def on_topic_of(summary: Summary, others: list[Summary]) -> list[Summary]:
    """In its own store."""
    folder = Source.of(summary).folder
    return [each for each in others if each["topic"] == summary["topic"] and Source.of(each).folder == folder]


def rivals_of(summary: Summary, others: list[Summary]) -> list[Summary]:
    """The other live memories on its topic."""
    on_topic = on_topic_of(summary, others)
    return [each for each in on_topic if each["status"] in LIVE and each["id"] != summary["id"]]


def displaced_by(summary: Summary, others: list[Summary]) -> list[Summary]:
    """What accepting it supersedes: its rivals, and a memory that it revises and moves to another topic."""
    rivals = rivals_of(summary, others)
    if summary["status"] in LIVE or not summary["replaces"]:
        return rivals
    revised = [each for each in others if each["id"] == summary["replaces"] and each["status"] in LIVE]
    folder = Source.of(summary).folder
    return rivals + [each for each in revised if Source.of(each).folder == folder and each not in rivals]


def changes_with_topic(summary: Summary, topic: object, others: list[Summary]) -> dict[str, None]:
    """A candidate that revises a memory by sharing its topic revises nothing once it has another."""
    if summary["status"] != "candidate" or topic in (None, summary["topic"]):
        return {}
    is_by_topic = any(each["id"] == summary["replaces"] for each in on_topic_of(summary, others))
    return {"replaces": None} if is_by_topic else {}


def overridden_by(summary: Summary, others: list[Summary]) -> list[Summary]:
    """The memories of other stores that would no longer be delivered if it were live."""
    live = [each for each in others if each["topic"] == summary["topic"] and each["status"] in LIVE]
    live = [each for each in live if each["id"] != summary["id"]]
    losers = overridden([*live, summary]) - overridden(live)
    return [each for each in live if each["id"] in losers]
