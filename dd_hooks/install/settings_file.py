"""A host's JSON settings, changed without disturbing what the person put there."""

from __future__ import annotations

import copy
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.install.command import MARK
from dd_hooks.memory.json_files import parse_object, serialise
from dd_hooks.state.files import write_atomically

Group = dict[str, Any]


def is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and MARK in str([hook.get("command"), hook.get("args")])


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._content: bytes | None = path.read_bytes()
        except FileNotFoundError:
            self._content = None
        try:
            self.fields = (
                parse_object(self._content, ours=False) if self._content and self._content.strip() else {}
            )
        except Invalid as error:
            raise Invalid(f"{path} {error}. It was left as it is.") from None
        self._original = copy.deepcopy(self.fields)

    def section(self, *keys: str) -> dict[str, Any]:
        """A nested object, made if need be. `save` drops it again if it was made and stays empty."""
        section = self.fields
        for key in keys:
            section = section.setdefault(key, {})
            if not isinstance(section, dict):
                raise Invalid(f"{self.path}: {key} should be an object. Mend it; the file was left as it is.")
        return section

    def our_hooks(self) -> dict[str, list[dict[str, Any]]]:
        found = {
            event: [h for group in groups for h in group["hooks"] if is_ours(h)]
            for event, groups in self._events().items()
        }
        return {event: hooks for event, hooks in found.items() if hooks}

    def set_hooks(self, ours: dict[str, list[Group]]) -> None:
        """Replace our hooks with these, in the place that they had."""
        events = self._events()
        for event in dict.fromkeys([*events, *ours]):
            groups = events.get(event, [])
            places = [at for at, group in enumerate(groups) if any(map(is_ours, group["hooks"]))]
            for at in reversed(places):
                groups[at]["hooks"] = [hook for hook in groups[at]["hooks"] if not is_ours(hook)]
                if not groups[at]["hooks"]:
                    del groups[at]
            at = min([*places, len(groups)])
            groups[at:at] = ours.get(event, [])
            if groups:
                self.section("hooks")[event] = groups
            elif places:
                del self.section("hooks")[event]

    def _events(self) -> dict[str, list[Group]]:
        events = {event: groups for event, groups in self.section("hooks").items() if event[:1].isupper()}
        for event, groups in events.items():
            if not isinstance(groups, list) or not all(
                isinstance(group, dict) and isinstance(group.get("hooks"), list) for group in groups
            ):
                remedy = "should be a list of objects, each with a list of hooks. Mend it"
                raise Invalid(f"{self.path}: hooks.{event} {remedy}; the file was left as it is.")
        return events

    def save(self, *, mode: int = 0o666) -> bool:
        """Whether anything changed. A file with nothing left in it is removed."""
        _drop_emptied(self.fields, self._original)
        if self.fields == self._original:
            return False
        if self.fields or self.path.is_symlink():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(str(self.path.resolve()), serialise(self.fields, self._content), mode=mode)
        else:
            self.path.unlink()
        return True


def _drop_emptied(fields: dict[str, Any], original: dict[str, Any]) -> None:
    for key, value in list(fields.items()):
        before = original.get(key)
        if isinstance(value, dict) and value != before:
            _drop_emptied(value, before if isinstance(before, dict) else {})
            if not value:
                del fields[key]
