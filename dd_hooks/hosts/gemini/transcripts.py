"""Reading a Gemini CLI transcript."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from dd_hooks.engine.paths import relative_to
from dd_hooks.hosts.entries import (
    Entry,
    Mark,
    Origin,
    Outcome,
    Prompt,
    Reply,
    ToolCall,
    call_as_hooks_see_it,
    joined_text,
    persons_run,
    string,
)
from dd_hooks.hosts.gemini.events import read_event
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.payload import parsed_object, part, parts
from dd_hooks.hosts.protocol import Fields, Heading, Transcript, in_files

_NOT_TYPED = ("<session_context>", "<hook_context>", "<state_snapshot>", "System: ")
_NOTES = (
    "- **Workspace Directories:**",
    "User has manually exited Plan Mode.",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
)
_REFERENCED_FILES = "--- Content from referenced files ---"
_PERSONS_RUN = re.compile(
    r"I ran the following shell command:\n```sh\n(.*?)\n```\n\n"
    r"This produced the following result:\n```\n(.*)\n```",
    re.S,
)
_UNSUCCESSFUL = ("Command exited with code", "Command was cancelled", "Command terminated by signal")
_REFUSED = ("Tool execution blocked", "Tool execution denied", "[Operation Cancelled]")


def of_projects(roots: list[str], env: Mapping[str, str]) -> list[Transcript]:
    """An older session is one JSON document, and its folder may be named by the hash of the project's."""
    by_hash = {hashlib.sha256(root.encode(errors="replace")).hexdigest(): root for root in roots}
    found = []
    for folder in (hosts_folder(env, "GEMINI_CLI_HOME", "") / ".gemini/tmp").glob("*/chats"):
        cwd = by_hash.get(folder.parent.name) or _project_folder(folder)
        files = list(folder.rglob("*.jsonl"))
        if any(relative_to(root, cwd) is not None for root in roots if cwd):
            files += folder.glob("session-*.json")
        found += [replace(each, cwd=cwd) for each in in_files(files)]
    return found


def beside(path: Path) -> list[Path]:
    """A subagent's folder has the whole id of which the parent's name ends with the start."""
    start = path.stem.rpartition("-")[2]
    is_ours = path.name.startswith("session-") and start.isalnum()
    return list(path.parent.glob(f"{start}*/*.jsonl")) if is_ours else []


def heading(line: Fields, file: Path | None) -> Heading | None:
    session = string(line.get("sessionId"))
    if not (session and "projectHash" in line):
        return None
    if line.get("kind") == "subagent":
        return Heading(file.parent.name if file else session, _project_folder(file), session)
    return Heading(session, _project_folder(file), cwd_hash=string(line["projectHash"]))


def _project_folder(file: Path | None) -> str:
    for folder in file.parents[:3] if file else ():
        if (marker := folder / ".project_root").is_file():
            return marker.read_text("utf-8", "replace").strip()
    return ""


def entries(lines: Iterable[Fields], heading: Heading) -> Iterator[Entry]:
    # A message is written again each time that it changes.
    messages = {string(line["id"]): line for line in lines if "id" in line and "type" in line}
    for name, message in messages.items():
        origin = Origin(string(message.get("timestamp")), heading.cwd, name, agent=heading.agent)
        if message["type"] == "user" and not heading.agent:
            yield from _said(_as_typed(message.get("displayContent") or message.get("content")), origin)
        elif message["type"] == "gemini":
            if (said := joined_text(message.get("content"))).strip():
                yield Reply(origin, said)
            for number, call in enumerate(parts(message, "toolCalls")):
                yield from _of_call(call, replace(origin, id=f"{name}/{number}"))
        elif string(message.get("content")).startswith("Request cancelled"):
            yield Mark(origin, "interruption")


def _said(text: str, origin: Origin) -> Iterator[Entry]:
    run = _PERSONS_RUN.match(text)
    if run:
        yield Prompt(origin, text.partition("\n")[0], is_persons=False, given_as="note")
        yield persons_run(origin, run[1], run[2], int(run[2].startswith(_UNSUCCESSFUL)))
    elif text.startswith(_NOTES):
        yield Prompt(origin, text, is_persons=False, given_as="note")
    elif text:
        yield Prompt(origin, text)


def _as_typed(content: object) -> str:
    texts = [joined_text([each]) for each in content] if isinstance(content, list) else [string(content)]
    typed = "\n".join(text for text in texts if not text.lstrip().startswith(_NOT_TYPED))
    return typed.partition(_REFERENCED_FILES)[0].partition("<hook_context>")[0].strip()


def _of_call(recorded: Fields, origin: Origin) -> Iterator[Entry]:
    results = [part(part(each, "functionResponse"), "response") for each in parts(recorded, "result")]
    response = next(filter(None, results), {})
    error, printed = string(response.get("error")), string(response.get("output"))
    printed = printed.partition("<hook_context>")[0].strip()
    printed = printed.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    payload = {
        "hook_event_name": "AfterTool",
        "cwd": origin.cwd,
        "tool_name": recorded.get("name"),
        "tool_input": recorded.get("args"),
        "tool_response": {
            "llmContent": printed,
            "error": error,
            "returnDisplay": recorded.get("resultDisplay"),
        },
    }
    call = call_as_hooks_see_it(read_event, payload)
    call.failed |= bool(error)
    call.original = string(part(recorded, "resultDisplay").get("originalContent")) or None
    output = error or (printed.removeprefix("Output: ") if call.command else printed)
    outcome = _outcome(string(recorded.get("status")), error)
    yield ToolCall(origin, call, recorded.get("args"), output, outcome, string(recorded.get("timestamp")))
    if recorded.get("status") == "cancelled":
        yield Mark(origin, "interruption")
    elif call.tool == "ask_user" and (answers := part(parsed_object(printed), "answers")):
        yield Prompt(origin, "\n".join(map(string, answers.values())), given_as="answer")


def _outcome(status: str, error: str) -> Outcome:
    if error.startswith(_REFUSED):
        return "refused"
    if error.startswith("params"):
        return "invalid"
    return "ran" if status in ("success", "error") else "unanswered"
