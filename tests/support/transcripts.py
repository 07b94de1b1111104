"""Transcripts as the clients write them. A step is a prompt, or a tool, its arguments and what it printed."""

import json
import uuid


def bash(command, printed="", failed=False):
    return "Bash", {"command": command}, printed, failed


def edit(path):
    return "Edit", {"file_path": path, "old_string": "a", "new_string": "b"}, "", False


def claude_transcript(box, *steps, cwd=None, folder="../transcripts"):
    session, entries = str(uuid.uuid4()), []
    for step in steps:
        if isinstance(step, str):
            entries.append(("user", step))
            continue
        name, arguments, printed, failed = step
        call = f"toolu_{uuid.uuid4().hex}"
        said = f"Exit code 1\n{printed}" if failed else printed
        entries.append(("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}]))
        entries.append(
            ("user", [{"type": "tool_result", "tool_use_id": call, "content": said, "is_error": failed}])
        )
    common = {"sessionId": session, "cwd": str(cwd or box.root), "timestamp": "2026-01-05T09:00:00Z"}
    lines = [
        {**common, "uuid": str(uuid.uuid4()), "type": kind, "message": {"content": content}}
        for kind, content in entries
    ]
    return box.write(f"{folder}/{session}.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
