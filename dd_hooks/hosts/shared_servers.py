"""One MCP server entry that several registrations need. It stays until the last of them is removed."""

import os
from pathlib import Path
from typing import Any

# Under `env`, because the host drops keys that it does not know when it rewrites the file.
_NEEDED_BY = "DD_HOOKS_REGISTERED_IN"


def note_need(server: dict[str, Any], hooks_file: Path, *, is_needed: bool) -> bool:
    """Whether anything needs it now. A hooks file that has gone, with its project, no longer does."""
    env = server["env"] if isinstance(server.get("env"), dict) else {}
    others = set(str(env.get(_NEEDED_BY, "")).split(os.pathsep)) - {str(hooks_file)}
    files = [*filter(os.path.isfile, others), *([str(hooks_file)] if is_needed else [])]
    server["env"] = {**env, _NEEDED_BY: os.pathsep.join(sorted(files))}
    return bool(files)
