"""A `git` that logs each call, and passes it on to the real one."""

import shutil


def spy_on_git(box, env, logged="$@"):
    """Puts it first on `env`'s PATH, as `~/git`. Each call adds a line to `~/asked`."""
    spy = box.write(
        box.home / "git", f'#!/bin/sh\necho "{logged}" >> ~/asked\nexec {shutil.which("git")} "$@"\n'
    )
    spy.chmod(0o755)
    env["PATH"] = f"{box.home}:/usr/bin:/bin"
    return box.home / "asked"
