"""Claude Code's entry point. It is run isolated, and its arguments are the folders to import from."""

import gc
import sys

gc.disable()  # the process is gone in a moment
sys.path += sys.argv[1:]

from dd_hooks.hook.entry import run  # noqa: E402

run(["--host", "claude"])
