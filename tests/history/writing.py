"""Transcripts, line by line, where a test needs more than prompts and calls."""

import json
import re
import uuid


class Claude:
    """Each line is a second after the last."""

    def __init__(self, box, *, day="2026-01-05", cwd=None, branch="main"):
        self.box, self.day, self.branch, self.cwd = box, day, branch, str(cwd or box.root)
        self.session, self.lines = str(uuid.uuid4()), []

    def line(self, kind, content, **fields):
        minutes, seconds = divmod(len(self.lines), 60)
        at = f"{self.day}T09:{minutes:02}:{seconds:02}Z"
        common = {"uuid": str(uuid.uuid4()), "cwd": self.cwd, "timestamp": at, "gitBranch": self.branch}
        self.lines.append({"type": kind, **common, "message": {"content": content}, **fields})
        return self

    def says(self, text, **fields):
        return self.line("user", text, **fields)

    def replies(self, text="Done."):
        return self.line("assistant", [{"type": "text", "text": text}])

    def calls(self, tool, arguments, said="", *, is_error=False, details=None):
        name = f"toolu_{uuid.uuid4().hex}"
        self.line("assistant", [{"type": "tool_use", "id": name, "name": tool, "input": arguments}])
        result = {"type": "tool_result", "tool_use_id": name, "content": said, "is_error": is_error}
        return self.line("user", [result], toolUseResult=details)

    def runs(self, command, printed="", *, fails=False):
        return self.calls("Bash", {"command": command}, "Exit code 1\n" * fails + printed, is_error=fails)

    def writes(self, path, text):
        return self.calls("Write", {"file_path": f"{self.cwd}/{path}", "content": text})

    @property
    def text(self):
        return "".join(json.dumps(line | {"sessionId": self.session}) + "\n" for line in self.lines)

    def save(self):
        """Where the client would."""
        folder = re.sub(r"[^A-Za-z0-9]", "-", re.sub("[^\0-\uffff]", "--", self.cwd))
        return self.box.write(
            self.box.home / ".claude/projects" / folder / f"{self.session}.jsonl", self.text
        )


def rollout(box, *items, **meta):
    """A Codex rollout's text. An item is a line's type and payload."""
    first = ("session_meta", {"id": "01a", "cwd": str(box.root), "source": "cli", **meta})
    lines = (
        {"timestamp": f"2026-01-05T09:00:{number:02}Z", "type": kind, "payload": payload}
        for number, (kind, payload) in enumerate([first, *items])
    )
    return "".join(json.dumps(line) + "\n" for line in lines)


def event(kind, **fields):
    return "event_msg", {"type": kind, **fields}


def codex_runs(command, status="Process exited with code 0", printed="", name="call"):
    call = {"name": "exec_command", "call_id": name, "arguments": json.dumps({"cmd": command})}
    answer = {"call_id": name, "output": f"{status}\nOutput:\n{printed}"}
    return [
        ("response_item", {"type": "function_call", **call}),
        ("response_item", {"type": "function_call_output", **answer}),
    ]
