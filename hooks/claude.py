"""Claude Code's entry point. It is run isolated, and its arguments are the folders to import from."""

import sys

sys.path += sys.argv[1:]

from dd_hooks.hook.entry import run

run(["--host", "claude"])
