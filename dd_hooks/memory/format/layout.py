"""Writing a memory in the layout that its file has, so that the diff shows only what changed."""

import json
import re
from dataclasses import dataclass
from typing import Any

from dd_hooks.state.json_files import serialise_mergeable

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")


@dataclass
class _Member:
    """Of an object or an array."""

    name: str | int
    gap: str  # before it
    label: str  # its key as written, up to the value
    value: Any
    text: str


def laid_out(fields: dict[str, Any], like: bytes | None) -> bytes:
    """A file on one line has no layout worth keeping."""
    afresh = serialise_mergeable(fields, like)
    try:
        old = (like or b"").decode()
        before = json.loads(old)
    except ValueError:
        return afresh
    if "\n" not in old.strip():
        return afresh
    text = _patched(before, old.strip(), fields, afresh.decode().strip())
    return (text + old[len(old.rstrip()) :]).encode()


def _patched(old: Any, old_text: str, new: Any, new_text: str) -> str:
    """`new_text` is how we would write `new` in this place."""
    if json.dumps(old) == json.dumps(new):
        return old_text
    if not (old and new and isinstance(old, dict | list) and type(old) is type(new)):
        return new_text
    is_inline = "\n" not in old_text
    if is_inline:
        new_text = json.dumps(new, ensure_ascii=False)
    olds, news = _members(old_text), _members(new_text)
    by_name = {member.name: member for member in olds}
    pieces = []
    for number, member in enumerate(news):
        same = [each for each in olds if isinstance(old, list) and each.value == member.value]
        former = same[0] if same else by_name.get(member.name)
        text = _patched(former.value, former.text, member.value, member.text) if former else member.text
        if number == 0:
            gap = olds[0].gap
        elif former and former is not olds[0]:
            gap = former.gap
        else:
            gap = member.gap
        pieces.append(gap + (former or member).label + text)
    return old_text[0] + "".join(pieces) + old_text[len(old_text[:-1].rstrip()) :]


def _members(text: str) -> list[_Member]:
    members: list[_Member] = []
    end = 1
    while (start := _after_gap(text, end)) < len(text) - 1:
        name, at = len(members), start
        if text[0] == "{":
            name, at = _DECODER.raw_decode(text, start)
            at = _after_gap(text, at)
        gap = text[end:start]
        value, end = _DECODER.raw_decode(text, at)
        members.append(_Member(name, gap, text[start:at], value, text[at:end]))
    return members


def _after_gap(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start
