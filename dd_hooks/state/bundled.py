"""Files that ship beside the code: inside the package in a wheel, next to it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def bundled(name: str) -> Path:
    in_wheel = PACKAGE / "bundled" / name
    return in_wheel if in_wheel.exists() else PACKAGE.parent / name
