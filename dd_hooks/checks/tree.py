"""The files that checks look at. A simulation puts its own in their place."""

from __future__ import annotations

import os

from dd_hooks.engine.native import digest
from dd_hooks.engine.text import decode
from dd_hooks.state.files import Unreadable, read_inside, read_text_inside

ABSENT, NOT_TEXT = "", "?"


def fingerprint(text: str | None, *, exists: bool) -> str:
    if text is None:
        return NOT_TEXT if exists else ABSENT
    return digest(text)


class WorkingTree:
    is_real = True  # so git can be asked about it

    def exists(self, root: str, path: str) -> bool:
        return os.path.lexists(os.path.join(root, path))

    def text(self, root: str, path: str) -> str | None:
        """None for a missing or binary file. Raises Unreadable."""
        return decode(read_inside(root, path))

    def fingerprint(self, root: str, path: str) -> str:
        try:
            return fingerprint(read_text_inside(root, path), exists=self.exists(root, path))
        except Unreadable:
            return NOT_TEXT
