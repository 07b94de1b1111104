"""A transcript's lines. One that is a single JSON document is given as the lines that its host writes."""

import io
import json
from collections.abc import Generator, Iterator
from typing import IO

from dd_hooks.hosts.opencode.database import exported_lines
from dd_hooks.hosts.payload import parts
from dd_hooks.hosts.protocol import Fields, Transcript
from dd_hooks.state.files import MIB

LONGEST_LINE = 4 * MIB
LARGEST_TRANSCRIPT = 1024 * MIB
_LARGEST_DOCUMENT = 200 * MIB


def lines_of(transcript: Transcript) -> Generator[bytes, None, None]:
    with transcript.open() as opened:
        file = io.BufferedReader(opened)  # type: ignore[type-var]
        first = file.readline(LONGEST_LINE)
        if not _starts_a_document(first, file.peek(1)[:1]):
            yield from _plain_lines(first, file, transcript.size)
            return
        content = first + file.read(_LARGEST_DOCUMENT)
        if len(content) > _LARGEST_DOCUMENT:
            raise OSError(f"it is one JSON document of over {_LARGEST_DOCUMENT // MIB} MiB")
    for document in _documents(content.decode("utf-8-sig", "replace")):
        for line in _as_lines(document):
            yield json.dumps(line, ensure_ascii=False).encode(errors="replace")


def parsed(line: bytes) -> Fields | None:
    try:
        fields = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _starts_a_document(line: bytes, next_byte: bytes) -> bool:
    if line.removeprefix(b"\xef\xbb\xbf").strip() == b"{":
        return next_byte in (b" ", b"\t", b'"')  # or it is a line that was cut short
    if b'"messages"' not in line:
        return False
    if len(line) == LONGEST_LINE:
        return line.startswith(b'{"info"') or b'"projectHash"' in line
    return "messages" in (parsed(line) or {})


def _documents(text: str) -> Iterator[Fields]:
    """Entire splits a long document into several."""
    while text := text.lstrip():
        try:
            document, end = json.JSONDecoder().raw_decode(text)
        except (ValueError, RecursionError):
            raise OSError("it is a JSON document that is damaged or cut short") from None
        if isinstance(document, dict):
            yield document
        text = text[end:]


def _as_lines(document: Fields) -> Iterator[Fields]:
    if "projectHash" in document:  # it is Gemini CLI's
        yield {**document, "messages": []}
        yield from parts(document, "messages")
    else:
        yield from exported_lines(document)


def _plain_lines(line: bytes, file: IO[bytes], size: int) -> Iterator[bytes]:
    """They start with `line`. Of a huge one, there is only a start that cannot be parsed."""
    total = 0
    while line:
        rest = line
        total += len(rest)
        while len(rest) == LONGEST_LINE and not rest.endswith(b"\n") and total <= LARGEST_TRANSCRIPT:
            line = b"{"
            rest = file.readline(LONGEST_LINE)
            total += len(rest)
        if max(total, size) > LARGEST_TRANSCRIPT:
            raise OSError(f"it is larger than {LARGEST_TRANSCRIPT // MIB:,} MiB")
        yield line
        line = file.readline(LONGEST_LINE)
