"""`codex exec`, confined to our server."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts.headless import SERVER, ClientProgress, Job
from dd_hooks.hosts.payload import part

TITLE, COUNTS_DOLLARS = "Codex", False
LOG_IN = "run `codex login`"
_FEATURES = """shell_tool hooks apps plugins multi_agent
view_image image_generation goals memories sleep_tool tool_suggest"""
# Leaving the user's config out keeps its hooks and servers away, so these are carried over from it.

_OF_THE_MODEL = """model model_provider model_reasoning_effort openai_base_url chatgpt_base_url
cli_auth_credentials_store"""
_CALLS = ("mcp_tool_call", "command_execution", "file_change", "web_search")


def _config(env: Mapping[str, str]) -> dict[str, Any]:
    path = Path(env.get("CODEX_HOME") or Path(env.get("HOME", "~"), ".codex"), "config.toml").expanduser()
    try:
        config = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise Invalid(f"{path} is not valid TOML: {error}") from None
    return config | dict(part(part(config, "profiles"), str(config.get("profile"))))


def _own_provider(config: dict[str, Any]) -> Mapping[str, Any]:
    return part(part(config, "model_providers"), str(config.get("model_provider")))


def _without_secrets(provider: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """Other users can see a command line. So this gives the settings, and the variables that they name."""
    public, variables = dict(provider), {}
    if (token := public.pop("experimental_bearer_token", None)) and "env_key" not in public:
        public["env_key"] = "DD_LEARN_TOKEN"
        variables["DD_LEARN_TOKEN"] = str(token)
    for number, (header, value) in enumerate(public.pop("http_headers", {}).items()):
        public["env_http_headers"] = {
            header: f"DD_LEARN_HEADER_{number}",
            **public.get("env_http_headers", {}),
        }
        variables[f"DD_LEARN_HEADER_{number}"] = str(value)
    return public, variables


def provider(env: Mapping[str, str]) -> str:
    name = _config(env).get("model_provider", "openai")
    return "OpenAI" if name == "openai" else f"its provider {name}"


def billed_key(env: Mapping[str, str]) -> str:
    variable = str(_own_provider(_config(env)).get("env_key") or "CODEX_API_KEY")
    return variable if env.get(variable) else ""


def login_test(env: Mapping[str, str]) -> list[str]:
    config = _config(env)
    is_openai = config.get("model_provider", "openai") == "openai" or _own_provider(config).get(
        "requires_openai_auth"
    )
    return ["login", "status"] if is_openai and not billed_key(env) else []


def arguments(job: Job, env: Mapping[str, str]) -> list[str]:
    config = _config(env)
    settings = {key: config[key] for key in _OF_THE_MODEL.split() if key in config}
    if own := _own_provider(config):
        settings["model_providers"] = {config["model_provider"]: _without_secrets(own)[0]}
    if "analytics" in config:
        settings["analytics"] = config["analytics"]
    settings |= {f"features.{name}": False for name in _FEATURES.split()}
    settings |= {"agents.enabled": False, "web_search": "disabled", "approval_policy": "never"}
    settings |= {"project_doc_max_bytes": 0} | ({"model": job.model} if job.model else {})
    settings[f"mcp_servers.{SERVER}"] = {
        "command": job.server[0],
        "args": job.server[1:],
        "env_vars": job.variables,
        "required": True,
        "default_tools_approval_mode": "approve",
        "startup_timeout_sec": 60,
        "tool_timeout_sec": 600,
    }
    return [
        *("exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules"),
        *("--skip-git-repo-check", "--sandbox", "read-only"),
        *(word for key, value in settings.items() for word in ("-c", f"{key}={_inline(value)}")),
        "-",
    ]


def _inline(value: object) -> str:
    holder = tomlkit.array()
    holder.append(value)
    return holder.as_string()[1:-1]


def environment(env: Mapping[str, str]) -> dict[str, str]:
    return {**env, **_without_secrets(_own_provider(_config(env)))[1]}


def note(event: dict[str, Any], progress: ClientProgress) -> None:
    item = part(event, "item")
    if event.get("type") == "item.completed" and item.get("type") in _CALLS:
        progress.calls.append(str(item.get("tool") or item["type"]))
    elif event.get("type") == "item.completed" and item.get("type") == "agent_message":
        progress.reply = str(item.get("text") or "")
    elif event.get("type") == "turn.completed":
        usage = event.get("usage") or {}
        progress.tokens = usage.get("input_tokens", 0) + usage.get("output_tokens", 0)
        progress.is_finished = True
    elif event.get("type") == "turn.failed":
        progress.failure = f"{TITLE} failed: {part(event, 'error').get('message')}"
