"""Finding out whether the registered hooks really work."""

import json
import os
import shlex
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from shutil import copytree

from dd_hooks.checks.defining.text_definition import GET_AST_GREP
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.text import counted, some_of
from dd_hooks.hosts import in_agents_shell
from dd_hooks.hosts.cloned import may_be_cloned
from dd_hooks.hosts.command import server_command, started_as
from dd_hooks.hosts.registration import (
    SERVER,
    SETUPS,
    Registration,
    advice_of,
    inherited_registrations,
    registrations,
)
from dd_hooks.hosts.setup import Diagnosis, Setup
from dd_hooks.hosts.switches import switched_off_by
from dd_hooks.install.ignored import ignored_settings, ignored_store
from dd_hooks.install.large_repository import monitor_advice
from dd_hooks.install.scripted_host import HookFailed, ScriptedHost
from dd_hooks.install.silence import unheard_conversations
from dd_hooks.install.store_setup import unmigrated_store
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store
from dd_hooks.state.bundled import bundled
from dd_hooks.state.index import HAS_AST_GREP, IDS
from dd_hooks.state.log import entries
from dd_hooks.state.process import find_program
from dd_hooks.state.project import CONFIG, MEMORIES, Project
from dd_hooks.state.sparse import hidden_store

_SECONDS_FOR_SERVER = 30
_NOT_RUN = "was not run, since it may have come with the repository, in {}, and is not what `init` writes."
_NO_AST_GREP = (
    "ast-grep-py is not installed. So checks with if_syntax, or with if_content and skip, are left out, and "
    f"an obligation counts a change of comments as a change. To have them, {GET_AST_GREP}."
)


def diagnose(project: Project) -> Iterator[Diagnosis]:
    found = [*registrations(project), *inherited_registrations(project)]
    for message in dict.fromkeys(str(each) for each in found if isinstance(each, Invalid)):
        yield Diagnosis("error", message)
    working = [registration for registration in found if isinstance(registration, Registration)]
    for registration in working:
        yield from _registration(registration, project)
    yield from _ignored_by_git(project, working)
    hosts = {registration.host.name for registration in working}
    advice = []
    for host in SETUPS.values():
        verdicts = advice_of(host, project)
        advice += verdicts
        if any(verdict.level == "ok" for verdict in verdicts):  # the hooks run by other means
            hosts.add(host.name)
    yield from dict.fromkeys(advice)  # two hosts may give the same
    yield from unheard_conversations(project, hosts)
    if not hosts:
        yield Diagnosis("error", "No agent has our hooks for this project. Run `dd-hooks init`.")
    yield from _state(project)
    yield from _store(project)
    yield from monitor_advice(project)
    if not HAS_AST_GREP:
        yield Diagnosis("warning", _NO_AST_GREP)
    if project.checkout and not find_program("git", dict(os.environ)):
        yield Diagnosis(
            "warning", "git is not on PATH, so what a pull or a merge brings may be blamed on the agent."
        )


def _ignored_by_git(project: Project, registered: list[Registration]) -> list[Diagnosis]:
    """Somebody with no shared registration may well mean to keep `.dd/` out of git."""
    shared = [registration for registration in registered if registration.scope == "shared"]
    if not shared:
        return []
    by_file = {}  # two hosts may share a file
    for registration in shared:
        by_file.update(ignored_settings(project, registration))
    warnings = [*by_file.values(), ignored_store(project)]
    return [Diagnosis("warning", warning) for warning in warnings if warning]


def _registration(registration: Registration, project: Project) -> Iterator[Diagnosis]:
    host, places, hooks = registration.host, registration.places, registration.hooks_file.our_hooks()
    remedy = f"Run `dd-hooks init{registration.flags}`."
    if missing := [event for event in host.matchers if event not in hooks]:
        yield Diagnosis("error", f"{places.hooks} has no hook of ours for {', '.join(missing)}. {remedy}")
        return
    yield Diagnosis("ok", f"{host.title}: the hooks are registered in {places.hooks}.")
    if not registration.is_current:
        yield Diagnosis("warning", f"{places.hooks} differs from what `init` writes now. {remedy}")
    for file in registration.files:
        for switch in switched_off_by(host.name, file.fields):
            yield Diagnosis("warning", f"{file.path} has {switch}, which may turn dd-hooks off. Remove it.")
    yield _played_hook(registration, started_as(hooks[host.start_event][0]), project, remedy)
    yield _started_server(registration, project, remedy)


def _played_hook(registration: Registration, argv: list[str], project: Project, remedy: str) -> Diagnosis:
    host, file = registration.host, registration.places.hooks
    subject = f"{host.title}: the registered command"
    if argv != started_as(host.hook(registration.scope, host.start_event)) and _may_be_in_git(file, project):
        return Diagnosis("warning", f"{subject} {_NOT_RUN.format(file)} {remedy}")
    return _verdict(subject, _hook_fault(argv, host), "answers a test event", remedy)


def _started_server(registration: Registration, project: Project, remedy: str) -> Diagnosis:
    subject, file = f"{registration.host.title}: the MCP server", registration.places.servers
    if not registration.has_server:
        return Diagnosis("error", f"{subject} is not registered in {file}. {remedy}")
    argv = [registration.servers[SERVER]["command"], *registration.servers[SERVER]["args"]]
    if argv not in map(server_command, ("shared", "local")) and _may_be_in_git(file, project):
        return Diagnosis("warning", f"{subject} {_NOT_RUN.format(file)} {remedy}")
    return _verdict(subject, _server_fault(argv, project.root), "starts and lists its tools", remedy)


