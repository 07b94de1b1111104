"""One command that changes every file of a large monorepo."""

import json

from tests.benchmarks.measuring import table, timed_answer
from tests.support.sandbox import Sandbox, lint_first, memory, no_print

_PACKAGES, _FILES = 200, 10
_COMMAND = "sh codemod.sh"


def monorepo(folder):
    """Each package has a store, with a content check and an obligation."""
    box = Sandbox(folder)
    box.configure(packages=["packages/*"])
    for n in range(_PACKAGES):
        checks = {f"print{n}": no_print(), f"lint{n}": lint_first(if_changed=["src/**"])}
        for name, check in checks.items():
            box.write(f"packages/p{n}/.dd/memories/{name}.json", json.dumps(memory(name, check=check)))
        for m in range(_FILES):
            box.write(f"packages/p{n}/src/m{m}.py", f"def open_{n}_{m}():\n    return old({n})\n" * 20)
    box.sh("git config gc.auto 0")
    box.commit()
    return box


def codemod(folder, _options):
    box = monorepo(folder)
    box.starts_processes = True
    agent, times = box.agent(), {}
    agent.start()

    def measure(name, event, **fields):
        milliseconds, heard = timed_answer(lambda: agent.send(event, **fields))
        assert "gave up" not in heard.person and "no time" not in heard.person, heard.person
        times.setdefault(name, []).append(milliseconds)

    for number, (old, new) in enumerate([("old", "new"), ("new", "print"), ("print", "old")]):
        call = {"tool_name": "Bash", "tool_input": {"command": _COMMAND}, "tool_use_id": str(number)}
        agent.prompt()
        measure("before the command", "PreToolUse", **call)
        box.sh(f"sed -i 's/{old}(/{new}(/' packages/*/src/*.py")
        measure("after it", "PostToolUse", **call)
        measure("the end of the turn", "Stop")
        measure("the end of the continued turn", "Stop")
    table(f"A codemod of {_PACKAGES * _FILES:,} files in {_PACKAGES} packages", times)
