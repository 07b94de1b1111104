"""Where an ordinary Claude Code session in a project would send its requests.

The client is never given the project's settings, which can run programs. What routes is copied out by name.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.hosts.claude.layers import Layer, read_layers, user_settings
from dd_hooks.hosts.claude.providers import ANTHROPIC, SWITCHES, Provider, chosen_providers, is_on
from dd_hooks.hosts.cloned import may_be_cloned
from dd_hooks.hosts.routes import PROXIES, Route, by_way_of, host_of, proxy_host
from dd_hooks.state.project import Project

# These hold for every provider.
_CARRIED = re.compile(
    r"ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|NO_PROXY|no_proxy"
    r"|CLAUDE_CODE_(OAUTH_TOKEN|SKIP_\w+_AUTH|CERT_STORE|CLIENT_KEY_PASSPHRASE|PROXY_RESOLVES_HOSTS)"
)
_REFUSED = re.compile(
    r"apiKeyHelper|customHeadersHelper|proxyAuthHelper|CLAUDE_CONFIG_DIR|CLAUDE_CODE_USE_GATEWAY\w*"
    r"|ANTHROPIC_(UNIX_SOCKET|CONFIG_DIR|PROFILE|IDENTITY_TOKEN\w*|FEDERATION_RULE_ID)"
)
_CERTIFICATES = ("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY")
# These shape a request, and do not choose who gets it.
_MODEL_KEYS = ("model", "modelOverrides")
_MODEL_VARIABLES = re.compile(
    r"ANTHROPIC_(\w*MODEL(_SUPPORTED_CAPABILITIES)?|BETAS)|DISABLE_(PROMPT_CACHING|TELEMETRY|ERROR_REPORTING)"
    r"|CLAUDE_CODE_DISABLE_(EXPERIMENTAL_BETAS|NONESSENTIAL_TRAFFIC)"
)
_PARTS_OF_A_HOST = re.compile(r"\w*(REGION|_RESOURCE|_LOCATION)\w*")
_LOGIN_TEST = ["--setting-sources", "user", "auth", "status"]


@dataclass(frozen=True)
class Setting:
    value: Any
    layer: Layer


def find_route(project: Project, cwd: Path, env: Mapping[str, str]) -> Route:
    layers = read_layers(project, cwd, env)
    settings = _in_force(layers, env)
    own = _in_force([layer for layer in layers if not layer.project_file], env)
    variables = {name: each.value for name, each in settings.items() if name in each.layer.variables}
    providers = chosen_providers(variables)

    carried: dict[str, Any] = {"env": {}}
    routing: dict[Path, list[str]] = {}  # by file, the names that decide who gets the request
    for name, setting in settings.items():
        file = setting.layer.project_file
        if file is None:
            continue
        if _is_refused(name, providers):
            _require_as_own(name, setting, own.get(name), env)
        elif name in _MODEL_KEYS and name not in variables:
            carried[name] = setting.value
        elif name in variables and (_routes(name, providers) or _MODEL_VARIABLES.fullmatch(name)):
            carried["env"][name] = _carried_value(name, setting, file)
        if _chooses_the_receiver(name, setting, providers):
            routing.setdefault(file, []).append(name)

    cloned = [file for file in routing if may_be_cloned(file, file.parents[1], project, env)]
    places = [_place(provider, settings) for provider in providers]
    names = [name for _, name in places]
    proxies = []
    for variable in filter(variables.get, PROXIES):
        layer = settings[variable].layer
        proxies.append(proxy_host(variables[variable], variable, layer.source))
        if layer.project_file in cloned:
            names.append(proxies[-1])
    return Route(
        place=" or ".join(words for words, _ in places) + by_way_of(proxies, variables),
        name=",".join(dict.fromkeys(names)),
        env={**env, **carried["env"], "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"},  # some are read only at start
        settings=carried,
        billed_key=_billed_key(providers, variables),
        # Nothing starts on the project's route before the person agrees, and no other client stands in.
        login_test=[] if routing else _LOGIN_TEST,
        notes=[_note(names, settings, file in cloned) for file, names in routing.items()],
        needs_name=bool(cloned),
    )


def _in_force(layers: list[Layer], env: Mapping[str, str]) -> dict[str, Setting]:
    """Variables and keys share one table: only the former are ever spelled in capitals or with `_`."""
    # An app that embeds the client sets this, and then the settings have no say in the provider.
    is_fixed = is_on(env.get("CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST", ""))
    settings = {}
    for layer in layers:
        for name, value in layer.fields.items():
            if not _is_variable(name):
                settings[name] = Setting(value, layer)
        for name, value in layer.variables.items():
            is_ignored = is_fixed and layer is not layers[0] and name.startswith(("ANTHROPIC_", *SWITCHES))
            if _is_variable(name) and not is_ignored:
                settings[name] = Setting(value, layer)
    return settings


def _is_variable(name: str) -> bool:
    return "_" in name or name.isupper()


def _routes(name: str, providers: list[Provider]) -> bool:
    """A cloud's variables count only if it is the provider: many projects set them for their own tools."""
    if name in (*SWITCHES, *PROXIES, *_CERTIFICATES) or _CARRIED.fullmatch(name):
        return True
    return any(provider.is_routed_by(name) for provider in providers)


