"""Reading a repository's files safely, and writing any file atomically."""

from __future__ import annotations

import os
import stat
import time

from dd_hooks.state.native import sha256

MIB = 1024 * 1024
LARGEST_CHECKED_FILE = 5 * MIB
BINARY = getattr(os, "O_BINARY", 0)
# What a walk passes over where there are no ignore rules from git.
GENERATED_FOLDERS = (".git", ".hg", "node_modules", ".venv", "venv", "__pycache__", ".tox", ".mypy_cache")

Stamp = tuple[int, ...]


class Unreadable(Exception):
    """A file exists and will not be read. The message completes a sentence that starts with its name."""


class TooLarge(Unreadable):
    pass


def read_inside(root: str, path: str, limit: int = LARGEST_CHECKED_FILE) -> bytes | None:
    """The content of a regular file that resolves inside `root`; None if there is no such file."""
    try:
        real = os.path.realpath(os.path.join(root, path))
        if not real.startswith(os.path.join(root, "")):
            raise Unreadable("leads outside the project")
        # Non-blocking, so that a named pipe cannot hold the event.
        descriptor = os.open(real, os.O_RDONLY | BINARY | getattr(os, "O_NONBLOCK", 0))
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("is not a regular file")
        if status.st_size > limit:
            raise TooLarge(f"is larger than {limit // MIB} MiB")
        with open(descriptor, "rb", closefd=False) as file:
            return file.read()
    finally:
        os.close(descriptor)


def evidence_hash(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n"))


def evidence_changed(root: str, path: str, recorded: str) -> bool:
    """Whether a file is gone or differs from its recorded hash. One that cannot be read is not judged."""
    try:
        content = read_inside(root, path)
    except Unreadable:
        return False
    return content is None or (recorded != evidence_hash(content) and recorded != sha256(content))


def stamp(path: str | os.DirEntry[str]) -> Stamp | None:
    """A value that changes whenever the file does: empty for a missing file.

    None when the file is so fresh that a second change could fall in the same tick of the file system's
    clock. A None never vouches for anything.
    """
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    changed = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
    tick = 2_000_000_000 if changed % 1_000_000_000 == 0 else 20_000_000
    if abs(time.time_ns() - changed) < tick:
        return None
    return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


def write_atomically(path: str, content: bytes, *, mode: int = 0o666, durable: bool = True) -> None:
    """Replace a file, keeping its permissions. Readers see the old content or the new, never a part."""
    folder, name = os.path.split(path)
    temporary = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.tmp")
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, mode)
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(descriptor)
        if durable and os.path.exists(path):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(temporary, path)
    except BaseException:
        discard(temporary)
        raise


def discard(path: str) -> None:
    """Remove a file or a folder of ours, if that is possible."""
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass
    except OSError:
        import shutil

        shutil.rmtree(path, ignore_errors=True)


def names_in(folder: str) -> list[str]:
    """The finished files of a folder that may not exist."""
    try:
        return sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except OSError:
        return []


def writable_path(root: str, path: str) -> str:
    """Where to write a project's file, with its folder made. A link never leads the write outside."""
    real = os.path.realpath(os.path.join(root, path))
    if not real.startswith(os.path.join(root, "")):
        from dd_hooks.engine.errors import Invalid

        raise Invalid(f"{path} leads outside the project; replace the link with a real file or folder")
    os.makedirs(os.path.dirname(real), exist_ok=True)
    return real
