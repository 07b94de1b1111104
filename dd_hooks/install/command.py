"""The command that a host runs for each event."""

import importlib.util
import sys
from pathlib import Path

from dd_hooks.install.bundled import PACKAGE, bundled

# Python exits 2 when its script is missing, and to a host that means "block the tool call". So the script is
# started by a line that cannot go missing. It doubles as the mark by which our entries are recognised.
MARK = "dd-hooks is no longer installed where its hooks point"
_LAUNCHER = (
    "import sys\n"
    "try:\n"
    " del sys.argv[0]; exec(open(sys.argv[0], 'rb').read())\n"
    "except (OSError, ImportError):\n"
    " if b'\"SessionStart\"' in sys.stdin.buffer.read():\n"
    f'  print(\'{{"systemMessage": "{MARK}. Run dd-hooks init again."}}\')'
)
_LIBRARIES = ("regex", "pydantic", "pydantic_core", "typing_extensions", "wcmatch", "bracex", "tree_sitter")


def hook_command(host: str) -> list[str]:
    """Isolated from the project and the environment (-I), and spared the start-up cost of `site` (-S)."""
    return [sys.executable, "-I", "-S", "-c", _LAUNCHER, str(bundled(f"hooks/{host}.py")), *import_folders()]


def import_folders() -> list[str]:
    specs = filter(None, map(importlib.util.find_spec, _LIBRARIES))
    origins = [Path(spec.origin) for spec in specs if spec.origin]
    folders = [origin.parents[origin.name == "__init__.py"] for origin in origins]
    return list(dict.fromkeys(map(str, [PACKAGE.parent, *folders])))
