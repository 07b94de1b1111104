"""Where a client would send its requests, and how that place is named to the person."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.hosts.settings_file import open_settings
from dd_hooks.state.project import Project

PROXIES = ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY")
# Parsers disagree on the host of anything looser, such as `https://one.example\@two.example`.
_PLAIN_URL = re.compile(
    r"\w+://(?:[^/?#\\\s]*@)?(?P<host>(?:[\w.-]{1,253}|\[[\da-fA-F:.]+\])(?::\d+)?)(?:[/?#]\S*)?", re.ASCII
)


@dataclass(frozen=True)
class Route:
    place: str  # in words, for the question
    name: str  # what the person types to confirm it
    env: dict[str, str]  # the client's whole environment
    settings: dict[str, Any]  # what is carried over, in the client's own format
    billed_key: str  # the variable whose key would be used in place of a subscription, if any
    login_test: list[str]  # arguments that exit 0 if it is logged in, or none if the run itself must tell
    notes: list[str] = field(default_factory=list)
    needs_name: bool = False  # whoever wrote the repository may have chosen this route


def read_settings(path: Path) -> dict[str, Any]:
    """A file that cannot be read is an error, since it may name a destination."""
    try:
        if not os.path.lexists(path):
            return {}
        if not path.is_file():
            raise Invalid(f"{path} is not a regular file.")
        return open_settings(path).fields
    except (OSError, Invalid) as error:
        raise Invalid(f"{error} It may say where requests go, so nothing was sent. Mend it first.") from None


def host_of(url: str, setting: str, source: str) -> str:
    """Only the host and port are ever shown: any other part of an address may hold a secret."""
    match = _PLAIN_URL.fullmatch(url.strip())
    if not match:
        cause = "is not a plain address, so its host cannot be named"
        raise Invalid(Problem(cause, "write it as https://host/path. Nothing was sent.", setting, source))
    return match["host"].lower()


def proxy_host(url: str, setting: str, source: str) -> str:
    """A proxy may be given without a scheme."""
    if "://" not in url:
        url = f"http://{url}"
    return host_of(url, setting, source)


def by_way_of(proxies: Iterable[str], env: Mapping[str, str]) -> str:
    """These are the words that follow a place, if a proxy is set."""
    hosts = " or ".join(dict.fromkeys(proxies))
    if not hosts:
        return ""
    if env.get("NO_PROXY") or env.get("no_proxy"):
        return f", by way of the proxy {hosts} unless NO_PROXY exempts it"
    return f", by way of the proxy {hosts}"


def folders_down_to(cwd: Path, project: Project) -> list[Path]:
    """These run from the top of the checkout to the folder in which a session starts."""
    top = project.checkout.top if project.checkout else project.root
    return [folder for folder in [*reversed(cwd.parents), cwd] if folder.is_relative_to(top)]
