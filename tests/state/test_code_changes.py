"""An index is never read by other code than wrote it."""

import json
import shutil
import sys

from dd_hooks.state.index import COMPILING
from tests.support.sandbox import cached_hook_command, lint_first, no_force, no_print, on

BUILD = """
import os, sys
from dd_hooks.memory.indexing import build
from dd_hooks.state.folder import state_folder
from dd_hooks.state.project import find_project
build(find_project(".", state_folder(os.environ)), None, 60)
print(*(module.__package__ for name, module in sys.modules.items() if name.startswith("dd_hooks.")))
"""


def test_every_folder_that_a_build_imports_from_is_stamped(box):
    checks = [
        no_print(skip=["comments"]),
        no_print(if_content=None, if_syntax="print($A)", language="python"),
    ]
    checks += [no_force(), lint_first(), {"if_touched": ["gen/**"], "say": "Generated."}]
    for number, check in enumerate(checks):
        box.remember(f"m{number}", check=check)
    packages = set(box.run([sys.executable, "-c", BUILD]).stdout.split())
    assert {package.split(".")[1] for package in packages} == set(COMPILING)


def test_a_wheel_that_is_installed_over_another_makes_a_new_index(box, tmp_path):
    box.remember("m", on("read", "a"))
    argv, package = cached_hook_command("claude"), tmp_path / "site/dd_hooks"

    def install(body):
        shutil.rmtree(package, ignore_errors=True)
        shutil.copytree(f"{argv[7]}/dd_hooks", package)
        (package / "bundled").mkdir(exist_ok=True)
        compiler = package / "memory/compile/rule.py"
        compiler.write_text(compiler.read_text().replace('"body": memory.body', f'"body": "Body<{body}>"'))

    def read(session):
        payload = box.agent(session).payload("PreToolUse", tool_name="Read", tool_input={"file_path": "a"})
        return box.hook(json.dumps(payload).encode(), [*argv[:7], str(package.parent), *argv[7:]]).memories

    install("older")
    assert read("1") == read("2") == ["older"]
    install("newer")
    assert read("3") == ["newer"]
