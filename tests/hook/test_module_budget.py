"""An event's cost is mostly its imports, so each ordinary event has a limit on them.

If this fails, import the new code where it is needed. Raise a limit only after running the benchmarks.
"""

import json
import sys

import pytest

from tests.support.sandbox import cached_hook_command, lint_first, no_force, no_print, on

EDIT = {"file_path": "src/a.py", "old_string": "1", "new_string": "2"}
# The tool, its input, and the most modules of ours for each event of the call.
CALLS = {
    "a read": ("Read", {"file_path": "README.md"}, {"PreToolUse": 39}),
    "a search": ("Bash", {"command": "grep -rn open src | head"}, {"PreToolUse": 67, "PostToolUse": 43}),
    "a build": ("Bash", {"command": "cd src && make 2>&1 | tail"}, {"PreToolUse": 103, "PostToolUse": 70}),
    "a step": ("Bash", {"command": "touch src/b && make lint ./src"}, {"PreToolUse": 104, "PostToolUse": 80}),
    "a commit": ("Bash", {"command": "git commit -m Mend"}, {"PreToolUse": 102, "PostToolUse": 79}),
    "an edit": ("Edit", EDIT, {"PreToolUse": 72, "PostToolUse": 66}),
}
# Beyond these, an event may load only what Python loads to start with `os`.
LIBRARIES = {"__future__", "gc", "_blake2", "_json", "fcntl", "select"}


def modules_loaded(box, arguments, stdin=""):
    report = box.run([sys.executable, "-X", "importtime", *arguments], stdin=stdin).stderr
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


@pytest.mark.parametrize("call", CALLS)
def test_an_ordinary_event_loads_no_more_modules_than_its_limit(box, agent, call):
    tool, arguments, limits = CALLS[call]
    box.remember("note", on("read edit", "docs/**"))
    box.remember("logging", check=no_print())
    box.remember("lease", check=no_force())
    box.remember("lint", triggers=[], check=lint_first(if_changed=["src/**"]))
    box.commit({"src/a.py": "a = 1\n"})
    agent.leave_the_index_fresh()
    at_start = modules_loaded(box, ["-I", "-S", "-c", "import os"])
    for event, limit in limits.items():
        payload = agent.payload(event, tool_name=tool, tool_input=arguments, tool_use_id="call")
        if event == "PostToolUse":
            payload["tool_response"] = {"stdout": "Done.\n"}
            if tool == "Edit":
                box.write("src/a.py", "a = 2\n")
        modules = modules_loaded(box, cached_hook_command("claude")[1:], json.dumps(payload))
        ours = {name for name in modules if name.startswith("dd_hooks")}
        assert "dd_hooks.hook.context" in ours
        assert modules - ours - at_start <= LIBRARIES
        assert len(ours) <= limit, f"{event} loads {len(ours)} modules: {sorted(ours)}"
