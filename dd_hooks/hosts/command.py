"""The commands that a host runs: one for each event, and one for the MCP server."""

import importlib.util
import shlex
import sys
from pathlib import Path

from dd_hooks.state.bundled import PACKAGE, bundled

GONE = "dd-hooks is no longer installed where its hooks point. Run dd-hooks init again."
MISSING = "This project keeps memories for coding agents in .dd/. Install dd-hooks to receive them."
# Python exits 2 when its script is missing, and to a host that means "block the tool call". So the script is
# started by one line that cannot go missing. It has no double quote, which Windows shells would mangle.
_LAUNCHER = (
    "import os,sys;a=sys.argv;del a[0];q=chr(34);"
    "exec(open(a[0],'rb').read()) if os.path.isfile(a[0]) else "
    "(q+'SessionStart'+q).encode() in sys.stdin.buffer.read() and "
    f"print(q.join(['{{','systemMessage',':','{GONE}','}}']))"
)
_LIBRARIES = (
    "regex",
    "pydantic",
    "pydantic_core",
    "typing_extensions",
    "wcmatch",
    "bracex",
    "tree_sitter",
    "psutil",
    "ast_grep_py",
)
ONLY_ENGRAM = "--engram"
EVENT_TOOL = "dd_hooks_event"
ENGRAM_TOOLS = (
    *("mem_save", "mem_search", "mem_get_observation", "mem_update", "mem_delete", "mem_context"),
    *("mem_session_summary", "mem_current_project", "mem_session_start", "mem_session_end"),
    "mem_suggest_topic_key",
)
# Other clients read Claude Code's settings, drop `args`, and may take a failure for a denial. Copilot CLI
# and VS Code run one of these in place of `command`. Claude Code ignores them.
IDLE_ELSEWHERE = dict.fromkeys(("bash", "powershell", "linux", "osx", "windows"), "exit 0")
_MARKS = (GONE, "dd-hooks hook --host", EVENT_TOOL)


def hook_command(host: str, scope: str = "local") -> list[str]:
    """Isolated from the project and the environment (-I), and spared the start-up cost of `site` (-S)."""
    return [sys.executable, "-I", "-S", "-c", _LAUNCHER, entry_script(host), scope, *_import_folders()]


def entry_script(host: str) -> str:
    return str(bundled(f"hooks/{host}.py"))


def shared_command(host: str) -> list[str]:
    return ["dd-hooks", "hook", "--host", host, "--scope", "shared"]


def shell_command(host: str, scope: str, event: str, *, powershell: bool = sys.platform == "win32") -> str:
    """For a host that takes a command line. A shared one names no path, and is harmless without dd-hooks."""
    if scope == "shared":
        hint = ""
        if event == "SessionStart":
            hint = f"""grep -q '"startup"' && echo '{{"systemMessage": "{MISSING}"}}'; """
        return f"PYTHONPATH= {shlex.join(shared_command(host))} 2>/dev/null || {{ {hint}true; }}"
    argv = hook_command(host, scope)
    return in_powershell(argv) if powershell else shlex.join(argv)


def in_powershell(argv: list[str]) -> str:
    return "& " + " ".join("'" + argument.replace("'", "''") + "'" for argument in argv)


def server_command(scope: str) -> list[str]:
    """-E and -P keep the project's own modules from being imported."""
    return ["dd-hooks", "mcp"] if scope == "shared" else [sys.executable, "-E", "-P", "-m", "dd_hooks", "mcp"]


def is_our_hook(hook: object) -> bool:
    return isinstance(hook, dict) and any(
        mark in str(hook.get(key)) for key in ("command", "args", "tool") for mark in _MARKS
    )


def is_our_server(server: object) -> bool:
    if not (isinstance(server, dict) and isinstance(server.get("args"), list)):
        return False
    argv = [word for word in (server.get("command"), *server["args"]) if word != ONLY_ENGRAM]
    return argv == server_command("shared") or argv[-3:] == server_command("local")[-3:]


def _import_folders() -> list[str]:
    specs = filter(None, map(importlib.util.find_spec, _LIBRARIES))
    origins = [Path(spec.origin) for spec in specs if spec.origin]
    folders = [origin.parents[origin.name == "__init__.py"] for origin in origins]
    return list(dict.fromkeys(map(str, [PACKAGE.parent, *folders])))
