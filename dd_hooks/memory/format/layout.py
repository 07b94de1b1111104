"""Writing a memory in the layout that its file has, so that the diff shows only what changed."""

import json
from typing import Any

from dd_hooks.state.json_files import serialise_mergeable
from dd_hooks.state.json_members import members_of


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
    olds, news = members_of(old_text), members_of(new_text)
    by_name = {member.name: member for member in olds}
    pieces = []
    for number, member in enumerate(news):
        same = [each for each in olds if isinstance(old, list) and each.value == member.value]
        former = same[0] if same else by_name.get(member.name)
        label = new_text[member.start : member.value_start]
        text = new_text[member.value_start : member.end]
        if former:
            label = old_text[former.start : former.value_start]
            text = _patched(former.value, old_text[former.value_start : former.end], member.value, text)
        if number == 0:
            gap = old_text[olds[0].gap_start : olds[0].start]
        elif former and former is not olds[0]:
            gap = old_text[former.gap_start : former.start]
        else:
            gap = new_text[member.gap_start : member.start]
        pieces.append(gap + label + text)
    return old_text[0] + "".join(pieces) + old_text[len(old_text[:-1].rstrip()) :]
