"""Our OpenCode plugin as a settings file: a copy of `hooks/opencode.js`, with its registration filled in."""

import json
from typing import Any

from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts.settings_file import Group, SettingsFile
from dd_hooks.state.bundled import bundled

# A formatter leaves the inside of a template string alone, so the JSON stays JSON.
_OPENING, _CLOSING = "String.raw`", "`"
_NOT_OURS = "is not a plugin as `dd-hooks init` writes it. Rename or delete it, and run `init` again"


class PluginFile(SettingsFile):
    """Its fields are the one `hook` for every event, the `matchers`, the `servers`, and the `code`."""

    def _parse(self, content: bytes) -> dict[str, Any]:
        try:
            code, registration = _split(content.decode("utf-8-sig").replace("\r\n", "\n"))
            fields = json.loads(registration)
        except (ValueError, RecursionError):
            raise Invalid(_NOT_OURS) from None
        if not _is_registration(fields):
            raise Invalid(_NOT_OURS)
        return {**fields, "code": code}

    def _serialise(self) -> bytes:
        fields = {key: self.fields.get(key, {}) for key in ("hook", "matchers", "servers")}
        registration = json.dumps(fields, indent=2).replace("`", "\\u0060").replace("$", "\\u0024")
        # A link, which is never deleted, is left leading to an empty file.
        return str(self.fields.get("code", "")).replace(_OPENING, _OPENING + registration, 1).encode()

    def our_groups(self) -> dict[str, list[Group]]:
        return {
            event: [{"matcher": matcher, "hooks": [self.fields["hook"]]} for matcher in matchers]
            for event, matchers in self.fields.get("matchers", {}).items()
        }

    def set_hooks(self, ours: dict[str, list[Group]]) -> None:
        if not ours:
            self.fields.clear()
            return
        self.fields["hook"] = ours["SessionStart"][0]["hooks"][0]
        self.fields["matchers"] = {
            event: [group.get("matcher", "") for group in groups] for event, groups in ours.items()
        }
        self.fields["code"] = _bundled_code()

    @property
    def is_outdated(self) -> bool:
        return bool(self.fields.get("code") != _bundled_code())


def _bundled_code() -> str:
    return _split(bundled("hooks/opencode.js").read_text("utf-8"))[0]


def _split(text: str) -> tuple[str, str]:
    """The code without its registration, and the registration."""
    before, _, rest = text.partition(_OPENING)
    registration, _, after = rest.partition(_CLOSING)
    return before + _OPENING + _CLOSING + after, registration


def _is_registration(fields: object) -> bool:
    match fields:
        case {"hook": {"command": str(), "args": list(arguments)}, "matchers": dict(matchers)}:
            return all(map(_is_texts, [arguments, *matchers.values()]))
    return False


def _is_texts(value: object) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(item, str) for item in value)
