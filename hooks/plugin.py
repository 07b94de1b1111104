"""The plugin's entry point: `plugin.py DATA_FOLDER`, then `event`, `setup`, or a dd-hooks command."""

import os
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    import shutil

    for newer in filter(None, (shutil.which(f"python3.{minor}") for minor in range(20, 10, -1))):
        os.execv(newer, [newer, "-I", "-S", *sys.argv])
    TOO_OLD = "dd-hooks: the plugin needs Python 3.11 or later on PATH, so no memory is delivered."
    if sys.argv[2] == "event" and '"startup"' in sys.stdin.read():
        print(f'{{"systemMessage": "{TOO_OLD}"}}')
    sys.exit(0 if sys.argv[2] in ("event", "setup") else TOO_OLD)

root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
sys.path.append(root)

from dd_hooks.install.plugin_environment import PluginEnvironment  # noqa: E402

environment = PluginEnvironment(root, sys.argv[1])
if sys.argv[2] == "event":
    environment.answer_event()
elif sys.argv[2] == "setup":
    environment.set_up()
else:
    environment.run_command(sys.argv[2:])