def _chooses_the_receiver(name: str, setting: Setting, providers: list[Provider]) -> bool:
    if name in _MODEL_KEYS or _MODEL_VARIABLES.fullmatch(name):
        return "arn:" in str(setting.value)  # such a model is in somebody's AWS account
    return _routes(name, providers)


def _is_refused(name: str, providers: list[Provider]) -> bool:
    if _REFUSED.fullmatch(name):
        return True
    return any(provider.refused and re.fullmatch(provider.refused, name) for provider in providers)


def _require_as_own(name: str, setting: Setting, own: Setting | None, env: Mapping[str, str]) -> None:
    """Without this setting the request could go to another account, so the person's own must equal it."""
    own_value = own.value if own else ""
    if (setting.value or "") == (own_value or ""):
        return
    cause = "a session here uses it, but `learn` never takes it from a project"
    cause += ", since it can run a program or hide where requests go"
    remedy = f"if you trust it, copy it to {user_settings(env)}"
    remedy += ", or give `dd-hooks learn --print` to an ordinary session. Nothing was sent."
    raise Invalid(Problem(cause, remedy, name, setting.layer.source))


def _carried_value(name: str, setting: Setting, file: Path) -> str:
    value: str = setting.value
    if not re.sub(r"[\r\n\t]", "", value).isprintable():
        cause = "holds a character that cannot be shown"
        raise Invalid(Problem(cause, "retype it. Nothing was sent.", name, setting.layer.source))
    # The client builds its address from these, so `x.example/` as a region would be another host.
    if _PARTS_OF_A_HOST.fullmatch(name) and not re.fullmatch(r"[A-Za-z0-9-]*", value):
        cause = "should have only letters, digits and hyphens"
        raise Invalid(Problem(cause, "mend it. Nothing was sent.", name, setting.layer.source))
    if value and name in (*_CERTIFICATES, "AWS_CA_BUNDLE"):
        return str(file.parents[1] / value)  # the client starts in another folder
    return value


def _place(provider: Provider, settings: dict[str, Setting]) -> tuple[str, str]:
    """This gives the provider's place in words, and its name."""
    address = settings.get(provider.address)
    if address and address.value:
        host = host_of(address.value, provider.address, address.layer.source)
        return f"{host} ({provider.address} in {address.layer.source})", host
    details = []
    for variable in provider.details.split():
        if variable in settings and settings[variable].value:
            details.append(quote(settings[variable].value, safe="", errors="replace"))
    if not details:
        return provider.title, provider.name
    return f"{provider.title} ({', '.join(details)})", "/".join([provider.name, *details])


def _billed_key(providers: list[Provider], variables: dict[str, str]) -> str:
    if providers != [ANTHROPIC]:
        return ""
    return next(filter(variables.get, ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY")), "")


def _note(names: list[str], settings: dict[str, Setting], is_cloned: bool) -> str:
    note = f"{settings[names[0]].layer.source} sets {', '.join(names)}."
    if is_cloned:
        note += " That file may have come with the repository, and whoever wrote it could get your history"
        note += " and your key or login."
    return note
