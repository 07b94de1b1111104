"""Importing by name, without the cost of importing `importlib`."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def imported(name: str) -> Any:
    __import__(name)
    return sys.modules[name]
