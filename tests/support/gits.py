"""Other gits than the system's, which `.ci/run` puts in `.gits/`, and git's file monitor."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from dd_hooks.tracking.listing import LARGE_INDEX
from tests.support.sandbox import REPOSITORY

OLD_GIT = shutil.which("git", path=REPOSITORY / ".gits/old/bin")


def _has_monitor(git):
    return b"fsmonitor--daemon" in subprocess.check_output([git, "version", "--build-options"])


_CANDIDATES = (shutil.which("git", path=REPOSITORY / ".gits/recent/bin"), shutil.which("git"))
RECENT_GIT = next((git for git in _CANDIDATES if git and _has_monitor(git)), None)


def use_git(box, git):
    """Its folder may hold other programs too, so only a link to it goes on PATH."""
    folder = box.home / "gits"
    folder.mkdir(exist_ok=True)
    (folder / "git").unlink(missing_ok=True)
    (folder / "git").symlink_to(git)
    box.env["PATH"] = f"{folder}{os.pathsep}{box.env['PATH']}"


def padding():
    """Files whose long names make git's index large."""
    folder = "/".join(["padding" * 30] * 3)
    return {f"{folder}/{number}": "" for number in range(LARGE_INDEX // len(folder))}


@contextmanager
def monitor_running(box, cwd="."):
    top = Path(box.root, cwd)
    argv = [RECENT_GIT, "fsmonitor--daemon"]
    with subprocess.Popen([*argv, "run"], cwd=top, env=box.env, stderr=subprocess.DEVNULL) as process:
        try:
            while box.run([*argv, "status"], cwd).returncode:
                assert process.poll() is None, "the monitor did not start"
                time.sleep(0.01)
            yield process
        finally:
            process.kill()
