"""Where the clients keep a person's own files."""

import sys
from collections.abc import Mapping
from pathlib import Path


def users_home(env: Mapping[str, str]) -> Path:
    """As the clients find it. On Windows they pass over HOME."""
    return Path(env.get("USERPROFILE" if sys.platform == "win32" else "HOME") or Path.home())


def hosts_folder(env: Mapping[str, str], variable: str, default: str = "") -> Path:
    return Path(env.get(variable) or users_home(env) / default)
