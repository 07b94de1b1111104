"""Reading a Claude Code transcript."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from dd_hooks.engine.paths import without_mac_prefix
from dd_hooks.hosts.claude.events import read_event
from dd_hooks.hosts.claude.folders import LONGEST_NAME, folder_name
from dd_hooks.hosts.claude.prompt_queue import PromptQueue
from dd_hooks.hosts.claude.prompts import inside, said_in, said_in_a_refusal
from dd_hooks.hosts.entries import (
    Entry,
    Mark,
    Origin,
    Outcome,
    Prompt,
    Reply,
    ToolCall,
    call_as_hooks_see_it,
    is_our_refusal,
    joined_text,
    persons_run,
    string,
)
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.payload import own_words, part, parts
from dd_hooks.hosts.protocol import Fields, Heading, Transcript, in_files

_KINDS_OF_LINE = ("user", "assistant", "attachment", "system")
_DECLINED = ("The user doesn't want to proceed", "The user doesn't want to take this action")
_DENIED = re.compile(
    r"(Error: )?(PreToolUse:|Hook PreToolUse|Permission (to use|for this)"
    r"|Claude requested permission|This (Bash )?command (requires approval|contains multiple operations))"
)
_IN_THE_BACKGROUND = re.compile(r"Command .{0,80}background.* ID: ")


def of_projects(roots: list[str], env: Mapping[str, str]) -> list[Transcript]:
    projects = hosts_folder(env, "CLAUDE_CONFIG_DIR", ".claude") / "projects"
    names = tuple(name for root in roots for name in _folder_names(root))
    folders = [folder for folder in projects.glob("*") if folder.name.lower().startswith(names)]
    mains = [path for folder in folders for path in folder.glob("*.jsonl")]
    return in_files([*mains, *(each for path in mains for each in beside(path))])


def _folder_names(root: str) -> set[str]:
    """The client names a folder after the root as it was spelled, in any case or Unicode form."""
    spellings = {root, unicodedata.normalize("NFC", root), unicodedata.normalize("NFD", root)}
    spellings |= {without_mac_prefix(spelling) for spelling in spellings}
    return {folder_name(spelling)[:LONGEST_NAME].lower() for spelling in spellings}


def beside(path: Path) -> list[Path]:
    return list((path.parent / path.stem).glob("subagents/**/agent-*.jsonl"))


def heading(line: Fields, file: Path | None) -> Heading | None:
    cwd = line.get("cwd")
    if not isinstance(cwd, str) or line.get("type") not in (*_KINDS_OF_LINE, "progress"):
        return None
    return Heading(string(line.get("sessionId")), cwd, string(line.get("agentId")))


def entries(lines: Iterable[Fields], heading: Heading) -> Iterator[Entry]:
    reader = _Reader()
    subagents: dict[str, _Reader] = defaultdict(_Reader)  # by the id of the call that started each
    for line in lines:
        data = part(line, "data")
        if line.get("type") == "progress" and data.get("agentId") and part(data, "message"):
            # Some versions retell a subagent's lines here, and Entire may have no other copy.
            retold = {**line, **part(data, "message"), "agentId": data["agentId"]}
            yield from subagents[string(line.get("parentToolUseID"))].read(retold, _origin(retold, heading))
        elif line.get("type") == "queue-operation":
            reader.queue.note(line)
        elif line.get("type") in _KINDS_OF_LINE:
            for block in parts(part(line, "message"), "content"):
                finished = subagents.pop(string(block.get("tool_use_id")), None)
                if finished:
                    yield from finished.at_the_end()
                    yield Mark(finished.latest, "turn_end")
            # One that carries on from another starts with a line of that one.
            heading.conversation = string(line.get("sessionId")) or heading.conversation
            yield from reader.read(line, _origin(line, heading))
    for each in (*subagents.values(), reader):
        yield from each.at_the_end()
        if each.is_in_a_turn:
            yield Mark(each.latest, "interruption")


def _origin(line: Fields, heading: Heading) -> Origin:
    branch = string(line.get("gitBranch"))
    return Origin(
        at=string(line.get("timestamp")),
        cwd=string(line.get("cwd")) or heading.cwd,
        id=string(line.get("uuid")),
        branch="" if branch == "HEAD" else branch,  # in a rebase, and where git told it nothing
        agent=string(line.get("agentId")) or ("sidechain" if line.get("isSidechain") is True else ""),
    )


class _Reader:
    def __init__(self) -> None:
        self._waiting: list[tuple[Origin, Fields]] = []  # calls without a result yet
        self._reply: Reply | None = None  # each block of a message has a line of its own
        self._message: Fields = {}
        self._typed_command = ""  # after `!`; its output has a line of its own
        self.latest = Origin("", "")
        self.queue = PromptQueue()

    @property
    def is_in_a_turn(self) -> bool:
        """The agent's last message is on record as one after which it meant to go on."""
        has_calls = any(block.get("type") == "tool_use" for block in parts(self._message, "content"))
        return has_calls and "stop_reason" in self._message

    def read(self, line: Fields, origin: Origin) -> Iterator[Entry]:
        self.latest = origin
        message, attachment = part(line, "message"), part(line, "attachment")
        if line.get("type") == "assistant":
            for at, text in self.queue.unrecorded():
                yield from self.whole_reply()
                yield from said_in(line, text, replace(origin, at=at, id=""), is_queued=True)
            if not (line.get("isApiErrorMessage") or message.get("model") == "<synthetic>"):
                yield from self._from_agent(message, origin)
            return
        yield from self.whole_reply()
        if line.get("subtype") == "compact_boundary":
            yield Mark(origin, "compaction")
        elif line.get("subtype") in ("turn_duration", "stop_hook_summary"):
            yield Mark(origin, "turn_end")
        elif attachment.get("type") == "queued_command":  # typed while the agent was working
            self.queue.note_recorded(joined_text(attachment.get("prompt")))
            yield from said_in({**line, **attachment}, joined_text(attachment.get("prompt")), origin)
        elif results := [each for each in parts(message, "content") if each.get("type") == "tool_result"]:
            for result in results:
                yield from self._from_result(result, line.get("toolUseResult"), origin)
            self.queue.note_recorded(joined_text(message.get("content")))
            yield from said_in(line, joined_text(message.get("content")), origin, is_queued=True)
        elif line.get("type") == "user":
            text = joined_text(message.get("content"))
            self.queue.note_recorded(text)
            yield from self._run_by_person(text, origin)
            yield from said_in(line, text, origin, is_queued=self.is_in_a_turn)

    def _run_by_person(self, text: str, origin: Origin) -> Iterator[Entry]:
        if text.startswith("<bash-input>"):
            self._typed_command = inside("bash-input", text).strip()
        if self._typed_command and text.startswith("<bash-") and "<bash-std" in text:
            output = f"{inside('bash-stdout', text)}\n{inside('bash-stderr', text)}".strip()
            run = persons_run(origin, self._typed_command, html.unescape(output))
            if _IN_THE_BACKGROUND.match(output):
                run.outcome = "unanswered"
            self._typed_command = ""
            yield run

    def _from_agent(self, message: Fields, origin: Origin) -> Iterator[Entry]:
        said = joined_text(message.get("content"))
        if self._reply and message.get("id") and message["id"] == self._message.get("id"):
            self._reply.text += f"\n{said}" if said else ""
        else:
            yield from self.whole_reply()
            self._reply = Reply(origin, said) if said.strip() else None
        self._message = message
        for number, block in enumerate(parts(message, "content")):
            if block.get("type") == "tool_use":
                yield from self.whole_reply()
                self._waiting.append((replace(origin, id=origin.id and f"{origin.id}/{number}"), block))

    def whole_reply(self) -> Iterator[Entry]:
        reply, self._reply = self._reply, None
        if reply:
            yield reply
            if self._message.get("stop_reason") == "end_turn":
                yield Mark(reply.origin, "turn_end")

    def at_the_end(self) -> Iterator[Entry]:
        """Of the calls without a result, only the latest can still be running."""
        yield from self.whole_reply()
        for origin, block in self._waiting:
            if block in parts(self._message, "content"):
                yield _tool_call(origin, block, {"hook_event_name": "PreToolUse"}, "", "unanswered")

    def _from_result(self, result: Fields, details: object, origin: Origin) -> Iterator[Entry]:
        waiting = next(
            (each for each in self._waiting if each[1].get("id") == result.get("tool_use_id")), None
        )
        if waiting is None:
            return
        self._waiting.remove(waiting)
        said, is_error = joined_text(result.get("content")), bool(result.get("is_error"))
        ending: Fields = {"hook_event_name": "PostToolUse", "tool_response": details or said}
        if is_error:
            ending = {"hook_event_name": "PostToolUseFailure", "error": said}
        plain = said.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
        entry = _tool_call(*waiting, ending, plain, _outcome(said) if is_error else "ran")
        entry.ended = origin.at
        for edit in entry.call.edits:
            edit.existed = part(ending, "tool_response").get("type") != "create"
        yield entry
        if said.startswith(_DECLINED):
            yield Mark(origin, "interruption")
            yield from said_in_a_refusal(said, origin)
        elif entry.call.tool == "AskUserQuestion":
            words = "\n".join(map(string, part(part(ending, "tool_response"), "answers").values()))
            if words.strip():
                yield Prompt(origin, own_words(words).strip(), given_as="answer")


def _tool_call(origin: Origin, block: Fields, ending: Fields, output: str, outcome: Outcome) -> ToolCall:
    named = {"tool_name": block.get("name"), "tool_input": block.get("input"), "tool_use_id": block.get("id")}
    call = call_as_hooks_see_it(read_event, {"cwd": origin.cwd, **named, **ending})
    call.failed |= "error" in ending
    return ToolCall(origin, call, block.get("input"), output, outcome)


def _outcome(error: str) -> Outcome:
    if error.startswith("<tool_use_error>"):
        return "invalid"
    return (
        "refused" if error.startswith(_DECLINED) or _DENIED.match(error) or is_our_refusal(error) else "ran"
    )
