"""JSON and hashes from CPython's C modules, whose Python wrappers would double the cost of an event.

These modules are private, so the tests compare each function here with its public counterpart. Where a Python
lacks one, a public module stands in.
"""

from __future__ import annotations

import sys

try:
    from _blake2 import blake2b
except ImportError:
    blake2b = None  # type: ignore[assignment, misc]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Decoder:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


try:
    from _json import encode_basestring, encode_basestring_ascii, make_scanner

    _scan = make_scanner(_Decoder)  # type: ignore[arg-type]
except (ImportError, AttributeError, TypeError):
    from json import JSONDecoder
    from json.encoder import encode_basestring, encode_basestring_ascii

    _scan = JSONDecoder().raw_decode  # type: ignore[assignment]


def loads(text: str) -> Any:
    text = text.strip(" \t\r\n")
    try:
        value, end = _scan(text, 0)
    except (
        StopIteration,
        SystemError,
        RecursionError,
    ):  # SystemError: `json` is not loaded to word the error
        raise ValueError("not JSON, or nested too deeply") from None
    if end < len(text):
        raise ValueError("text follows the JSON value")
    return value


def dumps(value: object, *, in_ascii: bool = True) -> str:
    if isinstance(value, str):
        return encode_basestring_ascii(value) if in_ascii else encode_basestring(value)
    if isinstance(value, dict):
        pairs = (
            f"{dumps(key, in_ascii=in_ascii)}: {dumps(item, in_ascii=in_ascii)}"
            for key, item in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(dumps(item, in_ascii=in_ascii) for item in value) + "]"
    if value is None:
        return "null"
    return str(value).lower()


def checksum(data: bytes) -> bytes:
    if blake2b is None:  # hashlib has it from the same module
        return bytes.fromhex(sha256(data))[:12]
    return blake2b(data, digest_size=12).digest()


def digest(*parts: str) -> str:
    """A short name, safe in a path, for any text."""
    return checksum("\0".join(parts).encode("utf-8", "surrogatepass")).hex()


def sha256(data: bytes) -> str:
    try:
        module = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256")
    except ImportError:  # some distributions build only the OpenSSL hashes
        module = __import__("hashlib")
    return str(module.sha256(data).hexdigest())
