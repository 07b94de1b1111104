"""Changing JSON that has comments, by splicing its text, so that every comment stays."""

import json
import re
from typing import Any

from dd_hooks.state.json_members import DECODER, Member, members_of, next_token

_STRING_OR_COMMENT = re.compile(rb'("(?:\\.|[^"\\])*")|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])')


def blanked(content: bytes) -> bytes:
    """With a space for each character of a comment, so that everything else keeps its place."""

    def blank(match: re.Match[bytes]) -> bytes:
        return match[1] or re.sub(r"[^\r\n]", " ", match[0].decode(errors="surrogateescape")).encode()

    return _STRING_OR_COMMENT.sub(blank, content)


def without_trailing_commas(text: str) -> str:
    return _STRING_OR_TRAILING_COMMA.sub(r"\1", text)


def rewritten(content: bytes, wanted: dict[str, Any]) -> bytes:
    document = _Document(content.decode(errors="surrogateescape"))
    document.change(next_token(document.bare, 0), wanted)
    return document.text.encode(errors="surrogateescape")


class _Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"

    @property
    def bare(self) -> str:
        return blanked(self.text.encode(errors="surrogateescape")).decode(errors="surrogateescape")

    def change(self, at: int, wanted: Any) -> None:
        """Make the value that starts at `at` equal `wanted`. Only text after `at` moves."""
        present, end = DECODER.raw_decode(self.bare, at)
        if present == wanted:
            return
        if isinstance(present, dict) and isinstance(wanted, dict):
            for member in reversed(members_of(self.bare, at)):
                if isinstance(member.name, str) and member.name in wanted:
                    self.change(member.value_start, wanted[member.name])
                else:
                    self._remove(member)
            for key in wanted:
                if key not in present:
                    self._append(at, f"{json.dumps(key)}: ", wanted[key])
        elif isinstance(present, list) and isinstance(wanted, list):
            self._change_list(at, wanted)
        else:
            self._splice(at, end, self._laid_out(wanted, self._indent_at(at)))

    def _change_list(self, at: int, wanted: list[Any]) -> None:
        members = members_of(self.bare, at)
        if len(members) == len(wanted):
            for member, item in reversed(list(zip(members, wanted, strict=True))):
                self.change(member.value_start, item)
            return
        missing, surplus = list(wanted), []
        for member in members:
            if missing and member.value == missing[0]:
                del missing[0]
            else:
                surplus.append(member)
        for member in reversed(surplus):
            self._remove(member)
        for item in missing:
            self._append(at, "", item)

    def _remove(self, member: Member) -> None:
        bare = self.bare
        before = len(bare[: member.start].rstrip()) - 1
        after = len(bare) - len(bare[member.end :].lstrip())
        if bare[after] == ",":
            self._splice(after, after + 1, "")
        start = len(self.text[: member.start].rstrip())
        if start > before + 1 and not self.text[member.end :].lstrip(" \t").startswith(self._newline):
            start = member.start  # a comment stands before it, and must keep its line end
        self._splice(start, member.end, "")
        if bare[after] != "," and bare[before] == ",":
            self._splice(before, before + 1, "")

    def _append(self, opening: int, label: str, value: Any) -> None:
        members, outer = members_of(self.bare, opening), self._indent_at(opening)
        closing = DECODER.raw_decode(self.bare, opening)[1] - 1
        at, indent = len(self.text[:closing].rstrip()), outer + "  "
        self._splice(at, at, self._newline + indent + label + self._laid_out(value, indent))
        if members:
            self._splice(members[-1].end, members[-1].end, ",")

    def _indent_at(self, at: int) -> str:
        line = self.text[:at].rpartition("\n")[2]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _laid_out(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=2, ensure_ascii=False).replace("\n", self._newline + indent)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
