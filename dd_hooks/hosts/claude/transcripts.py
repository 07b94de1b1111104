"""Reading a Claude Code transcript."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from dd_hooks.engine.text import as_units
from dd_hooks.hosts.claude.events import read_event
from dd_hooks.hosts.entries import (
    Entry,
    Mark,
    Notice,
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
from dd_hooks.hosts.payload import own_words, part, parts
from dd_hooks.hosts.protocol import Fields, Heading, Transcript, hosts_folder, in_files

_LONGEST_FOLDER_NAME = 200  # the client cuts a longer one, and adds a hash
_INTERRUPTED = "[Request interrupted"
_DECLINED = ("The user doesn't want to proceed", "The user doesn't want to take this action")
_DENIED = re.compile(
    r"(Error: )?(PreToolUse:|Hook PreToolUse|Permission (to use|for this)"
    r"|Claude requested permission|This (Bash )?command (requires approval|contains multiple operations))"
)
_NOT_TYPED = ("<local-command-", "<bash-", "Caveat: The messages below", "Stop hook feedback:")
_WRITTEN_FOR_THE_PERSON = ("Implement the following plan:", "This session is being continued from")
_IN_THE_BACKGROUND = re.compile(r"Command .{0,80}background.* ID: ")
_ADVICE_AFTER_A_REFUSAL = "\n\nNote: The user's next message"


def of_projects(roots: list[str], env: Mapping[str, str]) -> list[Transcript]:
    projects = hosts_folder(env, "CLAUDE_CONFIG_DIR", ".claude") / "projects"
    names = [re.sub(r"[^A-Za-z0-9]", "-", as_units(root))[:_LONGEST_FOLDER_NAME] for root in roots]
    mains = [path for name in names for path in projects.glob(f"{name}*/*.jsonl")]
    return in_files([*mains, *(each for path in mains for each in beside(path))])


def beside(path: Path) -> list[Path]:
    return list((path.parent / path.stem).glob("subagents/**/agent-*.jsonl"))


def heading(line: Fields, file: Path | None) -> Heading | None:
    if not isinstance(cwd := line.get("cwd"), str):
        return None
    return Heading(string(line.get("sessionId")), cwd, string(line.get("agentId")))


def entries(lines: Iterable[Fields], heading: Heading) -> Iterator[Entry]:
    reader = _Reader()
    for line in lines:
        if line.get("type") in ("user", "assistant", "attachment", "system"):
            # One that carries on from another starts with a line of that one.
            heading.conversation = string(line.get("sessionId")) or heading.conversation
            yield from reader.read(line, _origin(line, heading))
    yield from reader.whole_reply()
    yield from reader.unanswered()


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

    def read(self, line: Fields, origin: Origin) -> Iterator[Entry]:
        message, attachment = part(line, "message"), part(line, "attachment")
        if line.get("type") == "assistant":
            if not (line.get("isApiErrorMessage") or message.get("model") == "<synthetic>"):
                yield from self._from_agent(message, origin)
            return
        yield from self.whole_reply()
        if line.get("subtype") == "compact_boundary":
            yield Mark(origin, "compaction")
        elif line.get("subtype") in ("turn_duration", "stop_hook_summary"):
            yield Mark(origin, "turn_end")
        elif attachment.get("type") == "queued_command":  # typed while the agent was working
            yield from _said({**line, **attachment}, joined_text(attachment.get("prompt")), origin)
        elif results := [each for each in parts(message, "content") if each.get("type") == "tool_result"]:
            for result in results:
                yield from self._from_result(result, line.get("toolUseResult"), origin)
            yield from _said(line, joined_text(message.get("content")), origin, is_queued=True)
        elif line.get("type") == "user":
            text = joined_text(message.get("content"))
            yield from self._run_by_person(text, origin)
            yield from _said(line, text, origin)

    def _run_by_person(self, text: str, origin: Origin) -> Iterator[Entry]:
        if text.startswith("<bash-input>"):
            self._typed_command = _inside("bash-input", text).strip()
        if self._typed_command and text.startswith("<bash-") and "<bash-std" in text:
            output = f"{_inside('bash-stdout', text)}\n{_inside('bash-stderr', text)}".strip()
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

    def unanswered(self) -> Iterator[Entry]:
        """Only the latest can still be running."""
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
            words = said.partition("the user said:")[2].partition(_ADVICE_AFTER_A_REFUSAL)[0]
            yield Mark(origin, "interruption")
        else:
            answers = part(part(ending, "tool_response"), "answers")
            words = "\n".join(map(string, answers.values())) if entry.call.tool == "AskUserQuestion" else ""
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


def _said(line: Fields, text: str, origin: Origin, *, is_queued: bool = False) -> Iterator[Entry]:
    """The client writes much in the person's name."""
    if text.lstrip().startswith("<task-notification>"):
        yield Notice(origin, text, _inside("status", text))
    elif text.startswith(_INTERRUPTED):
        yield Mark(origin, "interruption")
    elif not (line.get("isMeta") or line.get("isCompactSummary") or origin.agent):
        typed = own_words(_as_typed(text)).strip()
        is_queued = is_queued or line.get("type") == "queued_command"
        name = typed.split(maxsplit=1)[0][1:] if typed.startswith("/") else ""
        if typed:
            skill = "" if "/" in name else name  # that is a path
            yield Prompt(origin, typed, _is_persons(line, typed), "queued" if is_queued else "turn", skill)


def _is_persons(line: Fields, text: str) -> bool:
    if line.get("entrypoint") == "sdk-cli" or line.get("promptSource") == "system":
        return False
    if line.get("promptSource") == "sdk" and string(line.get("entrypoint")).startswith("sdk"):
        return False  # an editor's prompts come through the SDK too, but under its own name
    return part(line, "origin").get("kind", "human") == "human" and not text.startswith(
        _WRITTEN_FOR_THE_PERSON
    )


def _as_typed(text: str) -> str:
    """A slash command is stored in tags. One of the client's own, given no words, prompts nothing."""
    if not text.startswith(("<command-name>", "<command-message>")):
        return "" if text.startswith(_NOT_TYPED) else text
    name, words = _inside("command-name", text), _inside("command-args", text)
    return f"{name} {words}".strip() if words or text.startswith("<command-message>") else ""


def _inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
