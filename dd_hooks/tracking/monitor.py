"""Asking git's own file monitor, if it is running, which paths have been touched.

We ask at its socket, as git does (see git's technical/api-simple-ipc, and fsmonitor-watchman in githooks).
Git itself is never let near it: given `core.fsmonitor`, it starts a monitor that is not running.
"""

from __future__ import annotations

import _socket  # `socket` costs more to import than all of a look with the monitor
import os
import time

from dd_hooks.state.project import MONITOR_SOCKET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.state.project import Checkout

NO_TOKEN = "builtin:fake"
_SECONDS = 0.25  # then git is quicker without it
_EVERYTHING = "/"
_END = b"0000"


def touched_since(checkout: Checkout, token: str) -> tuple[str, list[str] | None] | None:
    """A token for now, and the paths, from the top of the checkout. None if no monitor answers.

    The paths are None if it cannot tell. Before it answers, it writes a file of its own and waits to hear
    of that, so whatever was written before this call is among them.
    """
    try:
        path = os.path.join(checkout.git_dir, MONITOR_SOCKET)
        address = min(path, os.path.relpath(path), key=len)  # about 100 bytes are allowed
        new_token, *paths, _ = os.fsdecode(_unpacked(_exchange(address, token.encode()))).split("\0")
    except (OSError, ValueError):
        return None
    return new_token, None if _EVERYTHING in paths else [path.removesuffix("/") for path in paths]


def _exchange(address: str, request: bytes) -> bytes:
    if os.name == "nt":
        raise OSError("the monitor has a named pipe here")
    deadline, received = time.monotonic() + _SECONDS, bytearray()
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(_SECONDS)
        connection.connect(address)
        connection.sendall(b"%04x%b%b" % (len(request) + 4, request, _END))
        while chunk := connection.recv(1 << 16):
            received += chunk
            if time.monotonic() > deadline:
                raise TimeoutError
    finally:
        connection.close()
    return bytes(received)


def _unpacked(packets: bytes) -> bytes:
    """Each starts with its length. Raises ValueError if the end is missing, since paths may be too."""
    at, parts = 0, []
    while packets[at : at + 4] != _END:
        length = int(packets[at : at + 4], 16)
        if length < 4:
            raise ValueError("not a packet")
        parts.append(packets[at + 4 : at + length])
        at += length
    return b"".join(parts)
