"""The calls in a Codex rollout: those that the model made itself, and those that its JavaScript made."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from dd_hooks.engine.call import Call
from dd_hooks.engine.paths import native_path
from dd_hooks.hosts.codex.events import read_event
from dd_hooks.hosts.entries import (
    Entry,
    Origin,
    Outcome,
    Prompt,
    ToolCall,
    call_as_hooks_see_it,
    joined_text,
    persons_run,
    string,
)
from dd_hooks.hosts.payload import parsed_object, part
from dd_hooks.hosts.protocol import Fields

_EXIT_CODE = re.compile(r'(?:^Process exited with code |^Exit code: |"exit_code": ?)(-?\d+)', re.M)
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.M)
_REFUSED = re.compile(r"(blocked by PreToolUse hook|rejected by user|rejected: )", re.I)
_PERSONS_RUN = re.compile(
    r"<user_shell_command>\n<command>\n(.*?)\n</command>\n"
    r"<result>\nExit code: (-?\d{1,10})\n.*?Output:\n(.*)</result>",
    re.S,
)
_SCRIPT = "exec"
_CALL_IN_A_SCRIPT = re.compile(r'(\bcmd"?: ?|\bapply_patch\()("(?:[^"\\]|\\.)*+")')


class Calls:
    """A long command is answered at once, and its end comes as the answer to a later poll."""

    def __init__(self) -> None:
        self._waiting: dict[str, ToolCall] = {}  # by the id of the call or of its poll
        self._running: dict[str, ToolCall] = {}  # by the id of its process
        self._direct: set[str] = set()  # the ids of those that the model made itself
        self._last_of_person = ""  # their own command may be there as an item, and then as a message

    def read(self, item: Fields, origin: Origin) -> Iterator[Entry]:
        match item.get("type"):
            case "function_call" | "custom_tool_call":
                self._begin(item, origin)
            case "function_call_output" | "custom_tool_call_output":
                yield from self._answer(string(item.get("call_id")), joined_text(item.get("output")), origin)
            case "exec_command_end":
                yield from self._end_unpolled(string(item.get("call_id")), item, origin)
            case "item_completed":
                done = part(item, "item")
                if string(done.get("id")) in self._direct:
                    yield from self._end_unpolled(string(done.get("id")), done, origin)
                elif entry := _made_by_a_script(done, origin):
                    self._last_of_person = entry.call.command if entry.by_person else ""
                    yield entry
            case "message" if item.get("role") == "user":
                run = _PERSONS_RUN.match(joined_text(item.get("content")))
                if run and run[1] != self._last_of_person:
                    yield persons_run(origin, run[1], run[3].strip(), int(run[2]))
                self._last_of_person = ""
            case "task_complete" | "turn_aborted":
                yield from self.unanswered()

    def unanswered(self) -> Iterator[ToolCall]:
        left = [*self._running.values(), *self._waiting.values()]
        self._running, self._waiting = {}, {}
        for entry in left:
            if entry.call.tool != _SCRIPT:
                entry.outcome = "unanswered"
                yield entry

    def _begin(self, item: Fields, origin: Origin) -> None:
        name, call_id = string(item.get("name")), string(item.get("call_id"))
        arguments = parsed_object(item.get("arguments"))
        self._direct.add(call_id)
        if name == "write_stdin":
            if polled := self._running.pop(str(arguments.get("session_id")), None):
                self._waiting[call_id] = polled
            return
        if name == _SCRIPT:
            self._waiting[call_id] = ToolCall(origin, Call(name, call_id), item.get("input"))
            return
        if name == "apply_patch":
            arguments = {"command": item.get("input") or arguments.get("input")}
        elif name in ("exec_command", "shell", "shell_command"):
            workdir = native_path(string(arguments.get("workdir")))
            origin = replace(origin, cwd=os.path.join(origin.cwd, workdir))
            name = "Bash"
            arguments = _command(
                arguments.get("cmd") or arguments.get("command"), string(arguments.get("shell"))
            )
        elif (namespace := string(item.get("namespace"))).startswith("mcp__"):
            name = f"{namespace.removesuffix('__')}__{name}"
        self._waiting[call_id] = ToolCall(origin, _call(name, arguments, call_id, origin), arguments)

    def _answer(self, call_id: str, said: str, origin: Origin) -> Iterator[Entry]:
        entry = self._waiting.pop(call_id, None)
        if entry is None:
            return
        status, marker, printed = said.partition("\nOutput:\n")
        entry.output += printed if marker else string(parsed_object(said).get("output")) or said
        entry.ended, tool = origin.at, entry.call.tool
        if running := _STILL_RUNNING.search(status):
            self._running[running[1]] = entry
            return
        code = _EXIT_CODE.search(status) if tool in ("Bash", "apply_patch") else None
        if tool == _SCRIPT:
            if said.startswith("Script failed"):  # what it did before that has items of its own
                yield _failed_script(entry, string(entry.arguments))
            return
        entry.call = _call(tool, entry.arguments, entry.call.id, entry.origin, entry.output)
        if code:
            entry.call.failed = code[1] != "0"
        elif _REFUSED.search(status[:200]):
            entry.outcome = "refused"
        elif tool == "apply_patch":
            entry.call.failed = "Success" not in said
        elif tool == "Bash" and not marker:
            entry.call.failed = entry.call.interrupted = said.startswith(("aborted", "exec_command failed"))
        yield entry
        if tool == "request_user_input" and (answers := _answers(said)):
            yield Prompt(origin, answers, given_as="answer")

    def _end_unpolled(self, call_id: str, done: Fields, origin: Origin) -> Iterator[ToolCall]:
        for process, entry in self._running.items():
            if entry.call.id == call_id and isinstance(code := done.get("exit_code"), int):
                entry.output = string(done.get("aggregated_output")) or entry.output
                entry.ended, entry.call.failed = origin.at, code != 0
                yield self._running.pop(process)
                return


def _call(tool: str, arguments: object, call_id: str, origin: Origin, response: str | None = None) -> Call:
    named = {"tool_name": tool, "tool_input": arguments, "tool_use_id": call_id, "tool_response": response}
    return call_as_hooks_see_it(read_event, {"hook_event_name": "PostToolUse", "cwd": origin.cwd, **named})


def _made_by_a_script(done: Fields, origin: Origin) -> ToolCall | None:
    arguments: object
    match done.get("type"):
        case "CommandExecution":
            folder = string(done.get("cwd"))
            folder = unquote(urlsplit(folder).path) if folder.startswith("file:///") else folder
            origin = replace(origin, cwd=folder or origin.cwd)
            tool, arguments = "Bash", _command(done.get("command"))
            output = string(done.get("aggregated_output"))
        case "FileChange":
            tool, arguments = "apply_patch", {"command": _as_patch(part(done, "changes"))}
            output = string(done.get("stdout")) + string(done.get("stderr"))
        case "McpToolCall":
            tool, arguments = f"mcp__{done.get('server')}__{done.get('tool')}", done.get("arguments")
            output = joined_text(part(done, "result").get("content")) or string(
                part(done, "error").get("message")
            )
        case _:
            return None
    call = _call(tool, arguments, string(done.get("id")), origin, output)
    call.failed = done.get("status") == "failed" or done.get("exit_code") not in (0, None)
    outcome: Outcome = "refused" if done.get("status") == "declined" else "ran"
    return ToolCall(origin, call, arguments, output, outcome, by_person=done.get("source") == "user_shell")


def _failed_script(entry: ToolCall, source: str) -> ToolCall:
    """A blocked call and a patch that missed have no item. A script with only one call shows which."""
    entry.output = entry.output.strip().removeprefix("Script error:").strip()
    is_refused = bool(_REFUSED.search(entry.output[:200]))
    entry.outcome = "refused" if is_refused else "invalid"
    made = _CALL_IN_A_SCRIPT.findall(source)
    if len(made) == 1 and (is_refused or entry.output.startswith("apply_patch")):
        opening, literal = made[0]
        arguments = parsed_object(f'{{"command": {literal}}}')
        entry.call = _call(
            "Bash" if "cmd" in opening else "apply_patch", arguments, entry.call.id, entry.origin
        )
        entry.outcome = "refused" if is_refused else "ran"
    entry.call.failed = True
    return entry


def _as_patch(changes: Fields) -> str:
    lines = []
    for path in changes:
        change = part(changes, path)
        if change.get("type") == "add":
            lines += [
                f"*** Add File: {path}",
                *(f"+{each}" for each in string(change.get("content")).splitlines()),
            ]
        elif change.get("type") == "delete":
            lines.append(f"*** Delete File: {path}")
        else:
            lines.append(f"*** Update File: {path}")
            lines += [f"*** Move to: {change['move_path']}"] if change.get("move_path") else []
            diff = string(change.get("unified_diff"))
            lines += [
                each for each in diff[diff.find("@@") :].split("\n") if each[:1] in ("@", " ", "+", "-")
            ]
    return "\n".join(lines)


def _command(given: object, shell: str = "") -> Fields:
    """Return a call's arguments: its line, and its shell if the rollout names one."""
    if not isinstance(given, list):
        line = string(given)
    elif given[1:2] in (["-c"], ["-lc"]) or given[-2:-1] == ["-Command"]:
        line = string(given[-1])
        shell = string(given[0])
    else:
        line = shlex.join(map(str, given))
        shell = "sh"  # whose quoting that is
    if shell:
        return {"command": line, "shell": shell}
    return {"command": line}


def _answers(said: str) -> str:
    by_question = part(parsed_object(said), "answers")
    lists = [part(by_question, question).get("answers") for question in by_question]
    return "\n".join(string(answer) for each in lists if isinstance(each, list) for answer in each)
