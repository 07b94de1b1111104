"""Running the person's agent on the brief, under caps."""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import one_line
from dd_hooks.hosts.command import server_command
from dd_hooks.hosts.headless import (
    AGENTS,
    SERVER,
    Cap,
    ClientProgress,
    Headless,
    Job,
    headless,
    server_failure,
)
from dd_hooks.learn.brief import brief
from dd_hooks.learn.plan import Plan
from dd_hooks.state.process import find_program

Ending = Cap | Literal["finished", "interrupted", "failed"]
# By which the server finds our folders and the hosts' transcripts.
_VARIABLES = """DD_HOOKS_HOME DD_HOOKS_DATA XDG_STATE_HOME XDG_DATA_HOME
CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GEMINI_CLI_HOME"""


@dataclass(frozen=True)
class Caps:
    minutes: float
    calls: int
    dollars: float


@dataclass(frozen=True)
class Client:
    name: str
    program: str
    host: Headless


@dataclass
class RunResult:
    ending: Ending
    progress: ClientProgress
    seconds: float
    plan: Plan  # as the server left it


def find_client(wanted: str | None, env: Mapping[str, str]) -> Client:
    """The first that is installed and logged in."""
    problems = []
    for name in [wanted] if wanted else AGENTS:
        host, program = headless(name), find_program(name, dict(env))
        if program is None:
            problems.append(f"{host.TITLE} is not installed: `{name}` is not on PATH.")
        elif _is_logged_in(program, host, env):
            return Client(name, program, host)
        else:
            problems.append(f"{host.TITLE} is not logged in; {host.LOG_IN}.")
    problems.append(
        "`dd-hooks learn --print` gives the brief for another agent, and `dd-hooks suggest` needs none."
    )
    raise Invalid(" ".join(problems))


def _is_logged_in(program: str, host: Headless, env: Mapping[str, str]) -> bool:
    if not (arguments := host.login_test(env)):
        return True
    try:
        asked = subprocess.run(
            [program, *arguments], env=env, input=b"", capture_output=True, timeout=60, check=False
        )
    except subprocess.TimeoutExpired:
        return True  # the run itself will tell
    return asked.returncode == 0


def run_agent(
    client: Client,
    model: str,
    plan: Plan,
    caps: Caps,
    env: Mapping[str, str],
    on_call: Callable[[int, str], None],
) -> RunResult:
    """In an empty folder, so that nothing of the project reaches the agent but through our tools."""
    started, progress = time.monotonic(), ClientProgress([])
    with tempfile.TemporaryDirectory(prefix="dd-learn-") as folder:
        plan_file, prompt, errors, empty = (
            Path(folder, name) for name in ("plan", "brief", "errors", "empty")
        )
        plan.save(plan_file)
        prompt.write_text(f"{brief(caps.calls)}\nThe tools are those of the MCP server {SERVER}.\n", "utf-8")
        empty.mkdir()
        server = [*server_command("local"), "--learn", "--plan", str(plan_file)]
        job = Job(server, _VARIABLES.split(), model, caps.calls, caps.dollars)
        with prompt.open("rb") as stdin, errors.open("wb") as stderr:
            process = subprocess.Popen(
                [client.program, *client.host.arguments(job, env)],
                cwd=empty,
                env=client.host.environment(env),
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,  # so that an interrupt reaches us alone
            )
        ending = _follow(process, client.host, progress, caps, on_call)
        if ending == "failed" and not progress.failure:
            progress.failure = _last_words(client.host, errors.read_text("utf-8", "replace"))
        return RunResult(ending, progress, time.monotonic() - started, Plan.load(plan_file))


def _follow(
    process: "subprocess.Popen[bytes]",
    host: Headless,
    progress: ClientProgress,
    caps: Caps,
    on_call: Callable[[int, str], None],
) -> Ending:
    def end_for_time() -> None:
        progress.cap = "minutes"
        _kill(process)

    timer = threading.Timer(caps.minutes * 60, end_for_time)
    timer.start()
    try:
        for event in _events(process.stdout or ()):
            seen = len(progress.calls)
            host.note(event, progress)
            for number in range(seen, min(len(progress.calls), caps.calls)):
                on_call(number + 1, progress.calls[number])
            if len(progress.calls) > caps.calls:  # the server has refused that one
                progress.cap = "calls"
            if progress.cap or progress.failure:
                break
    except KeyboardInterrupt:
        return "interrupted"
    finally:
        timer.cancel()
        _kill(process)
        process.communicate()
    return "finished" if progress.is_finished else progress.cap or "failed"


def _events(lines: Iterable[bytes]) -> Iterable[dict[str, object]]:
    for line in lines:
        with suppress(ValueError):  # a client may print a plain notice
            if isinstance(event := json.loads(line), dict):
                yield event


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With our server, which the client may have put in a group of its own."""
    if process.returncode is not None:
        return
    with suppress(psutil.Error):
        client = psutil.Process(process.pid)
        for each in [client, *client.children(recursive=True)]:
            with suppress(psutil.Error):
                each.kill()


def _last_words(host: Headless, errors: str) -> str:
    line = one_line(errors.strip().rpartition(os.linesep)[2], 400) or "it gave no reason"
    if "not logged in" in errors.lower():
        return f"{host.TITLE} is not logged in; {host.LOG_IN}"
    return server_failure(line) if SERVER in errors else f"{host.TITLE} ended early: {line}"
