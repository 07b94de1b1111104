"""Taking credentials out of the text that is kept, and changing as little else as possible."""

import json
import re
from collections.abc import Callable
from typing import Any

from dd_hooks.engine.credentials import credential_rules
from dd_hooks.engine.privacy import has_private_span, without_private_spans
from dd_hooks.history.named_secrets import secret_spans, sort_of

HIDDEN = "[hidden]"
_PRIVATE_KEY = re.compile(r"(PRIVATE KEY(?: BLOCK)?-----)(?:[\w+/=:,\s\\→]|-(?!-)){40,}")
_IN_ADDRESS = re.compile(r"(://[^/\s:@]{0,100}:)[^/\s@${<]{1,200}(?=@)")
_FOR_CURL = re.compile(r"( (?:-u|--user) [\"']?[^\s:]{1,100}:)[^\s\"'${<]+")
_NAMES = ("key", "token", "secret", "pass", "pwd", "_pw", "credential", "bearer", "authorization")
# Every format of a key has a long word with a digit or a capital in it.
_LONG_WORD = re.compile(r"(?<![\w+/=.:-])[\w+/=.:-]{20,}", re.ASCII)
_KEY_LIKE = re.compile(r"\d.*\d|[A-Z]{8}|[a-z][A-Z].*[a-z][A-Z].*[A-Z]{2}")
_SHORTEST_KEY = 16  # of no known kind. A shorter one names something, such as a ticket
_DEEPEST = 50  # arguments may be nested without limit
_WINDOW = 2000  # some rules take quadratic time


class Hider:
    """For one transcript, in which the same lines come again and again."""

    def __init__(self) -> None:
        self._clean: set[str] = set()

    def __call__(self, text: str) -> str:
        if not text.isascii():
            text = text.encode(errors="replace").decode()  # a lone surrogate cannot be stored
        if "PRIVATE KEY" in text:
            text = _PRIVATE_KEY.sub(rf"\1{HIDDEN}", text)
        if "<" in text and has_private_span(text):
            text = without_private_spans(text)
        lines = text.split("\n")
        new = set(lines) - self._clean
        changed = {line: hidden for line in new if (hidden := _hidden(line)) != line}
        if len(self._clean) > 100_000:
            self._clean.clear()
        self._clean |= new - changed.keys()
        return "\n".join(changed.get(line, line) for line in lines) if changed else text


def _hidden(line: str) -> str:
    if len(line) < 10:
        return line
    lowered = line.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for name in _NAMES:
        if name in lowered:
            line = _without_named_secrets(line, lowered)
            break
    if "://" in line:
        line = _IN_ADDRESS.sub(rf"\1{HIDDEN}", line)
    if "curl " in line:
        line = _FOR_CURL.sub(rf"\1{HIDDEN}", line)
    return _LONG_WORD.sub(_unless_a_key, line)


def _without_named_secrets(line: str, lowered: str) -> str:
    pieces = []
    position = 0
    for start, end in sorted(secret_spans(line, lowered)):
        if start >= position:
            pieces += [line[position:start], HIDDEN]
        position = max(position, end)
    return "".join(pieces) + line[position:]


def _unless_a_key(match: re.Match[str]) -> str:
    word = match[0][:_WINDOW]
    if not _KEY_LIKE.search(word[:200]):
        return match[0]
    starts = [found.start() for _, rule in credential_rules() if (found := rule.search(word))]
    return word[: min(starts)] + HIDDEN if starts else match[0]


def with_texts_changed(value: Any, change: Callable[[str, str], str], name: str = "", depth: int = 0) -> Any:
    """Plain data, in which `change` has been given each text, after the name under which it stands."""
    if depth > _DEEPEST:
        return None
    if isinstance(value, dict):
        return {key: with_texts_changed(each, change, str(key), depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [with_texts_changed(each, change, name, depth + 1) for each in value]
    return change(name, value) if isinstance(value, str) else value


def without_named_values(arguments: Any) -> Any:
    """A tool's arguments, without the values that only their names show to be secrets."""
    return with_texts_changed(
        arguments, lambda name, text: HIDDEN if _is_named_as_a_secret(name, text) else text
    )


def _is_named_as_a_secret(name: str, value: str) -> bool:
    signs = [sign for sign in _NAMES if sign in name.lower()]
    is_variable = "_" in name and name.isupper()
    is_any_key = signs == ["key"] and sort_of(name) != "token" and not is_variable
    if not signs or (is_any_key and len(value) < _SHORTEST_KEY):
        return False
    line = f"{json.dumps(name)}: {json.dumps(value[:_WINDOW])}"
    return name.lower() == "authorization" or any(secret_spans(line, line.lower()))
