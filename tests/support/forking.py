"""Running the hook or a command in a fork of a process that has already imported it all.

The fork has its own environment, folder and standard streams, so a test sees what it would of a new process,
without the wait for Python and the imports.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.support.preloaded"])
_SECONDS = 120


def run_forked(arguments, cwd, env, stdin):
    """As `subprocess.run` would run `dd-hooks` with these arguments, in bytes."""
    with ExitStack() as stack:
        streams = [stack.enter_context(tempfile.NamedTemporaryFile()) for _ in range(3)]
        streams[0].write(stdin)
        streams[0].flush()
        paths = [stream.name for stream in streams]
        process = _CONTEXT.Process(target=_become_dd_hooks, args=(arguments, cwd, env, paths))
        process.start()
        process.join(_SECONDS)
        process.kill()
        return subprocess.CompletedProcess(arguments, process.exitcode, streams[1].read(), streams[2].read())


def _become_dd_hooks(arguments, cwd, env, paths):
    from dd_hooks.__main__ import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in enumerate(paths):
        os.dup2(os.open(path, os.O_WRONLY if descriptor else os.O_RDONLY), descriptor)
    sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = os.fdopen(2, "w", encoding="utf-8", errors="backslashreplace", closefd=False)
    sys.argv = ["dd-hooks", *arguments]
    main()