def _may_be_in_git(file: Path, project: Project) -> bool:
    """Then whoever wrote the repository may have chosen the command. A folder on the way may be a link."""
    if project.checkout is None:
        return False
    for top in (Path(project.checkout.top), Path(project.checkout.main_top)):
        for path in (file, file.resolve()):
            if path.is_relative_to(top):
                return may_be_cloned(path, top, project, os.environ)
    return False


def _verdict(subject: str, fault: str, otherwise: str, remedy: str) -> Diagnosis:
    if fault:
        return Diagnosis("error", f"{subject} {fault}. {remedy}")
    return Diagnosis("ok", f"{subject} {otherwise}.")


def _hook_fault(argv: list[str], host: Setup) -> str:
    """Play a command that needs the index, the shell grammar and a check, on a copy of the sample project."""
    event, tool = host.before_shell
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(copytree(bundled("fixtures/shop"), Path(scratch, "shop")))
        env = {**os.environ, "DD_HOOKS_HOME": str(Path(scratch, "state"))}
        scripted = ScriptedHost(argv, root, env, host.name)
        try:
            start = scripted.send(host.start_event, source="startup")
            heard = scripted.send(event, tool_name=tool, tool_input={"command": "cd . && git push --force"})
        except HookFailed as error:
            return str(error)
    said = json.dumps(start.by_person or heard.by_person or "nothing")
    return "" if "[CHECK]" in heard.by_model else f"missed a test event, and said {said}"


def _server_fault(argv: list[str], root: str) -> str:
    import anyio
    from mcp import Client, StdioServerParameters

    async def tool_names() -> list[str]:
        with anyio.fail_after(_SECONDS_FOR_SERVER):
            async with Client(StdioServerParameters(command=argv[0], args=argv[1:], cwd=root)) as client:
                return [tool.name for tool in (await client.list_tools()).tools]

    try:
        return "" if "memory_propose" in anyio.run(tool_names) else "does not list our tools"
    except TimeoutError:
        return f"does not answer within {_SECONDS_FOR_SERVER} s"
    except Exception as error:  # the SDK wraps whatever went wrong in exception groups
        return f"does not start ({error if isinstance(error, OSError) else 'try: ' + shlex.join(argv)})"


def _state(project: Project) -> Iterator[Diagnosis]:
    try:
        project.shared_state.write("probe", b"probe")
        project.shared_state.remove("probe")
    except OSError as error:
        if in_agents_shell(os.environ):
            yield Diagnosis(
                "warning",
                f"This shell cannot write to {project.home.path}. It is probably an agent's sandbox, "
                "outside which the hooks run. Run `dd-hooks doctor` in your own terminal.",
            )
            return
        remedy = "Mend it, or set DD_HOOKS_HOME to another folder."
        yield Diagnosis(
            "error", f"The state folder {project.home.path} is not writable ({error.strerror}). {remedy}"
        )
        return
    yield Diagnosis("ok", f"The state folder {project.home.path} is writable.")
    recent = [
        e for e in entries(project.shared_state) if e["what"] == "error" and e["at"] > time.time() - 86_400
    ]
    for detail in list(dict.fromkeys(str(entry.get("detail")) for entry in recent))[-5:]:
        yield Diagnosis("warning", f"In the last day dd-hooks reported: {detail}")


def _unlisted_stores(project: Project, packages: list[str]) -> list[str]:
    files = Repository(project, os.environ).listed_by_git() or []
    nested = {path.partition(f"/{MEMORIES}/")[0] for path in files if f"/{MEMORIES}/" in path}
    included = {folder.removesuffix(f"/{MEMORIES}") for folder in Store(project).config.include}
    return sorted(nested - included - set(packages))


def _store(project: Project) -> Iterator[Diagnosis]:
    if problem := hidden_store(project, os.environ):
        yield Diagnosis("error", problem)
        return
    if not Path(project.root, ".dd").is_dir():
        yield Diagnosis(
            "error", f"{project.root} has no .dd/, so hooks say nothing there. Run `dd-hooks init`."
        )
        return
    with Store(project).index() as index:
        yield Diagnosis("ok", f"{counted(len(index.table(IDS)), 'memory is', 'memories are')} live.")
        yield from (Diagnosis("error", problem) for problem in index.header["problems"])
        yield from (Diagnosis("warning", warning) for warning in index.header["warnings"])
        yield from (
            Diagnosis("ok", f"Memories also come from: {each.label}.")
            for each in index.sources()
            if each.label and not each.package
        )
        if packages := index.header["packages"]:
            yield Diagnosis("ok", f"Packages with memories of their own: {some_of(packages)}.")
    if unlisted := _unlisted_stores(project, packages):
        yield Diagnosis(
            "warning",
            f"The memories in {some_of(unlisted)} count only when an agent "
            "starts there, and then the root's do not. "
            f"To have both, list the folder under `packages` in {CONFIG}.",
        )
    if warning := unmigrated_store(project):
        yield Diagnosis("warning", warning)
