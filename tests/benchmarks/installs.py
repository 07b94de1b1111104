"""An installed dd-hooks, driven as Claude Code would drive what its `init` registers."""

import json
import re
import subprocess
from pathlib import Path

from tests.benchmarks.resident import Resident
from tests.support.sandbox import Sandbox


class Install:
    def __init__(self, program, box, folder, *, resident=False):
        """It has a state folder of its own, and `init` runs in another project than the measured one."""
        registered = Sandbox(folder)
        done = registered.run([str(program), "init", *(["--resident"] if resident else [])])
        assert done.returncode == 0, done.stdout + done.stderr
        self._hooks = json.loads(registered.read(".claude/settings.local.json"))["hooks"]
        self._root = box.root
        self._env = box.env | {
            "DD_HOOKS_HOME": str(registered.state),
            "CLAUDE_PROJECT_DIR": str(box.root),
            "CLAUDE_CODE_ENTRYPOINT": "cli",
        }
        self._server = Resident(box, **self._env) if resident else None

    def hooks_for(self, event, tool=""):
        return [
            hook
            for group in self._hooks.get(event, ())
            if not group.get("matcher") or re.fullmatch(group["matcher"], tool)
            for hook in group["hooks"]
        ]

    def send(self, payload):
        """What each hook that fires answers."""
        hooks = self.hooks_for(payload["hook_event_name"], payload.get("tool_name", ""))
        return [self._run(hook, payload) for hook in hooks]

    def _run(self, hook, payload):
        if hook["type"] == "mcp_tool":
            return self._server.send(payload)
        done = subprocess.run(
            [hook["command"], *hook["args"]],
            input=json.dumps(payload).encode(),
            cwd=self._root,
            env=self._env,
            stdout=subprocess.PIPE,
            check=True,
        )
        return json.loads(done.stdout or "{}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._server:
            self._server.__exit__()


def program_of(install):
    """Of a virtual environment, or the program itself."""
    path = Path(install).absolute()
    return path / "bin/dd-hooks" if path.is_dir() else path
