"""Running a program with a time limit. Importing `subprocess` costs more than a small `git status`."""

from __future__ import annotations

import os
import sys
import time

_FITS_IN_A_PIPE = 4096  # so it can be written before the program starts


def run(argv: list[str], env: dict[str, str], stdin: bytes, seconds: float) -> tuple[int, bytes, bytes]:
    """Exit code, output and errors. Raises OSError; TimeoutError if the program had to be killed."""
    if hasattr(os, "posix_spawnp") and len(stdin) <= _FITS_IN_A_PIPE:
        return _spawn(argv, env, stdin, seconds)
    import subprocess

    try:
        done = subprocess.run(argv, env=env, input=stdin, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    return done.returncode, done.stdout, done.stderr


def _spawn(argv: list[str], env: dict[str, str], stdin: bytes, seconds: float) -> tuple[int, bytes, bytes]:
    import select

    deadline = time.monotonic() + seconds
    (given, given_end), (output, output_end), (errors, errors_end) = os.pipe(), os.pipe(), os.pipe()
    received = {output: bytearray(), errors: bytearray()}
    wiring = [
        (os.POSIX_SPAWN_DUP2, given, 0),
        (os.POSIX_SPAWN_DUP2, output_end, 1),
        (os.POSIX_SPAWN_DUP2, errors_end, 2),
    ]
    try:
        try:
            os.write(given_end, stdin)
            pid = os.posix_spawn(argv[0], argv, env, file_actions=wiring, setpgroup=0)
        finally:
            for descriptor in (given, given_end, output_end, errors_end):
                os.close(descriptor)
        waiting = [output, errors]
        while waiting and (ready := select.select(waiting, [], [], max(0, deadline - time.monotonic()))[0]):
            for descriptor in ready:
                chunk = os.read(descriptor, 1 << 16)
                received[descriptor] += chunk
                if not chunk:
                    waiting.remove(descriptor)
        if waiting:
            os.killpg(pid, 9)
        status = os.waitpid(pid, 0)[1]
    finally:
        os.close(output)
        os.close(errors)
    if waiting:
        raise TimeoutError
    return os.waitstatus_to_exitcode(status), bytes(received[output]), bytes(received[errors])


def find_program(name: str, env: dict[str, str]) -> str | None:
    """Relative entries of PATH are passed over: they could lead to a program that the repository ships."""
    for folder in env.get("PATH", os.defpath).split(os.pathsep):
        path = os.path.join(folder, name + (".exe" if os.name == "nt" else ""))
        if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    return None


def own_python(module: str, function: str) -> list[str]:
    """The command that calls a function of ours in a new process, which imports from where this one does."""
    code = f"import sys; sys.path[:] = {sys.path!a}; from {module} import {function}; {function}()"
    return [sys.executable, "-I", "-S", "-c", code]
