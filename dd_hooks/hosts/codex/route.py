"""Where an ordinary Codex session in a project would send its requests.

Codex lets no project choose a provider or an address, trusted or not. A trusted one may choose the model.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.hosts.homes import hosts_folder
from dd_hooks.hosts.payload import part
from dd_hooks.hosts.routes import (
    PROXIES,
    Route,
    by_way_of,
    folders_down_to,
    host_of,
    proxy_host,
    read_settings,
)
from dd_hooks.state.project import Project

SYSTEM_FOLDER = "/etc/codex"
_OF_THE_MODEL = ("model", "model_reasoning_effort")
_OF_THE_PLACE = ("model_provider", "openai_base_url", "chatgpt_base_url")
_OF_THE_ACCOUNT = (
    "cli_auth_credentials_store",
    "forced_login_method",
    "forced_chatgpt_workspace_id",
    "analytics",
)
_SECRET_NAME = r"[\w-]*(key|token|secret|password|sig|signature|code)"
_SECRET_IN_URL = re.compile(rf"://[^/?#]*@|[?&]{_SECRET_NAME}=", re.IGNORECASE)


def find_route(project: Project, cwd: Path, env: Mapping[str, str]) -> Route:
    """Leaving the user's config out keeps its hooks and servers away, so what routes is carried over."""
    user_file = hosts_folder(env, "CODEX_HOME", ".codex").expanduser() / "config.toml"
    user = read_settings(user_file)
    user = _merged(user, part(part(user, "profiles"), str(user.get("profile"))))
    config = _with_the_systems(user, user_file)
    name = str(config.get("model_provider", "openai"))
    provider = part(part(config, "model_providers"), name)

    settings = {key: user[key] for key in (*_OF_THE_MODEL, *_OF_THE_PLACE, *_OF_THE_ACCOUNT) if key in user}
    if "respect_system_proxy" in part(user, "features"):
        settings["features.respect_system_proxy"] = user["features"]["respect_system_proxy"]
    own_provider, variables = _without_secrets(part(part(user, "model_providers"), name))
    if own_provider:
        settings["model_providers"] = {name: own_provider}
    _refuse_secrets_in_addresses(settings | own_provider, user_file)

    notes = []
    for file in _trusted_files(project, cwd, config):
        if file == user_file:  # the home folder can be a project too
            continue
        fields = read_settings(file)
        settings |= {key: fields[key] for key in _OF_THE_MODEL if key in fields}
        ignored = [key for key in (*_OF_THE_PLACE, "model_providers", "profile") if key in fields]
        if ignored:
            notes.append(f"{file} sets {', '.join(ignored)}, which Codex never takes from a project.")

    place, place_name = _place(name, config, env)
    proxies = [proxy_host(env[each], each, "the environment") for each in filter(env.get, PROXIES)]
    key_variable = str(provider.get("env_key") or "CODEX_API_KEY")
    has_key = bool(env.get(key_variable))
    needs_login = not has_key and (name == "openai" or provider.get("requires_openai_auth"))
    return Route(
        place=place + by_way_of(proxies, env),
        name=place_name,
        env={**env, **variables},
        settings=settings,
        billed_key=key_variable if has_key else "",
        login_test=["login", "status"] if needs_login else [],
        notes=notes,
    )


def _with_the_systems(user: dict[str, Any], user_file: Path) -> dict[str, Any]:
    """The client reads these files itself. They matter here only to name the place."""
    system = Path(SYSTEM_FOLDER, "config.toml")
    managed = Path(SYSTEM_FOLDER, "managed_config.toml")
    if os.name == "nt":
        system = Path(os.environ.get("PROGRAMDATA", r"C:\ProgramData"), "OpenAI/Codex/config.toml")
        managed = user_file.with_name("managed_config.toml")
    return _merged(_merged(read_settings(system), user), read_settings(managed))


def _merged(lower: Mapping[str, Any], higher: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(lower)
    for key, value in higher.items():
        if isinstance(value, dict):
            merged[key] = _merged(part(lower, key), value)
        else:
            merged[key] = value
    return merged


def _trusted_files(project: Project, cwd: Path, config: Mapping[str, Any]) -> list[Path]:
    """A folder's trust is its own, or else its checkout's, or else the main checkout's."""
    top = Path(project.checkout.top if project.checkout else project.root)
    main_top = project.checkout.main_top if project.checkout else project.root
    files = []
    for folder in folders_down_to(cwd, project):
        entries = [part(part(config, "projects"), str(each)) for each in (folder, top, main_top)]
        levels = [entry["trust_level"] for entry in entries if "trust_level" in entry]
        if levels[:1] == ["trusted"]:
            files.append(folder / ".codex/config.toml")
    return files


def _place(name: str, config: Mapping[str, Any], env: Mapping[str, str]) -> tuple[str, str]:
    """This gives the provider's place in words, and its name."""
    setting = f"model_providers.{name}.base_url"
    address = part(part(config, "model_providers"), name).get("base_url")
    if name == "openai":
        setting = "openai_base_url"
        address = config.get(setting)
    elif name in ("ollama", "lmstudio"):
        setting = "CODEX_OSS_BASE_URL"
        address = env.get(setting)
    if address:
        host = host_of(str(address), setting, "Codex's config")
        return f"{host} (Codex's {setting})", host
    if name == "openai":
        return "OpenAI", name
    return f"its provider {name}", name


def _without_secrets(provider: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """Other users can see a command line. So this gives the settings, and the variables that they name."""
    public = dict(provider)
    variables = {}
    token = public.pop("experimental_bearer_token", None)
    if token and "env_key" not in public:
        public["env_key"] = "DD_LEARN_TOKEN"
        variables["DD_LEARN_TOKEN"] = str(token)
    public.pop("http_headers", None)
    for number, (header, value) in enumerate(part(provider, "http_headers").items()):
        variable = f"DD_LEARN_HEADER_{number}"
        public["env_http_headers"] = {header: variable, **part(public, "env_http_headers")}
        variables[variable] = str(value)
    return public, variables


def _refuse_secrets_in_addresses(settings: Mapping[str, Any], file: Path) -> None:
    """Codex has no way to take an address or its parameters from the environment."""
    addresses = {key: str(value) for key, value in settings.items() if key.endswith("base_url")}
    addresses["query_params"] = "".join(f"&{name}=" for name in part(settings, "query_params"))
    for key, address in addresses.items():
        if _SECRET_IN_URL.search(address):
            cause = "holds a secret, which other users could read on Codex's command line"
            remedy = "move it to the provider's env_key or http_headers"
            remedy += ", or give `dd-hooks learn --print` to an ordinary session. Nothing was sent."
            raise Invalid(Problem(cause, remedy, key, str(file)))
