"""Running the person's agent on the brief, under caps."""

import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts.command import server_command
from dd_hooks.hosts.headless import SERVER, Cap, ClientJob, ClientProgress, Headless, server_failure
from dd_hooks.hosts.payload import parsed_object
from dd_hooks.learn.brief import brief
from dd_hooks.learn.clients import Client, shown_reason
from dd_hooks.learn.plan import Plan

Ending = Cap | Literal["finished", "interrupted", "failed"]
# By which the server finds our folders and the hosts' transcripts.
_VARIABLES = """DD_HOOKS_HOME DD_HOOKS_DATA XDG_STATE_HOME XDG_DATA_HOME
CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GEMINI_CLI_HOME"""


@dataclass(frozen=True)
class Caps:
    minutes: float
    calls: int
    dollars: float


@dataclass
class RunResult:
    ending: Ending
    progress: ClientProgress
    seconds: float
    plan: Plan  # as the server left it


def run_agent(
    client: Client,
    model: str,
    plan: Plan,
    caps: Caps,
    on_call: Callable[[int, str], None],
) -> RunResult:
    """In an empty folder, so that nothing of the project reaches the agent but through our tools."""
    started, progress = time.monotonic(), ClientProgress([])
    # Windows cannot remove the folder of a process that has been killed and is not yet gone.
    with tempfile.TemporaryDirectory(prefix="dd-learn-", ignore_cleanup_errors=True) as folder:
        plan_file, prompt, errors, empty = (
            Path(folder, name) for name in ("plan", "brief", "errors", "empty")
        )
        plan.save(plan_file)
        prompt.write_text(f"{brief(caps.calls)}\nThe tools are those of the MCP server {SERVER}.\n", "utf-8")
        empty.mkdir()
        server = [*server_command("local"), "--learn", "--plan", str(plan_file)]
        job = ClientJob(server, _VARIABLES.split(), model, caps.calls, caps.dollars, Path(folder))
        process = _start(client, job, prompt, errors, empty)
        ending = _follow(process, client.host, progress, caps, on_call)
        if ending == "failed":
            said = "\n".join([*progress.notices, errors.read_text("utf-8", "replace")])
            progress.failure = shown_reason(progress.failure or _early_end(client.host, said), client.route)
        return RunResult(ending, progress, time.monotonic() - started, Plan.load(plan_file))


def _start(
    client: Client, job: ClientJob, prompt: Path, errors: Path, cwd: Path
) -> "subprocess.Popen[bytes]":
    with prompt.open("rb") as stdin, errors.open("wb") as stderr:
        try:
            return subprocess.Popen(
                [*client.command, *client.host.arguments(job, client.route)],
                cwd=cwd,
                env=client.route.env,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,  # so that an interrupt reaches us alone
            )
        except (OSError, ValueError) as error:
            raise Invalid(f"{client.host.TITLE} could not be started: {error}.") from None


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
        for line in process.stdout or ():
            text = line.decode(errors="replace")
            event = dict(parsed_object(text))
            if not event:
                progress.notices.append(text)
                continue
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


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With our server, which the client may have put in a group of its own."""
    if process.returncode is not None:
        return
    with suppress(psutil.Error):
        client = psutil.Process(process.pid)
        for each in [client, *client.children(recursive=True)]:
            with suppress(psutil.Error):
                each.kill()


def _early_end(host: Headless, said: str) -> str:
    said = said.strip() or "it gave no reason"
    if "not logged in" in said.lower():
        return f"{host.TITLE} is not logged in; {host.LOG_IN}. It said: {said}"
    if re.search(rf"MCP server.*{SERVER}", said):
        return server_failure(said)
    return f"{host.TITLE} ended early: {said}"
