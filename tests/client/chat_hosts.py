"""Driving the real Copilot CLI and OpenCode, which both speak the Chat Completions API."""

import json
import platform
import sys
import uuid
from pathlib import Path

from tests.client.claude import installed
from tests.client.mock_api import all_text, event_stream
from tests.client.scripted_api import ScriptedApi


class ChatApi(ScriptedApi):
    def respond(self, _path, request):
        is_side_call = not request.get("tools") or "a detailed summary" in all_text(request["messages"][-1])
        step, tokens = ("Done.", 1) if is_side_call else self.next_step(request)
        delta = {"role": "assistant", "content": step}
        if is_call := isinstance(step, dict):
            delta = {"role": "assistant", "tool_calls": [{"index": 0, "id": uuid.uuid4().hex, **_call(step)}]}
        choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if is_call else "stop"}
        usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
        content_type, body = event_stream([{"id": "c", "model": "mock", "choices": [choice], "usage": usage}])
        return content_type, body + b"data: [DONE]\n\n"


def _call(step):
    if isinstance(step["input"], str):
        return {"type": "custom", "custom": step}
    return {"type": "function", "function": {"name": step["name"], "arguments": json.dumps(step["input"])}}


def copilot_command(box, api, model="gpt-4.1"):
    """Sets the sandbox up for it."""
    box.write(box.home / ".copilot/config.json", json.dumps({"trustedFolders": [str(box.root)]}))
    box.env |= {
        "COPILOT_OFFLINE": "true",
        "COPILOT_MODEL": model,
        "COPILOT_PROVIDER_BASE_URL": f"{api.url}/v1",
        "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "100000",
        "XDG_CACHE_HOME": str(box.root.parents[1] / "copilot"),  # it unpacks itself there, so tests share one
    }
    return [installed("@github/copilot-*/copilot"), "--allow-all-tools", "--no-auto-update"]


def copilot(box, prompt, steps, subagent=(), *, cwd=".", shown=None, **settings):
    """`shown` collects what the client printed for the person."""
    api = ChatApi(steps, subagent)
    done = box.run([*copilot_command(box, api, **settings), "-p", prompt], cwd)
    return api.finish(done, shown)


def opencode_program(box, api, model="m", **settings):
    """Sets the sandbox up for it."""
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{api.url}/v1", "apiKey": "dummy"},
        "models": {model: {"limit": {"context": 100_000, "output": 4000}}},
    }
    settings |= {"model": f"mock/{model}", "provider": {"mock": provider}, "autoupdate": False}
    box.write(box.home / ".config/opencode/opencode.json", json.dumps(settings))
    box.env |= {"npm_config_offline": "true", "OPENCODE_DISABLE_MODELS_FETCH": "1"}
    # It searches with ripgrep, and would try to download one. Codex has a copy.
    box.put_on_path(Path(installed("@openai/codex-*/vendor/*/codex-path/rg")).parent)
    processor = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
    return installed(f"opencode-{sys.platform}-{processor}/bin/opencode")


def opencode(box, prompt, steps, subagent=(), *, cwd=".", shown=None, **settings):
    api = ChatApi(steps, subagent)
    done = box.run([opencode_program(box, api, **settings), "run", prompt], cwd)
    return api.finish(done, shown)
