"""Driving the real Claude Code against a scripted model."""

import json
import os
import subprocess
import threading
import uuid
from pathlib import Path

import pytest

from tests.client.mock_api import MockApi, all_text, event_stream

MODULES = Path(__file__).with_name("node_modules")
SUBAGENT = "Subagent task:"


def installed(pattern):
    """The client's program. CI must have it; elsewhere its absence skips the test."""
    found = sorted(MODULES.glob(pattern))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "run `npm install` in tests/client for the real clients"
        )
    return str(found[0])


def claude_program():
    return installed("@anthropic-ai/claude-code-*/claude")


def tool(name, /, **arguments):
    return {"name": name, "input": arguments}


def delegate(task, kind="general-purpose", *, background=False):
    return tool(
        "Agent",
        description="Help",
        prompt=f"{SUBAGENT} {task}",
        subagent_type=kind,
        run_in_background=background,
    )


class MessagesApi(MockApi):
    def __init__(self):
        super().__init__()
        self.script, self.subagent_script, self.subagent_requests = [], [], []

    def respond(self, path, request):
        if "count_tokens" in path:
            return "application/json", b'{"input_tokens": 10}'
        messages = request["messages"]
        step = None
        if request.get("tools") and "a detailed summary" not in all_text(messages[-2:]):
            in_subagent = SUBAGENT in all_text(messages[0])
            (self.subagent_requests if in_subagent else self.requests).append(request)
            script = self.subagent_script if in_subagent else self.script
            step = script.pop(0) if script else None
            step = step(all_text(messages)) if callable(step) else step
        return event_stream(_message(request["model"], step))


def _message(model, step):
    is_call = isinstance(step, dict)
    if is_call:
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": step["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step or "Done."}
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": model}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if is_call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def client_environment(box):
    quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY")
    return box.env | dict.fromkeys(quiet, "1") | {"ANTHROPIC_API_KEY": "dummy"}


class Claude:
    def __init__(self, box, *options, tools="", mode="default", cwd=".", env=None):
        self.api = MessagesApi()
        self.events = []
        streaming = (
            "-p --input-format stream-json --output-format stream-json --verbose --include-hook-events"
        )
        allowed = ["--permission-mode", mode, "--allowedTools", f"Read,Edit,Write,Bash,Agent,{tools}"]
        self._process = subprocess.Popen(
            [claude_program(), *streaming.split(), *allowed, *options],
            cwd=box.root / cwd,
            env=client_environment(box) | {"ANTHROPIC_BASE_URL": self.api.url} | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._timer = threading.Timer(240, self._process.kill)
        self._timer.start()

    def turn(self, prompt, *steps, subagent=()):
        """Everything in the model's context when the turn ends."""
        self.start_turn(prompt, *steps, subagent=subagent)
        self.read_until(lambda event: event["type"] == "result")
        assert not self.api.script, "the turn ended before the script did"
        return all_text(self.api.requests[-1]["messages"]) if self.api.requests else ""

    def start_turn(self, prompt, *steps, subagent=()):
        self.api.script, self.api.subagent_script = list(steps), list(subagent)
        self.send({"type": "user", "message": {"role": "user", "content": prompt}})

    def send(self, message):
        self._process.stdin.write(json.dumps(message) + "\n")
        self._process.stdin.flush()

    def read_until(self, is_awaited):
        for line in self._process.stdout:
            self.events.append(json.loads(line))
            if is_awaited(self.events[-1]):
                return
        raise AssertionError(f"the client ended early: {self.events[-3:]}")

    @property
    def subagent_context(self):
        return all_text(self.api.subagent_requests[-1]["messages"])

    @property
    def hook_output(self):
        return "\n".join(
            event.get("output", "") for event in self.events if event.get("subtype") == "hook_response"
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()
        self._timer.cancel()
        self.api.close()
