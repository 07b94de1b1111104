"""Release 0.3 kept its counts in the state folder, by worktree. They are moved to the data folder once."""

import os

from dd_hooks.audit.count_files import CountFile, CountFiles
from dd_hooks.audit.counts import CountedEvent, CountRow
from dd_hooks.engine.native import digest
from dd_hooks.memory.store import Store
from dd_hooks.state.former_counts import rescue_counts_of_0_3
from dd_hooks.state.worktrees import WorktreeRecord
from dd_hooks.verdicts.rules import judged_rule

_METHOD_OF_0_3 = 1
_FORMS_WITHOUT_OCCASIONS_IN_0_3 = {"command", "protected"}


def take_in_counts_of_0_3(store: Store, files: CountFiles) -> list[str]:
    """The result says what could not be moved."""
    project = store.project
    rescued = rescue_counts_of_0_3(project.home)
    if not rescued.names():
        return []
    problems = []
    for root in _roots_of_worktrees(store):
        name = digest(root)
        stored = rescued.load(name)
        if stored is not None:
            for wording, (_, conversations) in stored.items():
                _take_in(store, files, wording, conversations)
            rescued.remove(name)
        elif name in rescued.names():
            problems.append(
                f"The counts of release 0.3 in {rescued.file(name)} are damaged. Delete that file."
            )
    return problems


def _roots_of_worktrees(store: Store) -> set[str]:
    project = store.project
    tops = [worktree.top for worktree in WorktreeRecord(project, project.home.env).worktrees]
    if project.checkout:
        tops.append(project.checkout.main_top)
    return {project.root, *(os.path.normpath(os.path.join(top, project.prefix)) for top in tops)}


def _take_in(
    store: Store, files: CountFiles, wording: str, conversations: dict[str, list[CountedEvent]]
) -> None:
    rules = (judged_rule(store.load(summary)) for summary in store.summaries() if summary["has_check"])
    owners = [rule for rule in rules if rule and rule.wording == wording]
    lacks_occasions = any(rule.check["forms"].keys() & _FORMS_WITHOUT_OCCASIONS_IN_0_3 for rule in owners)
    file = files.by_wording.get(wording, CountFile())
    rows = {row.conversation: row for row in file.rows}
    for name, stored in conversations.items():
        events = [CountedEvent(*event) for event in stored]
        if lacks_occasions:
            events = [event._replace(outcome=event.outcome or "kept") for event in events]
        rows.setdefault(
            name, CountRow(conversation=name, wording=wording, method=_METHOD_OF_0_3, events=events)
        )
    files.save(wording, sorted({*file.memories, *(rule.id for rule in owners)}), list(rows.values()))
