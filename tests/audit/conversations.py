"""Dated conversations, in the folder where Claude Code keeps them."""

import json
import re
import uuid
from datetime import datetime, timedelta

from dd_hooks.audit.auditing import audit
from dd_hooks.history.reading import read_history
from dd_hooks.history.sources import Sources

SENT_BACK = ("feedback", "Stop hook feedback:\n[CHECK] Mend it.")


def run(command, printed="", failed=False):
    return "Bash", {"command": command}, f"Exit code 1\n{printed}" if failed else printed, failed


def write(path, content):
    return "Write", {"file_path": path, "content": content}, "", False


def edit(path, old, new):
    return "Edit", {"file_path": path, "old_string": old, "new_string": new}, "", False


def call(tool, **arguments):
    return tool, arguments, "", False


def refused(step):
    return *step[:2], "PreToolUse:Bash hook error: dd-hooks paused this call", True


def reply(text="Done."):
    return "reply", text


def on(day):
    return "time", day


def conversation(box, *steps, day="2026-02-02", branch="main"):
    """A step that is a string is a prompt. Gives the transcript."""
    session, lines, time = str(uuid.uuid4()), [], datetime.fromisoformat(day)

    def add(kind, message, **more):
        at = f"{(time + timedelta(seconds=len(lines))).isoformat()}Z"
        common = {"sessionId": session, "cwd": str(box.root), "gitBranch": branch, "timestamp": at}
        lines.append({**common, "uuid": str(uuid.uuid4()), "type": kind, "message": message, **more})

    for step in ("Go on.", *steps):
        match step:
            case str():
                add("user", {"content": step})
            case ("time", later):
                time = datetime.fromisoformat(later)
            case ("feedback", text):
                add("user", {"content": text}, isMeta=True)
            case ("reply", text):
                add("assistant", {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"})
            case (tool, arguments, result, is_error):
                use = {
                    "type": "tool_use",
                    "id": f"toolu_{uuid.uuid4().hex}",
                    "name": tool,
                    "input": arguments,
                }
                add("assistant", {"content": [use]})
                answer = {"type": "tool_result", "tool_use_id": use["id"], "content": result}
                add("user", {"content": [{**answer, "is_error": is_error}]})
    folder = box.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(box.root))
    return box.write(folder / f"{session}.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


def audited(box):
    """By memory, as `--json` prints them."""
    store = box.store()
    with read_history(store.project, Sources(), box.env) as history:
        return {check.rule.id: check.as_json() for check in audit(store, history).checks}


def figures(period):
    return period and tuple(period[name] for name in ("conversations", "occasions", "broken", "stopped"))


def accepted(day):
    return {"accepted": {"by": "person", "at": f"{day}T00:00:00.000Z"}}


def from_line(written):
    return {
        "learned": {"source": {"file": "CLAUDE.md", "line": 7, "text": "Never force.", "written": written}}
    }


def files_of_ours(box):
    folders = (box.state, box.home / ".local/share/dd-hooks")
    return [file for folder in folders for file in folder.rglob("*") if file.is_file()]
