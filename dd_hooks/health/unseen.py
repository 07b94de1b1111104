"""Checks that depend on something that a registered host does not show us."""

from collections.abc import Iterator

from dd_hooks.health.diagnostic import Diagnostic
from dd_hooks.hosts.blind_spots import in_words, is_too_old_for, why_host_hides
from dd_hooks.hosts.registration import Registration, registrations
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
    by_host: dict[str, list[Registration]] = {}
    for each in registrations(project):
        if isinstance(each, Registration):  # `doctor` reports a file that cannot be read
            by_host.setdefault(each.host.name, []).append(each)
    for loaded, subject in used:
        for registered in by_host.values():
            yield from _diagnostics(loaded, subject, registered)


def _diagnostics(loaded: MemoryFile, subject: str, registered: list[Registration]) -> Iterator[Diagnostic]:
    host = registered[0].host
    if why := why_host_hides(host, subject):
        problem = f"{host.title} cannot be relied on to show {in_words(subject)}: {why}"
        remedy = "if it is used here, add a step that it does show, such as a command"
        # The team may have no better step, and then `--strict` should still pass.
        yield Diagnostic.about(loaded, "step_unseen", "check", subject, problem, remedy, "note")
    elif all(is_too_old_for(each, subject) for each in registered):
        problem = f"the hooks of {host.title} are too old to show {in_words(subject)}"
        remedy = f"run `dd-hooks init{registered[0].flags}`"
        yield Diagnostic.about(loaded, "step_unseen", "check", subject, problem, remedy)
