"""Sending reports and memories, each once, and recording that they went."""

from __future__ import annotations

from dd_hooks.hook.event import Answer
from dd_hooks.state.files import evidence_changed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.engine.clauses import Match
    from dd_hooks.engine.compiled import Rule
    from dd_hooks.hook.reports import Report
    from dd_hooks.hook.visit import Visit

HOST_LIMIT = 10_000  # UTF-16 units or UTF-8 bytes; hosts cut what is longer
_PAUSE = "This call has not run. If it is still right, repeat it unchanged and it will go through."
_PAUSED = "dd-hooks paused this call, so that its project memory, sent with this message, is read first."
_FINAL_ANSWER = (
    "Deal with this, then give your whole final answer again: only your last message is passed on."
)


def limit(visit: Visit) -> int:
    return min(visit.settings["delivery_limit"], HOST_LIMIT)


def measure(visit: Visit) -> Callable[[str], int]:
    """How much of the limit a text takes up."""
    from dd_hooks.engine.text import size

    if not visit.event.counts_bytes:
        return size
    share = limit(visit) / HOST_LIMIT
    return lambda text: max(size(text), int(len(text.encode(errors="replace")) * share + 0.999))


def is_new(visit: Visit, rule: Rule) -> bool:
    return visit.record["epoch"]["delivered"].get(rule["id"]) != rule["revision"]


def inform(visit: Visit, reports: list[Report], matches: list[Match]) -> Answer:
    """Context that an earlier event could not carry goes first."""
    unsent, visit.record["unsent"] = visit.record["unsent"], ""
    text = _send(visit, reports, matches, "", "reported", unsent)
    return Answer("\n\n".join(filter(None, (unsent, text))))


def pause(visit: Visit, reports: list[Report], matches: list[Match]) -> Answer:
    """Deny the call, but only if that is on record: otherwise its retry would be denied too."""
    text = _send(visit, reports, matches, _PAUSE, "paused")
    visit.record["epoch"]["paused"][visit.event.call.identity] = False
    if visit.agent.save():
        answer = Answer(decision="deny", reason=text)
        answer.summary = _PAUSED
        return answer
    return Answer(text.removesuffix(_PAUSE).rstrip())


def continue_turn(visit: Visit, reports: list[Report]) -> Answer:
    """Keep the turn from ending, but only if that is on record: otherwise it might never end."""
    text = _send(visit, reports, [], _FINAL_ANSWER, "reported")
    if visit.agent.save():
        return Answer(text, "continue")
    visit.notices.say(text.partition("\n\n")[0])
    return Answer()


def _send(
    visit: Visit, reports: list[Report], matches: list[Match], closing: str, outcome: str, unsent: str = ""
) -> str:
    epoch = visit.record["epoch"]
    matches = [match for match in matches if is_new(visit, match.rule)]
    if not (reports or matches or epoch["waiting"]):
        return ""
    from dd_hooks.engine.render import Page
    from dd_hooks.engine.text import size

    subjects = {match.path for match in matches}
    subject = subjects.pop() if len(subjects) == 1 and not epoch["waiting"] else ""
    page = Page(limit(visit), subject, closing, measure(visit))
    sent_reports = reports[: page.add_reports([report.text for report in reports])]
    for report in sent_reports:
        report.mark_sent(visit, outcome)
    page.room -= size(unsent) + 2 if unsent else 0  # a memory can wait for room; a report cannot
    fresh = [match.rule for match in matches]
    waiting = list(filter(None, map(visit.index.rule, epoch["waiting"])))
    ordered = [rule for report in sent_reports for rule in report.rules] + _by_kind(fresh + waiting)
    rules = list({rule["id"]: rule for rule in ordered if is_new(visit, rule)}.values())
    blocks = _blocks(visit, rules)
    taken = page.add_memories(rules, blocks) if rules else 0
    for rule, block in zip(rules[:taken], blocks, strict=False):
        epoch["delivered"][rule["id"]] = rule["revision"]
        visit.log("delivered", memory=rule["id"], characters=size(block))
        if outcome == "paused" and not reports and rule["kind"] == "trap":
            visit.log("paused", memory=rule["id"])
    epoch["waiting"] = [rule["id"] for rule in rules[taken:]]
    return page.text()


def _by_kind(rules: list[Rule]) -> list[Rule]:
    from dd_hooks.engine.clauses import KIND_ORDER

    return sorted(rules, key=lambda rule: KIND_ORDER.index(rule["kind"]))


def _blocks(visit: Visit, rules: list[Rule]) -> list[str]:
    """Blocks for as many of the rules as could fit."""
    from dd_hooks.engine.render import memory_block

    blocks: list[str] = []
    room = limit(visit)
    for rule in rules:
        changed = [
            path for path, sha256 in rule["evidence"] if evidence_changed(visit.project.root, path, sha256)
        ]
        blocks.append(memory_block(rule, changed))
        # An oversized block is replaced by a short pointer.
        room -= len(blocks[-1]) if len(blocks[-1]) < limit(visit) // 2 else 50
        if room < 0:
            break
    return blocks
