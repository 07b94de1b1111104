"""A transcript's entries as they are kept: without credentials, with long texts cut, and each turn ended."""

import base64
import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.engine.failures import failure_line
from dd_hooks.history.commands import command_names, error_line, hidden_failure
from dd_hooks.history.hiding import Hider, without_named_values
from dd_hooks.history.reach import PATH_SEPARATOR, Reach, paths_of, reach_of, words_of
from dd_hooks.history.sources import in_utc
from dd_hooks.history.stored_calls import call_fields
from dd_hooks.hook.actions.shell import follow
from dd_hooks.hook.delivery.outbox import FINAL_ANSWER
from dd_hooks.hosts.entries import Entry, Mark, Notice, Origin, Prompt, Reply, ToolCall
from dd_hooks.hosts.protocol import Heading
from dd_hooks.shell.model import LONGEST_COMMAND
from dd_hooks.state.files import LARGEST_CHECKED_FILE
from dd_hooks.state.project import Project

Kind = Literal["prompt", "answer", "reply", "call", "persons_run", "notice", "note", "turn_end", "compaction"]
_AT_EACH_END = 16_000  # all that the hook reads of a command's output
_AT_EACH_END_OF_A_FILE = 1000  # or of whatever else another tool gave
_REF_LENGTH = 9
_KIND_IN_A_REF = {"persons_run": "call", "note": "prompt"}  # memories cite them from when they were one


class Row(NamedTuple):
    ref: str
    kind: Kind
    at: str
    ended: str
    agent: str
    cwd: str
    branch: str
    role: str = ""  # empty for what is no record
    text: str = ""
    output: str = ""
    tool: str = ""
    outcome: str = ""  # of a call or of a background task
    failed: bool = False
    is_objection: bool = False
    commands: str = ""  # one a line
    error: str = ""
    reach: Reach = "unknown"
    paths: str = ""  # those that a call names, one a line
    words: str = ""  # of a command line, for telling which checks it could concern
    details: str = ""  # a call's fields as JSON, or the skill that a prompt names
    original: bytes | None = None  # the edited file as the call found it, compressed


@dataclass
class _Turn:
    last: Entry | None = None  # the last thing that the agent did in it
    was_stopped: bool = False


def rows_of(entries: Iterable[Entry], heading: Heading, project: Project) -> Iterator[Row]:
    maker = _RowMaker(heading, project)
    for entry in _with_turns_ended(entries):
        yield from maker.rows(entry)


