"""One session, played through the real hook and written down as Claude Code would write it."""

import json
import uuid
from collections import Counter

from tests.support.sandbox import Heard

COUNTED = ("delivered", "reported", "paused")
_REALLY_RUN = ("echo ", "rm ")  # anything else is only said to have run


class Session:
    """An agent that repeats every paused call, and ends its turn whatever it is told."""

    def __init__(self, box):
        self.box, self.agent, self._entries = box, box.agent(), []

    def prompt(self, text):
        self._break_off()
        self._note("user", text)
        return self.agent.prompt(text)

    def stop(self, reply="Done."):
        self._note("assistant", [{"type": "text", "text": reply}], stop_reason="end_turn")
        heard = self.agent.send("Stop", last_assistant_message=reply)
        while heard.answers[-1].get("hookSpecificOutput"):
            heard += self.agent.send("Stop", last_assistant_message=reply)
        return heard

    def read(self, path):
        return self._call("Read", {"file_path": str(self.box.root / path)}, dict)

    def write(self, path, text):
        def write():
            original = self.box.read(path) if (self.box.root / path).exists() else None
            self.box.write(path, text)
            return {"type": "create" if original is None else "update", "originalFile": original}

        return self._call("Write", {"file_path": str(self.box.root / path), "content": text}, write)

    def edit(self, path, text):
        """Put the text in place of the file's first line."""
        original = self.box.read(path)
        old = original.partition("\n")[0]

        def edit():
            self.box.write(path, original.replace(old, text, 1))
            return {"originalFile": original}

        arguments = {"file_path": str(self.box.root / path), "old_string": old, "new_string": text}
        return self._call("Edit", arguments, edit)

    def run(self, command, printed=""):
        def run():
            for part in command.split(" && "):
                if part.startswith(_REALLY_RUN):
                    self.box.sh(part)
            return {"stdout": printed}

        return self._call("Bash", {"command": command}, run)

    def _call(self, tool, arguments, act):
        """The answers start with that to the first attempt."""
        heard, call = self.agent.begin(tool, **arguments)
        if heard.decision == "deny":
            again, call = self.agent.begin(tool, **arguments)
            heard += again
        response, name = act(), call["tool_use_id"]
        self._note("assistant", [{"type": "tool_use", "id": name, "name": tool, "input": arguments}])
        self._note("user", [{"type": "tool_result", "tool_use_id": name, "content": "ok"}], response)
        return heard + self.agent.send("PostToolUse", **call, tool_response=response)

    def _note(self, kind, content, result=None, **message):
        entry = {"type": kind, "uuid": str(uuid.uuid4()), "sessionId": "one", "cwd": str(self.box.root)}
        entry |= {"timestamp": "2026-01-05T09:00:00Z", "gitBranch": "main", "toolUseResult": result}
        self._entries.append(entry | {"message": {"content": content, **message}})

    def _break_off(self):
        """What the client writes when a turn has no end."""
        self._note("user", "[Request interrupted by user]")

    def logged(self):
        entries = self.box.json("log", "--limit", 10_000)["entries"]
        return Counter((each["memory"], each["what"]) for each in entries if each["what"] in COUNTED)

    def replayed(self):
        """With the files as they were when the session began."""
        self._break_off()
        self.box.sh("git checkout -q . && git clean -fdq")
        path = self.box.write("../session.jsonl", "".join(json.dumps(each) + "\n" for each in self._entries))
        counts = self.box.json("replay", path)["memories"]
        return +Counter({(name, what): row.get(what, 0) for name, row in counts.items() for what in COUNTED})


def first(heard):
    return Heard(heard.answers[:1])
