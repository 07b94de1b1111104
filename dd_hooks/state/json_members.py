"""Where the members of a JSON object or list stand in its text, so that one can be changed in place."""

import json
import re
from dataclasses import dataclass
from typing import Any

_FILLER = re.compile(r"[\s,:\ufeff]*")
DECODER = json.JSONDecoder()


@dataclass
class Member:
    name: str | int  # its key, or its number in a list
    value: Any
    gap_start: int  # the end of the member before it, or of the opening bracket
    start: int
    value_start: int
    end: int


def members_of(text: str, opening: int = 0) -> list[Member]:
    """`opening` is the place of the bracket."""
    members: list[Member] = []
    gap_start = opening + 1
    start = next_token(text, gap_start)
    while text[start] not in "]}":
        name: str | int = len(members)
        value_start = start
        if text[opening] == "{":
            name, name_end = DECODER.raw_decode(text, start)
            value_start = next_token(text, name_end)
        value, end = DECODER.raw_decode(text, value_start)
        members.append(Member(name, value, gap_start, start, value_start, end))
        gap_start = end
        start = next_token(text, end)
    return members


def next_token(text: str, at: int) -> int:
    filler = _FILLER.match(text, at)
    return filler.end() if filler else at
