"""Checks that depend on something that a registered host does not show us."""

from collections.abc import Iterator

from dd_hooks.health.diagnostic import Diagnostic
from dd_hooks.hosts.blind_spots import in_words, why_host_hides
from dd_hooks.hosts.registration import Registration, registrations
from dd_hooks.hosts.setup import CLAUDES_TOOLS
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.state.project import Project


def unseen_subjects(project: Project, live: list[MemoryFile]) -> Iterator[Diagnostic]:
    used = [
        (loaded, subject)
        for loaded in live
        if (check := loaded.rule["check"])
        for subject in dict.fromkeys(check["subjects"])
    ]
    if not used:
        return
    # `doctor` reports a settings file that cannot be read.
    hosts = {each.host.name: each.host for each in registrations(project) if isinstance(each, Registration)}
    for loaded, subject in used:
        for host in hosts.values():
            if why := why_host_hides(host, subject):
                problem = f"{host.title} cannot be relied on to show {in_words(subject)}: {why}"
                remedy = "if it is used here, add a step that it does show, such as a command"
                # The team may have no better step, and then `--strict` should still pass.
                yield Diagnostic.about(loaded, "step_unseen", "check", subject, problem, remedy, "note")
    for loaded in live:
        for tool in _own_tools_with_input(loaded):
            for host in hosts.values():
                if host.name != "claude" and tool in host.standard_tools:
                    problem = f"{host.title} may have other names for the arguments of {tool}"
                    remedy = "if it is used here, add a step whose input has its names"
                    yield Diagnostic.about(
                        loaded, "step_unseen", "check", f"tool:{tool}", problem, remedy, "note"
                    )


def _own_tools_with_input(loaded: MemoryFile) -> list[str]:
    """Return the hosts' own tools whose arguments the check looks at."""
    given = loaded.memory.check.given if loaded.memory.check else {}
    tools = []
    for key in ("never", "before", "if_ran", "unless_ran"):
        tools += [step["tool"] for step in given.get(key, ()) if isinstance(step, dict) and "input" in step]
    return [tool for tool in dict.fromkeys(tools) if tool in CLAUDES_TOOLS]
