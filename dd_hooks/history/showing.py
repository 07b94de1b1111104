"""History as plain lines, for a terminal or a model. No text of a transcript can start a line or a tag."""

from contextlib import suppress
from typing import Any

from dd_hooks.engine.text import counted, indented, one_line
from dd_hooks.history.reading import search_pattern
from dd_hooks.history.records import Record, Said, Skipped

_MOST_SKIPPED = 5
NO_CONVERSATION = "No conversation was found. --from names a transcript or a folder that is kept elsewhere."


def overview_lines(overview: dict[str, Any], way_to_the_rest: str = "`dd-hooks history --all`") -> list[str]:
    skipped = skipped_lines([Skipped(**each) for each in overview["skipped"]])
    if not overview["conversations"]:
        return [NO_CONVERSATION, *skipped]
    lines = [
        f"{counted(overview['conversations'], 'conversation')}, from {overview['first'][:10] or '?'} to "
        f"{overview['last'][:10] or '?'}: {counted(overview['prompts'], 'prompt')} by people, and "
        f"{counted(overview['calls'], 'call')}.",
        f"People: {_with_counts(overview['people'])}",
        f"Hosts: {_with_counts(overview['hosts'])}",
    ]
    if overview["commands"]:
        lines += ["", f"{'Commands that agents run':44}conversations   times  last"]
    for each in overview["commands"]:
        figures = f"{each['conversations']:13,}{each['times']:8,}  {each['last'][:10]} {each['ref']}"
        lines.append(f"  {one_line(each['command'], 41):42}{figures}")
    if overview["errors"]:
        lines += ["", "Errors that recur"]
    for each in overview["errors"]:
        lines += _error_lines(each)
    left_out = overview["left_out"]
    if any(left_out.values()):
        rarer = " and ".join(
            counted(count, f"rarer {name[:-1]}") for name, count in left_out.items() if count
        )
        lines += ["", f"Not listed: {rarer}. {way_to_the_rest} has them."]
    return lines + skipped


def _with_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{one_line(name, 60)} ({count:,})" for name, count in counts.items())


def _error_lines(error: dict[str, Any]) -> list[str]:
    people = f", {one_line(', '.join(error['people']), 100)}" if error["people"] else ""
    following = "; ".join(f"{one_line(each['command'], 60)} ({each['times']})" for each in error["next"])
    return [
        f"  {one_line(error['error'], 160)}{' (or the like)' * (error['variants'] > 1)}",
        f"    {counted(error['times'], 'time')} in {counted(error['conversations'], 'conversation')}, "
        f"{error['first'][:10]} to {error['last'][:10]}{people}; as in {error['ref']}",
        f"    from: {one_line('; '.join(error['from']), 160)}",
        *([f"    next: {following}"] if following else []),
    ]


def skipped_lines(skipped: list[Skipped]) -> list[str]:
    lines = [f"Skipped {one_line(str(each), 400)}." for each in skipped[:_MOST_SKIPPED]]
    if more := len(skipped[_MOST_SKIPPED:]):
        lines.append(f"Skipped {more:,} more, which `dd-hooks history --json` names.")
    return lines


def heading(record: Record) -> str:
    """The ref, the time, whose conversation it is and which, and what the record is."""
    state = "refused" if record.refused else "failed" if record.failed else ""
    what = [record.role, record.tool, state, "(subagent)" if record.agent else ""]
    what += ["(after stopping the agent)"] if record.is_objection else []
    what += ["(run by the person)"] if record.by_person else []
    where = [record.person, f"#{record.conversation[-6:]}"]
    parts = (
        record.ref,
        record.at[:16].replace("T", " "),
        " ".join(filter(None, where)),
        " ".join(filter(None, what)),
    )
    return "  ".join(one_line(part, 100) for part in parts if part)


def record_lines(record: Record, most: int | None = 1000) -> list[str]:
    """With its text cut to about `most` characters, from both ends."""
    text = record.text
    if most is not None and len(text) > most + 100:
        head, tail = most * 2 // 3, most // 3
        gap = f"[{len(text) - head - tail:,} characters cut; show {record.ref} has them]"
        text = f"{text[:head]}\n{gap}\n{text[len(text) - tail :]}"
    return [heading(record), *(indented(text).split("\n") if text.strip() else [])]


def prompt_lines(said: Said, most: int | None = 1000) -> list[str]:
    first, *words = record_lines(said.record, most)
    done = "; ".join(_call_in_brief(call) for call in said.calls)
    reply = " ".join(said.reply.text.split()) if said.reply else ""
    return [
        first,
        *([f"  (after: {done})"] if done else []),
        *([f"  (the agent had said: {'…' * (len(reply) > 160)}{one_line(reply[-160:])})"] if reply else []),
        *(f"  >{line[1:]}" for line in words),
    ]


def _call_in_brief(call: Record) -> str:
    subject = call.text.partition("\n")[0]
    if call.commands:
        subject = ", ".join(call.commands)
    elif subject.startswith("/"):
        subject = f"{call.tool} {subject.rpartition('/')[2]}"
    else:
        subject = f"{call.tool} {subject}"
    return one_line(subject, 60) + (" (refused)" if call.refused else " (failed)" if call.failed else "")


def hit_lines(record: Record, pattern: str, around: int = 100) -> list[str]:
    """The text around the first match."""
    start, end = 0, 0
    with suppress(TimeoutError):
        if match := search_pattern(pattern).search(record.text, timeout=1):
            start, end = match.span()
    start, end = max(0, start - around), min(end, start + 2 * around) + around
    shown = one_line(" ".join(record.text[start:end].split()))
    return [heading(record), f"  {'…' * (start > 0)}{shown}{'…' * (end < len(record.text))}"]
