"""The hook's own loader runs the code that Python would have run."""

import json
import os
import shutil
import sys

import pytest

from tests.support.sandbox import cached_hook_command, on

RENDER = "dd_hooks/engine/render.py"


@pytest.fixture
def copy(box, tmp_path):
    """Of the package, with the bytecode that one event leaves."""
    box.remember("m", on("read", "a"))
    shutil.copytree(
        f"{cached_hook_command('claude')[7]}/dd_hooks",
        tmp_path / "copy/dd_hooks",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    assert read(box, tmp_path / "copy", "first").memories == ["m"]
    return tmp_path / "copy"


def read(box, copy, session):
    argv = cached_hook_command("claude")
    payload = box.agent(session).payload("PreToolUse", tool_name="Read", tool_input={"file_path": "a"})
    return box.hook(json.dumps(payload).encode(), [*argv[:7], str(copy), *argv[7:]])


def test_modules_are_loaded_without_pythons_search(box, copy):
    script = (
        f"import sys; sys.path.append({str(copy)!r}); from dd_hooks.hook import loader; loader.install();"
        "import dd_hooks.engine.render as render; from dd_hooks.state import log;"
        "print(render.__file__, log.__package__, list(sys.path_importer_cache))"
    )
    printed = box.run([sys.executable, "-I", "-S", "-c", script]).stdout
    assert printed.startswith(f"{copy / RENDER} dd_hooks.state ")
    assert "dd_hooks/engine'" not in printed


@pytest.mark.parametrize(("label", "seconds_later"), [("[SNAG]", 10), ("[PITFALL]", 0)])
def test_bytecode_is_not_used_once_its_source_has_another_time_or_size(box, copy, label, seconds_later):
    source = copy / "dd_hooks/engine/text.py"
    changed = source.stat().st_mtime + seconds_later
    source.write_text(source.read_text().replace("[TRAP]", label))
    os.utime(source, (changed, changed))
    assert label in read(box, copy, "second").text


def test_another_pythons_bytecode_is_not_used(box, copy):
    cached = next((copy / "dd_hooks/engine/__pycache__").glob("text.*"))
    cached.write_bytes(b"\0\0" + cached.read_bytes()[2:].replace(b"[TRAP]", b"[SNAG]"))
    assert "[TRAP]" in read(box, copy, "second").text