def _with_turns_ended(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Once each, by whatever shows it. A turn that the person broke off has no end, as for the hook."""
    turns: dict[str, _Turn] = {}
    for entry in entries:
        turn = turns.setdefault(entry.origin.agent, _Turn())
        if isinstance(entry, Reply) or (isinstance(entry, ToolCall) and not entry.by_person):
            turn.last = entry
            turn.was_stopped = False
        elif isinstance(entry, Mark) and entry.kind == "interruption":
            turn.was_stopped = True
        elif _shows_an_end(entry, turn):
            yield from _end_of(turn)
        if not (isinstance(entry, Mark) and entry.kind == "turn_end"):
            yield entry
    for turn in turns.values():
        if not (isinstance(turn.last, ToolCall) and turn.last.outcome in ("unanswered", "refused")):
            yield from _end_of(turn)


def _shows_an_end(entry: Entry, turn: _Turn) -> bool:
    if isinstance(entry, Mark):
        return entry.kind == "turn_end"
    if isinstance(entry, Prompt) and entry.given_as != "note":
        return entry.given_as == "turn"
    return isinstance(turn.last, Reply)  # news, or the person's own run, may come at any time


def _end_of(turn: _Turn) -> Iterator[Mark]:
    last, turn.last = turn.last, None
    if last and not turn.was_stopped:
        yield Mark(last.origin, "turn_end")


class _RowMaker:
    def __init__(self, heading: Heading, project: Project) -> None:
        self._scope, self._project, self._hide = f"{heading.conversation} {heading.agent}", project, Hider()
        self._latest, self._was_stopped = "", False
        self._refs: set[str] = set()

    def rows(self, entry: Entry) -> Iterator[Row]:
        match entry:
            case Prompt() if FINAL_ANSWER in entry.text:  # our own report, which continued the turn
                pass
            case Prompt(given_as="note"):
                yield self._row("note", entry.origin)._replace(role="agent", text=self._kept(entry.text))
            case Prompt():
                row = self._row("answer" if entry.given_as == "answer" else "prompt", entry.origin)
                role, text = "person" if entry.is_persons else "agent", self._kept(entry.text)
                yield row._replace(
                    role=role, text=text, details=self._hide(entry.skill), is_objection=self._was_stopped
                )
                self._was_stopped = False
            case Reply():
                yield self._row("reply", entry.origin)._replace(role="agent", text=self._kept(entry.text))
            case ToolCall():
                yield self._of_call(entry)
            case Notice():
                text, output = self._kept(entry.text), self._kept(entry.output)
                row = self._row("notice", entry.origin)
                yield row._replace(role="result", text=text, output=output, outcome=self._kept(entry.ending))
            case Mark(kind="interruption"):
                self._was_stopped = True
            case Mark(kind="turn_end" | "compaction" as kind):
                yield self._row(kind, entry.origin)

    def _row(self, kind: Kind, origin: Origin, ended: str = "", call: str = "") -> Row:
        at = in_utc(origin.at) or self._latest
        self._latest = max(self._latest, at, in_utc(ended))
        agent, cwd, branch = _storable(origin.agent), self._folder(origin), _storable(origin.branch)
        return Row(self._ref(kind, origin, call), kind, at, self._latest, agent, cwd, branch)

    def _folder(self, origin: Origin) -> str:
        return os.path.normpath(os.path.join(self._project.root, _storable(origin.cwd)))

    def _ref(self, kind: Kind, origin: Origin, call: str) -> str:
        """The same in every clone and in a fork, and whatever comes after it."""
        name = _KIND_IN_A_REF.get(kind, kind)
        seed = f"{name} {origin.id or self._scope + call} {origin.at}".encode(errors="replace")
        if not origin.id and not origin.at:
            seed += str(len(self._refs)).encode()
        attempt = 0
        while (ref := _short(seed + str(attempt).encode())) in self._refs:
            attempt = max(attempt + 1, len(self._refs))
        self._refs.add(ref)
        return ref

    def _of_call(self, entry: ToolCall) -> Row:
        call, commands, error, line = entry.call, [], "", None
        is_evidence = call.command or call.agent_type  # a subagent's report may tell what it ran
        output = self._kept(entry.output, _AT_EACH_END if is_evidence else _AT_EACH_END_OF_A_FILE)
        failed = call.failed and entry.outcome in ("ran", "invalid")
        if call.command and len(call.command) <= LONGEST_COMMAND and entry.outcome != "invalid":
            call.command, call.folder = self._hide(call.command), _storable(call.folder)
            line = follow(self._project, call, self._folder(entry.origin), {})
            commands = command_names(line)
            if entry.outcome == "ran":
                error = error_line(line, output) if failed else hidden_failure(line, output)
        elif failed:
            error = output.strip().partition("\n")[0][:300]
        call.input = without_named_values(call.input)
        original = call.original if call.original and len(call.original) <= LARGEST_CHECKED_FILE else None
        kind: Kind = "persons_run" if entry.by_person else "call"
        return self._row(kind, entry.origin, entry.ended, call.id)._replace(
            role="call",
            text=self._kept(_described(call, entry.arguments)),
            output=output,
            tool=self._kept(call.tool, 100),
            outcome=entry.outcome,
            failed=failed or bool(error),
            commands="\n".join(commands),
            error=error,
            reach=reach_of(call, line, self._project, self._folder(entry.origin)),
            paths=_storable(self._hide(PATH_SEPARATOR.join(paths_of(call, line)))),
            words=words_of(line) if line else "",
            details=json.dumps(call_fields(call, self._hide)),
            original=zlib.compress(self._hide(original).encode(), 1) if original else None,
        )

    def _kept(self, text: str, at_each_end: int = _AT_EACH_END) -> str:
        """A line in the middle that shows a failure is kept too."""
        text = self._hide(text)
        if len(text) <= 2 * at_each_end + 500:
            return text
        middle = text[at_each_end:-at_each_end]
        whole_lines = text[text.rfind("\n", 0, at_each_end) + 1 : text.find("\n", -at_each_end)]
        failure = failure_line(whole_lines) if at_each_end == _AT_EACH_END else ""
        gap = f"[{len(middle):,} characters cut; the transcript has them]"
        return "\n".join(filter(None, (text[:at_each_end], gap, failure, text[-at_each_end:])))


def _storable(name: str) -> str:
    return name.encode(errors="replace").decode().replace("\0", "")


def _short(seed: bytes) -> str:
    return base64.b32encode(hashlib.blake2b(seed, digest_size=10).digest()).decode().lower()[:_REF_LENGTH]


def _described(call: Call, arguments: object) -> str:
    if call.command:
        return call.command
    if call.edits:
        return "\n".join(f"{edit.path}\n{_edit_in_words(edit)}".strip() for edit in call.edits)
    named = " ".join(filter(None, (*call.reads, *(call.search or ()))))
    return named or "\n".join(_texts_in(without_named_values(arguments)))


def _edit_in_words(edit: FileEdit) -> str:
    pairs = [f"[replaces]\n{old}\n[with]\n{new}" for old, new, _ in edit.replacements]
    return "\n".join(pairs) or edit.text


def _texts_in(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and depth < 8:
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each, depth + 1)
