"""History at a glance: who and when, what agents run, and what keeps failing."""

import re
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from dd_hooks.history.reading import History
from dd_hooks.history.records import Record

MOST_COMMANDS, MOST_ERRORS = 40, 20
_CALLS_LOOKED_AHEAD = 5
_NUMBER = re.compile(r"\b(?=[a-f]*\d)[\da-f]{7,}\b|(?<![A-Za-z_])\d[\d.]*")
_QUOTED_OR_PATH = re.compile(r"""(?<!\w)(["'`]).*?\1|\S*[/\\]\S*""")
_FEWEST_WORDS = 4
_ONLY_A_VERDICT = frozenset("fail failed failure failures found error errors issue issues".split())
_ANOTHER_CALLS_FAULT = ("Sibling tool call errored", "Cancelled: parallel tool call")


@dataclass
class _Seen:
    records: list[Record] = field(default_factory=list)  # without their texts
    next_runs: Counter[str] = field(default_factory=Counter)

    def counts(self) -> dict[str, Any]:
        times = [record.at for record in self.records]
        return {
            "conversations": len({record.conversation for record in self.records}),
            "times": len(self.records),
            "people": sorted({record.person for record in self.records} - {""}),
            "first": min(times),
            "last": max(times),
        }

    @property
    def latest(self) -> Record:
        return max(self.records, key=lambda record: record.at)


def overview(history: History, *, everything: bool = False) -> dict[str, Any]:
    """The lists have the commonest first, and `left_out` says how many more `everything` would give."""
    commands, errors, roles = defaultdict[str, _Seen](_Seen), defaultdict[str, _Seen](_Seen), Counter[str]()
    for conversation in history.conversations:
        records = history.records(conversation)
        roles.update(record.role for record in records)
        calls = [record for record in records if record.role == "call" and not record.by_person]
        for at, call in enumerate(calls):
            brief = replace(call, text="")
            for name in [] if call.refused else call.commands:
                commands[name].records.append(brief)
            if call.failed and _says_why(call.error):
                seen = errors[_shape(call.error)]
                seen.records.append(brief)
                seen.next_runs.update(_run_next(call, calls[at + 1 : at + 1 + _CALLS_LOOKED_AHEAD]))
    all_commands = _commonest([_command(name, seen) for name, seen in commands.items()])
    all_errors = [
        each for each in _commonest(list(map(_error, errors.values()))) if each["conversations"] > 1
    ]
    shown_commands = all_commands if everything else all_commands[:MOST_COMMANDS]
    shown_errors = all_errors if everything else all_errors[:MOST_ERRORS]
    conversations = history.conversations
    return {
        "conversations": len(conversations),
        "people": dict(Counter(each.person or "unknown" for each in conversations).most_common()),
        "hosts": dict(Counter(each.host for each in conversations).most_common()),
        "first": min((each.first for each in conversations if each.first), default=""),
        "last": max((each.last for each in conversations), default=""),
        "prompts": roles["person"],
        "calls": roles["call"],
        "commands": shown_commands,
        "errors": shown_errors,
        "left_out": {
            "commands": len(all_commands) - len(shown_commands),
            "errors": len(all_errors) - len(shown_errors),
        },
        "skipped": [asdict(each) for each in history.skipped],
    }


def _says_why(error: str) -> bool:
    """Lines such as `FAIL` and `Found 2 errors.` are the same whatever went wrong."""
    words = set(re.findall(r"[^\W\d]+", error.lower()))
    return bool(words - _ONLY_A_VERDICT) and not error.startswith(_ANOTHER_CALLS_FAULT)


def _shape(error: str) -> str:
    """Without numbers. Paths and quoted names go too, unless little else says what went wrong."""
    words = _NUMBER.sub("", error).lower().split()
    general = _QUOTED_OR_PATH.sub("", " ".join(words)).split()
    is_telling = sum(word.strip(":.,").isalpha() for word in general) >= _FEWEST_WORDS
    return " ".join(general if is_telling else words)


def _run_next(failed: Record, later: list[Record]) -> list[str]:
    """After a command, the next that does some work. After another tool, the next call."""
    for call in later:
        if call.agent == failed.agent and (call.commands or not failed.commands):
            return [", ".join(call.commands[:3]) or call.tool]
    return []


def _commonest(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(items, key=lambda each: (-each["conversations"], -each["times"], each["ref"]))


def _command(name: str, seen: _Seen) -> dict[str, Any]:
    return {"command": name, **seen.counts(), "ref": seen.latest.ref}


def _error(seen: _Seen) -> dict[str, Any]:
    sample = seen.latest
    failing = Counter(", ".join(record.commands[:3]) or record.tool for record in seen.records)
    return {
        "error": sample.error,
        "variants": len({_NUMBER.sub("", record.error) for record in seen.records}),
        **seen.counts(),
        "ref": sample.ref,
        "from": [name for name, _ in failing.most_common(3)],
        "next": [{"command": name, "times": times} for name, times in seen.next_runs.most_common(3)],
    }
