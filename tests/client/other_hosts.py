"""Driving the real Codex and Gemini CLI for one turn. Each gives everything that the model was last sent."""

import html
import json
import uuid

from tests.client.claude import installed
from tests.client.mock_api import MockApi, all_text, event_stream


class ScriptedApi(MockApi):
    def __init__(self, steps):
        super().__init__()
        self.script = list(steps)

    def next_step(self, request):
        self.requests.append(request)
        return self.script.pop(0) if self.script else None

    def finish(self, done, part):
        self.close()
        assert done.returncode == 0 and not self.script, done.stdout[-2000:] + done.stderr[-2000:]
        return html.unescape(all_text(self.requests[-1][part]))  # both clients escape some hook text


class ResponsesApi(ScriptedApi):
    def respond(self, _path, request):
        done = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        step = self.next_step(request)
        item = {**step, "call_id": uuid.uuid4().hex} if step else done
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        return event_stream(
            [
                {"type": "response.created", "response": {"id": "r"}},
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {"id": "r", "usage": usage}},
            ]
        )


def codex(box, prompt, steps):
    api = ResponsesApi(steps)
    box.write(
        box.home / ".codex/config.toml",
        f"""model = "gpt-5.5"
        model_provider = "mock"
        check_for_update_on_startup = false
        analytics.enabled = false
        features.plugins = false
        features.apps = false
        model_providers.mock = {{ name = "mock", base_url = "{api.url}/v1", wire_api = "responses" }}
        projects."{box.root}".trust_level = "trusted"
        """,
    )
    # The hooks are this test's own, in a scratch home; the flag stands in for the person's review in /hooks.
    options = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
    options += ["-c", "mcp_servers.dd-hooks.required=true"]  # or Codex would not wait for the server
    return api.finish(
        box.run([installed("@openai/codex-*/vendor/*/bin/codex"), "exec", *options, prompt]), "input"
    )


class GeminiApi(ScriptedApi):
    def respond(self, path, request):
        streams = "streamGenerateContent" in path
        step = self.next_step(request) if streams else None
        content = {
            "role": "model",
            "parts": [{"functionCall": step} if step else {"text": "Done." if streams else "{}"}],
        }
        answer = {"candidates": [{"content": content, "finishReason": "STOP"}], "totalTokens": 1}
        return event_stream([answer]) if streams else ("application/json", json.dumps(answer).encode())


def gemini(box, prompt, steps):
    api = GeminiApi(steps)
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    box.write(box.home / ".gemini/settings.json", json.dumps(settings))
    box.write(box.home / ".gemini/trustedFolders.json", json.dumps({str(box.root): "TRUST_FOLDER"}))
    argv = [
        "node",
        installed("@google/gemini-cli/bundle/gemini.js"),
        "--yolo",
        "-m",
        "gemini-2.5-pro",
        "-p",
        prompt,
    ]
    done = box.run(argv, GEMINI_API_KEY="dummy", GOOGLE_GEMINI_BASE_URL=api.url)
    return api.finish(done, "contents")


class ChatApi(ScriptedApi):
    def respond(self, _path, request):
        step = self.next_step(request) if request.get("tools") else None
        delta = {"role": "assistant", "content": "Done."}
        if step:
            function = {"name": step["name"], "arguments": json.dumps(step["input"])}
            call = {"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": function}
            delta = {"role": "assistant", "tool_calls": [call]}
        choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if step else "stop"}
        content_type, body = event_stream([{"id": "c", "model": "mock", "choices": [choice]}])
        return content_type, body + b"data: [DONE]\n\n"


def copilot(box, prompt, steps, cache):
    """The program unpacks itself into `cache`, so tests share one."""
    api = ChatApi(steps)
    box.write(box.home / ".copilot/config.json", json.dumps({"trustedFolders": [str(box.root)]}))
    done = box.run(
        [installed("@github/copilot-*/copilot"), "-p", prompt, "--allow-all-tools", "--no-auto-update"],
        COPILOT_OFFLINE="true",
        COPILOT_MODEL="gpt-4.1",
        COPILOT_PROVIDER_BASE_URL=f"{api.url}/v1",
        XDG_CACHE_HOME=str(cache),
    )
    return api.finish(done, "messages")
