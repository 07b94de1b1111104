"""A host's settings, changed without disturbing what the person put there."""

import copy
import tomllib
from collections.abc import MutableMapping
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts import commented_json
from dd_hooks.hosts.command import is_our_hook
from dd_hooks.state.files import write_atomically
from dd_hooks.state.json_files import parse_object, serialise

Group = dict[str, Any]


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._content: bytes | None = path.read_bytes()
        except FileNotFoundError:
            self._content = None
        try:
            self.fields = self._parse(self._content) if self._content and self._content.strip() else {}
        except Invalid as error:
            raise Invalid(f"{path} {error}. It was left as it is.") from None
        self._original = copy.deepcopy(self.fields)

    def _parse(self, content: bytes) -> dict[str, Any]:
        return parse_object(content, ours=False)

    def _serialise(self) -> bytes:
        return serialise(self.fields, self._content)

    def _has_comments(self) -> bool:
        return False

    @property
    def is_outdated(self) -> bool:
        """Whether something of ours in it, beside the hooks' entries, differs from this release's."""
        return False

    def section(self, *keys: str) -> dict[str, Any]:
        """A nested object, made if need be. `save` drops it again if it was made and stays empty."""
        section = self.fields
        for key in keys:
            section = section.setdefault(key, {})
            if not isinstance(section, dict):
                raise Invalid(f"{self.path}: {key} should be an object. Mend it; the file was left as it is.")
        return section

    def our_groups(self) -> dict[str, list[Group]]:
        """By event, the groups that have a hook of ours, less anybody else's."""
        found: dict[str, list[Group]] = {}
        for event, groups in self._events().items():
            for group in groups:
                if ours := list(filter(is_our_hook, group["hooks"])):
                    found.setdefault(event, []).append({**group, "hooks": ours})
        return found

    def our_hooks(self) -> dict[str, list[dict[str, Any]]]:
        return {
            event: [hook for group in groups for hook in group["hooks"]]
            for event, groups in self.our_groups().items()
        }

    @property
    def is_resident(self) -> bool:
        return any(hook.get("type") == "mcp_tool" for hook in self.our_hooks().get("Stop", ()))

    def set_hooks(self, ours: dict[str, list[Group]]) -> None:
        """Replace our hooks with these, in the place that they had."""
        events = self._events()
        for event in dict.fromkeys([*events, *ours]):
            groups = events.get(event, [])
            places = [at for at, group in enumerate(groups) if any(map(is_our_hook, group["hooks"]))]
            for at in reversed(places):
                groups[at]["hooks"] = [hook for hook in groups[at]["hooks"] if not is_our_hook(hook)]
                if not groups[at]["hooks"]:
                    del groups[at]
            at = min([*places, len(groups)])
            groups[at:at] = ours.get(event, [])
            if groups:
                self.section("hooks")[event] = groups
            elif places:
                del self.section("hooks")[event]

    def set_allowed(self, tool: str, *, is_allowed: bool) -> None:
        """Let Claude Code run a tool unasked, or no longer. An empty name changes nothing."""
        if not tool:
            return
        permissions = self.section("permissions")
        allowed = permissions.get("allow", [])
        if not isinstance(allowed, list):
            raise Invalid(
                f"{self.path}: permissions.allow should be a list. Mend it; the file was left as it is."
            )
        if is_allowed and tool not in allowed:
            permissions["allow"] = [*allowed, tool]
        elif not is_allowed and tool in allowed:
            permissions["allow"] = [each for each in allowed if each != tool]
            if not permissions["allow"]:
                del permissions["allow"]

    def _events(self) -> dict[str, list[Group]]:
        events = {event: groups for event, groups in self.section("hooks").items() if event[:1].isupper()}
        for event, groups in events.items():
            if not isinstance(groups, list) or not all(
                isinstance(group, dict) and isinstance(group.get("hooks"), list) for group in groups
            ):
                remedy = "should be a list of objects, each with a list of hooks. Mend it"
                raise Invalid(f"{self.path}: hooks.{event} {remedy}; the file was left as it is.")
        return events

    def save(self, *, private: bool = False) -> bool:
        """Whether anything changed. A file with nothing left in it is removed, and so is its empty folder."""
        _drop_emptied(self.fields, self._original)
        if self.fields == self._original:
            return False
        if self.fields or self.path.is_symlink() or self._has_comments():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(str(self.path.resolve()), self._serialise(), mode=0o600 if private else 0o666)
        else:
            self.path.unlink()
            if self.path.parent.name.startswith(".") and not any(self.path.parent.iterdir()):
                self.path.parent.rmdir()
        return True


class _TomlFile(SettingsFile):
    """Changes are copied into the original document, which keeps its comments and layout."""

    def _parse(self, content: bytes) -> dict[str, Any]:
        try:
            return tomllib.loads(content.decode("utf-8-sig"))
        except ValueError as error:
            raise Invalid(f"is not valid TOML: {error}") from None

    def _serialise(self) -> bytes:
        import tomlkit

        original = (self._content or b"").decode("utf-8-sig")
        document = tomlkit.parse(original)
        _copy_changes(self.fields, self._original, document)
        text = _with_comments_of(original, tomlkit.dumps(document))
        if tomllib.loads(text) != self.fields:  # a table that is added among dotted keys takes in the rest
            remedy = "Put each server under a [heading] of its own"
            raise Invalid(f"{self.path} cannot be changed safely. {remedy}; the file was left as it is.")
        line_end = "\r\n" if "\r\n" in original else "\n"
        return (text.rstrip() + line_end).encode()

    def _has_comments(self) -> bool:
        return b"#" in (self._content or b"")


class CommentedFile(SettingsFile):
    """JSON that may have comments."""

    def _parse(self, content: bytes) -> dict[str, Any]:
        return parse_object(commented_json.blanked(content), ours=False)

    def _serialise(self) -> bytes:
        if self._content and self._has_comments():
            return commented_json.rewritten(self._content, self.fields)
        return super()._serialise()

    def _has_comments(self) -> bool:
        return bool(self._content and commented_json.blanked(self._content) != self._content)


def open_settings(path: Path, *, comments: bool = False) -> SettingsFile:
    if path.suffix == ".toml":
        return _TomlFile(path)
    return CommentedFile(path) if comments else SettingsFile(path)


def _copy_changes(new: dict[str, Any], old: dict[str, Any], document: MutableMapping[str, Any]) -> None:
    for key in old.keys() - new.keys():
        del document[key]
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _copy_changes(value, old[key], document[key])
        elif value != old.get(key):
            document[key] = value


def _with_comments_of(original: str, changed: str) -> str:
    """A table that is removed takes the comments below it along, though they are about what follows."""
    old, new = original.splitlines(keepends=True), changed.splitlines(keepends=True)
    lines = []
    for change, old_start, old_end, start, end in SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        if change == "delete":
            lines += [line for line in old[old_start:old_end] if line.lstrip().startswith("#")]
        lines += new[start:end]
    return "".join(lines)


def _drop_emptied(fields: dict[str, Any], original: dict[str, Any]) -> None:
    for key, value in list(fields.items()):
        before = original.get(key)
        if isinstance(value, dict) and value != before:
            _drop_emptied(value, before if isinstance(before, dict) else {})
            if not value:
                del fields[key]
