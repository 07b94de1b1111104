"""Finding out whether the registered hooks really work."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from shutil import copytree
from typing import Literal

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import counted
from dd_hooks.install import claude
from dd_hooks.install.bundled import bundled
from dd_hooks.install.rehearsal import HookFailed, Rehearsal
from dd_hooks.install.settings_file import SettingsFile
from dd_hooks.memory.store import Store
from dd_hooks.state.index import IDS
from dd_hooks.state.process import find_program
from dd_hooks.state.project import Project
from dd_hooks.state.usage import entries

INIT_AGAIN = "Run `dd-hooks init`."


@dataclass
class Verdict:
    level: Literal["ok", "warning", "error"]
    message: str


def diagnose(project: Project) -> Iterator[Verdict]:
    try:
        yield from _registration(project)
    except Invalid as error:
        yield Verdict("error", str(error))
    yield from _state(project)
    yield from _store(project)
    if project.checkout and not find_program("git", dict(os.environ)):
        yield Verdict(
            "warning", "git is not on PATH, so what a pull or a merge brings may be blamed on the agent."
        )


def _registration(project: Project) -> Iterator[Verdict]:
    settings = SettingsFile(Path(project.root, claude.LOCAL_SETTINGS))
    hooks = settings.our_hooks()
    if missing := [event for event in claude.MATCHERS if event not in hooks]:
        yield Verdict("error", f"{settings.path} has no hook of ours for {', '.join(missing)}. {INIT_AGAIN}")
        return
    yield Verdict("ok", f"The hooks are registered in {settings.path}.")
    hook = hooks["SessionStart"][0]
    yield rehearse([hook["command"], *hook.get("args", [])])


def rehearse(argv: list[str]) -> Verdict:
    """Play a command that needs the index, the shell grammar and a check, on a copy of the sample project."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(copytree(bundled("fixtures/shop"), Path(scratch, "shop")))
        host = Rehearsal(argv, root, {**os.environ, "DD_HOOKS_HOME": str(Path(scratch, "state"))})
        try:
            start = host.send("SessionStart", source="startup")
            heard = host.send(
                "PreToolUse", tool_name="Bash", tool_input={"command": "cd . && git push --force"}
            )
        except HookFailed as error:
            return Verdict("error", f"The registered command {error}. {INIT_AGAIN}")
    if "[CHECK]" not in heard.by_model:
        said = json.dumps(start.by_person or heard.by_person or "nothing")
        return Verdict("error", f"The registered command missed a test event, and said {said}. {INIT_AGAIN}")
    return Verdict("ok", "The registered command answers a test event.")


def _state(project: Project) -> Iterator[Verdict]:
    try:
        project.shared_state.write("probe", b"probe")
        project.shared_state.remove("probe")
    except OSError as error:
        remedy = "Mend it, or set DD_HOOKS_HOME to another folder."
        yield Verdict(
            "error", f"The state folder {project.home.path} is not writable ({error.strerror}). {remedy}"
        )
        return
    yield Verdict("ok", f"The state folder {project.home.path} is writable.")
    recent = [
        e for e in entries(project.shared_state) if e["what"] == "error" and e["at"] > time.time() - 86_400
    ]
    for detail in list(dict.fromkeys(str(entry.get("detail")) for entry in recent))[-5:]:
        yield Verdict("warning", f"In the last day the hook reported: {detail}")


def _store(project: Project) -> Iterator[Verdict]:
    with Store(project).index() as index:
        yield Verdict("ok", f"{counted(len(index.table(IDS)), 'memory is', 'memories are')} live.")
        yield from (Verdict("error", problem) for problem in index.header["problems"])
        yield from (Verdict("warning", warning) for warning in index.header["warnings"])
