"""Changing JSON that has comments, by splicing its text, so that every comment stays."""

import json
import re
from dataclasses import dataclass
from typing import Any

_STRING_OR_COMMENT = re.compile(rb'("(?:\\.|[^"\\])*")|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])')
_FILLER = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()


@dataclass
class _Member:
    """An entry of an object or a list, and where it stands in the text."""

    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def blanked(content: bytes) -> bytes:
    """With a space for each character of a comment, so that everything else keeps its place."""

    def blank(match: re.Match[bytes]) -> bytes:
        return match[1] or re.sub(r"[^\r\n]", " ", match[0].decode(errors="surrogateescape")).encode()

    return _STRING_OR_COMMENT.sub(blank, content)


def without_trailing_commas(text: str) -> str:
    return _STRING_OR_TRAILING_COMMA.sub(r"\1", text)


def rewritten(content: bytes, wanted: dict[str, Any]) -> bytes:
    document = _Document(content.decode(errors="surrogateescape"))
    document.change(document.skip(0), wanted)
    return document.text.encode(errors="surrogateescape")


class _Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"

    @property
    def _bare(self) -> str:
        return blanked(self.text.encode(errors="surrogateescape")).decode(errors="surrogateescape")

    def skip(self, at: int) -> int:
        filler = _FILLER.match(self._bare, at)
        return filler.end() if filler else at

    def change(self, at: int, wanted: Any) -> None:
        """Make the value that starts at `at` equal `wanted`. Only text after `at` moves."""
        present, end = _DECODER.raw_decode(self._bare, at)
        if present == wanted:
            return
        if isinstance(present, dict) and isinstance(wanted, dict):
            for member in reversed(self._members(at)):
                if member.key in wanted:
                    self.change(member.value_start, wanted[member.key])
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
        members = self._members(at)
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

    def _members(self, opening: int) -> list[_Member]:
        bare, members, at = self._bare, [], self.skip(opening + 1)
        while bare[at] not in "]}":
            start, key = at, None
            if bare[opening] == "{":
                key, end = _DECODER.raw_decode(bare, at)
                at = self.skip(end)
            value, end = _DECODER.raw_decode(bare, at)
            members.append(_Member(key, value, start, at, end))
            at = self.skip(end)
        return members

    def _remove(self, member: _Member) -> None:
        bare = self._bare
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
        members, outer = self._members(opening), self._indent_at(opening)
        closing = _DECODER.raw_decode(self._bare, opening)[1] - 1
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
