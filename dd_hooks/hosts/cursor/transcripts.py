"""Reading a Cursor transcript. It has no results, no ids and no folder, and only a prompt has a time."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path

from dd_hooks.engine.call import Call
from dd_hooks.engine.patches import patch_edits
from dd_hooks.hosts.cursor.calls import built_in_call, mcp_call, shell_folder, skill_typed_in
from dd_hooks.hosts.cursor.folders import main_conversation, transcripts_of, typed_words
from dd_hooks.hosts.cursor.replies import words_in
from dd_hooks.hosts.entries import Entry, Mark, Origin, Prompt, Reply, ToolCall, string
from dd_hooks.hosts.event import BadPayload
from dd_hooks.hosts.homes import users_home
from dd_hooks.hosts.payload import part, parts
from dd_hooks.hosts.protocol import Fields, Heading, Transcript

_NEWS_OF_A_TASK = "Briefly inform the user about the task result"
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
# As in `Tuesday, Aug 4, 2026, 3:28 PM (UTC-7)`. strptime would read the names in the user's language.
_TIME = re.compile(
    r"<timestamp>\w+, (?P<month>\w{3})\w* (?P<day>\d+), (?P<year>\d{4}), (?P<hour>\d+):(?P<minute>\d+)\s"
    r"(?P<half>[AP]M) \(UTC(?:(?P<sign>[+-])(?P<hours>\d+)(?::(?P<minutes>\d+))?)?\)"
)


def of_projects(roots: list[str], env: Mapping[str, str]) -> list[Transcript]:
    return transcripts_of(roots, users_home(env) / ".cursor/projects")


def beside(path: Path) -> list[Path]:
    return list(path.parent.glob("subagents/*.jsonl")) if path.parent.name == path.stem else []


def heading(line: Fields, file: Path | None) -> Heading | None:
    if line.get("role") not in ("user", "assistant") or "type" in line or not part(line, "message"):
        return None
    if file is None:
        return Heading("", "")
    parent = main_conversation(file, typed_words(words_in(line)))
    if parent:
        return Heading(parent, "", agent=file.stem)
    return Heading(file.stem, "")


def entries(lines: Iterable[Fields], heading: Heading) -> Iterator[Entry]:
    at = ""
    for number, line in enumerate(lines):
        said = words_in(line)
        if line.get("role") == "user":
            at = _time_in(said) or at
        name = f"{heading.agent or heading.conversation}/{number}"
        origin = Origin(at, heading.cwd, name, agent=heading.agent)
        if line.get("type") == "turn_ended":
            yield Mark(origin, "turn_end" if line.get("status") == "success" else "interruption")
        elif line.get("role") == "user" and not heading.agent:
            yield from _prompts(said, origin, heading)
        elif line.get("role") == "assistant":
            if said:
                yield Reply(origin, said)
            for place, block in enumerate(parts(part(line, "message"), "content")):
                if block.get("type") == "tool_use":
                    yield _tool_call(block, replace(origin, id=f"{name}/{place}"))


def _prompts(said: str, origin: Origin, heading: Heading) -> Iterator[Prompt]:
    typed = typed_words(said)
    if typed.startswith(_NEWS_OF_A_TASK):
        yield Prompt(origin, typed, is_persons=False, given_as="note")
    elif typed:
        is_subagents = heading.conversation.startswith("agent-")  # Entire's name for one
        yield Prompt(origin, typed, is_persons=not is_subagents, skill=skill_typed_in(typed))


def _time_in(said: str) -> str:
    time = _TIME.search(said.partition("<user_query>")[0])
    if time:
        with suppress(ValueError, OverflowError):
            offset = timedelta(hours=int(time["hours"] or 0), minutes=int(time["minutes"] or 0))
            zone = timezone(-offset if time["sign"] == "-" else offset)
            month = _MONTHS.index(time["month"]) + 1
            hour = int(time["hour"]) % 12 + (12 if time["half"] == "PM" else 0)
            day = datetime(int(time["year"]), month, int(time["day"]), tzinfo=zone)
            return day.replace(hour=hour, minute=int(time["minute"])).isoformat()
    return ""


def _tool_call(block: Fields, origin: Origin) -> ToolCall:
    tool = string(block.get("name")) or "unknown"
    try:
        call = _call(tool, block, origin)
    except (BadPayload, RecursionError):
        return ToolCall(origin, Call(tool, origin.id), block.get("input"), outcome="invalid")
    call.may_not_have_run = True
    return ToolCall(origin, call, block.get("input"), outcome="unknown")


def _call(tool: str, block: Fields, origin: Origin) -> Call:
    arguments = part(block, "input")
    if tool in ("CallDynamicTool", "CallMcpTool"):
        server = string(arguments.get("namespace") or arguments.get("server"))
        return mcp_call(server, string(arguments.get("toolName")), part(arguments, "arguments"), origin.cwd)
    call = built_in_call(tool, origin.id, arguments)
    if tool == "ApplyPatch":
        call.edits = patch_edits(string(block.get("input")))
    elif tool == "Shell" and arguments.get("working_directory"):
        call.folder = shell_folder({"tool_name": tool, "tool_input": arguments}, origin.cwd)
    return call
