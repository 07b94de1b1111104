"""Windows' path forms and commands, as far as they can be tried elsewhere."""

import ntpath
import types

import pytest

from dd_hooks.hosts import command
from dd_hooks.state import process, project


@pytest.mark.parametrize(
    ("spelled", "expected"),
    [
        ("C:\\Work\\App\\src\\a.py", "src/a.py"),
        ("c:/work/app/src/../a.py", "a.py"),
        ("/c/Work/App/src/a.py", "src/a.py"),
        ("..\\b.py", "b.py"),
        ("C:\\Work\\Apple\\a.py", None),
        ("D:\\Work\\App\\a.py", None),
    ],
)
def test_windows_paths(monkeypatch, spelled, expected):
    windows = types.SimpleNamespace(**vars(ntpath) | {"realpath": ntpath.normpath})
    monkeypatch.setattr(project, "os", types.SimpleNamespace(path=windows, fsencode=str.encode))
    assert project.Project("C:\\Work\\App", None, None).relative(spelled, "C:\\Work\\App\\src") == expected


def test_the_powershell_command_quotes_every_argument(monkeypatch):
    monkeypatch.setattr(command.sys, "executable", "C:\\Users\\O'Neil\\my env\\python.exe")
    line = command.shell_command("gemini", "local", "BeforeTool", powershell=True)
    assert line.startswith("& 'C:\\Users\\O''Neil\\my env\\python.exe' '-I' '-S' '-c' 'import ")
    assert not {'"', "\n", "%"} & set(line)


def test_programs_run_without_posix_spawn(box, monkeypatch):
    monkeypatch.delattr(process.os, "posix_spawnp")
    assert process.run(["/bin/sh", "-c", "echo a; echo b >&2; exit 3"], box.env, b"", 30) == (
        3,
        b"a\n",
        b"b\n",
    )
