"""Reading a Codex rollout."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from dd_hooks.hosts.codex.events import subagents_names
from dd_hooks.hosts.codex.recorded_calls import Calls
from dd_hooks.hosts.codex.skills import skill_named_in
from dd_hooks.hosts.entries import (
    Entry,
    Mark,
    Notice,
    Origin,
    Prompt,
    Reply,
    branch_after,
    joined_text,
    string,
)
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.payload import own_words, part
from dd_hooks.hosts.protocol import Fields, Heading, Transcript, in_files


def of_projects(roots: list[str], env: Mapping[str, str]) -> list[Transcript]:
    home = hosts_folder(env, "CODEX_HOME", ".codex")
    folders, patterns = ("sessions", "archived_sessions"), ("*.jsonl", "*.jsonl.zst")
    return in_files(path for folder in folders for each in patterns for path in (home / folder).rglob(each))


def beside(path: Path) -> list[Path]:
    return []


def heading(line: Fields, file: Path | None) -> Heading | None:
    meta = part(line, "payload")
    if line.get("type") != "session_meta" or not isinstance(cwd := meta.get("cwd"), str):
        return None
    own = string(meta.get("id"))
    parent = string(part(part(part(meta, "source"), "subagent"), "thread_spawn").get("parent_thread_id"))
    git = part(meta, "git")
    return Heading(
        conversation=parent or own,
        cwd=cwd,
        agent=own if parent else "",
        commit=string(git.get("commit_hash")),
        remote=string(git.get("repository_url")),
    )


def entries(lines: Iterable[Fields], heading: Heading) -> Iterator[Entry]:
    calls, meta, last_reply = Calls(), None, ""
    origin = Origin("", heading.cwd, agent=heading.agent)
    is_in_a_turn = False
    for line in _own_lines(lines):
        item = part(line, "payload")
        if item.get("type") in ("task_started", "task_complete", "turn_aborted"):
            is_in_a_turn = item["type"] == "task_started"
        origin = replace(origin, at=string(line.get("timestamp")))
        if line.get("type") == "session_meta" and meta is None:
            meta, origin = item, replace(origin, branch=string(part(item, "git").get("branch")))
        elif line.get("type") == "turn_context":
            origin = replace(origin, cwd=string(item.get("cwd")) or origin.cwd)
        elif line.get("type") == "compacted":
            yield Mark(origin, "compaction")
        for entry in (*calls.read(item, origin), *_said(item, origin, meta or {})):
            origin = replace(origin, branch=branch_after(entry, origin.branch))
            if isinstance(entry, Prompt) and entry.given_as == "turn" and is_in_a_turn:
                entry.given_as = "queued"
            # One message may be there as an event, as an item and as the turn's result.
            if not (isinstance(entry, Reply) and entry.text == last_reply):
                yield entry
            if isinstance(entry, Reply | Prompt):
                last_reply = entry.text if isinstance(entry, Reply) else ""
    yield from calls.unanswered()
    if is_in_a_turn:
        yield Mark(origin, "interruption")


def _own_lines(lines: Iterable[Fields]) -> Iterator[Fields]:
    """Without the copy of its parent's history with which a fork or a subagent may start."""
    own: Fields = {}
    is_copied = False
    for number, line in enumerate(lines):
        item, start = part(line, "payload"), own.get("subagent_history_start_ordinal")
        if line.get("type") == "session_meta" and not own:
            own = item
        elif isinstance(start, int):
            ordinal = line.get("ordinal")
            is_copied = (ordinal if isinstance(ordinal, int) else number) < start
        elif line.get("type") == "session_meta":
            is_copied = item.get("id") != own.get("id")
        elif item.get("type") == "task_started" and string(item.get("turn_id")) > string(own.get("id")):
            is_copied = False  # ids begin with their time
        if not is_copied:
            yield line


def _said(item: Fields, origin: Origin, meta: Fields) -> Iterator[Entry]:
    completed = part(item, "item") if item.get("type") == "item_completed" else {}
    text = string(item.get("message")) or joined_text(completed.get("content"))
    match completed.get("type") or item.get("type"):
        case "user_message" | "UserMessage" if not origin.agent and (typed := own_words(text).strip()):
            source = meta.get("source")
            is_scripted = source in ("exec", "mcp") or isinstance(source, dict)
            yield Prompt(origin, typed, is_persons=not is_scripted, skill=skill_named_in(typed))
        case "agent_message" | "AgentMessage" if text.strip():
            yield Reply(origin, text)
        case "turn_aborted":
            yield Mark(origin, "interruption")
        case "task_complete":
            if reply := string(item.get("last_agent_message")):
                yield Reply(origin, reply)
            yield Mark(origin, "turn_end")
            if origin.agent:
                names = subagents_names(origin.agent, string(meta.get("agent_role")))
                yield Notice(replace(origin, agent=""), names, "completed")
