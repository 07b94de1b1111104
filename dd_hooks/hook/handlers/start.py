"""A session starts, or its context has been emptied."""

from __future__ import annotations

import time

from dd_hooks.engine.text import counted
from dd_hooks.hook.offering import INSTRUCTION
from dd_hooks.hook.sdd_reminder import SddReminder
from dd_hooks.hosts.event import Answer
from dd_hooks.state.agent import DAYS_KEPT, SESSIONS, STARTS
from dd_hooks.state.folder import TREES
from dd_hooks.state.former_counts import rescue_counts_of_0_3
from dd_hooks.state.hearing import note_registered
from dd_hooks.state.learning import CONVERSATIONS_UNTIL_A_REMINDER, LastLearning
from dd_hooks.state.offers import CALLERS
from dd_hooks.state.publication import reminder_to_publish
from dd_hooks.state.sparse import hidden_store
from dd_hooks.state.worktrees import note_session
from dd_hooks.tracking.history import drop_idle_copies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.context import Context
    from dd_hooks.state.project import Project


def handle(context: Context) -> Answer:
    source = context.event.source
    if source in ("compact", "clear"):
        context.record.start_epoch()
    if source == "clear":
        context.record.end_turn()
        context.tracker().end_turn()
    if source in ("startup", "clear"):
        context.log.add("session")
        _prune(context.project)
    note_registered(context.project, context.event.host)  # a teammate may never run `init`
    if problem := note_session(context.project, context.env, context.event.session):
        context.notices.once(problem)
    if source == "startup" and (problem := hidden_store(context.project, context.env)):
        context.notices.once(problem)
    if source == "startup" and (waiting := context.index.header["candidates"]):
        count = counted(waiting, "candidate memory waits", "candidate memories wait")
        context.notices.once(f"{count} for review: run `dd-hooks ui`, or `dd-hooks list --status candidate`.")
    if source == "startup":
        _remind_to_learn(context)
        _remind_to_publish(context)
    form_states = context.form_states()
    with form_states as states:
        if source == "clear":
            form_states.hand_over(states)
        for state in states:
            state.at_start()
    blocks = []
    if source != "resume" and context.invites_offers and not context.event.hears_server_instructions:
        blocks.append(INSTRUCTION)
    if source in ("compact", "clear"):
        reminder = SddReminder(context.project, context.agent)
        blocks.append(reminder.block(is_subagent=bool(context.event.agent), was_cleared=source == "clear"))
    return Answer("\n\n".join(filter(None, blocks)))


def _remind_to_learn(context: Context) -> None:
    try:
        if LastLearning(context.project).count_conversation():
            count = f"{CONVERSATIONS_UNTIL_A_REMINDER} conversations"
            context.notices.once(
                f"{count} have passed since `dd-hooks learn`. Run it again to learn from them."
            )
    except OSError:  # the record's own failure is what the person hears of
        pass


def _remind_to_publish(context: Context) -> None:
    reminder = reminder_to_publish(context.project)
    if reminder:
        context.notices.say(reminder)


def _prune(project: Project) -> None:
    """Once a day."""
    try:
        if (project.home / "pruned").claim(str(int(time.time() // 86_400))):
            rescue_counts_of_0_3(project.home)
            for name in (SESSIONS, STARTS, CALLERS, TREES, "pruned"):
                (project.home / name).prune(DAYS_KEPT)
            project.home.prune(DAYS_KEPT, "sessions-")  # those in a format that is no longer used
            drop_idle_copies(project.home / SESSIONS)
            for tree in project.home.trees():
                for start in ("index-", "protected-", "history.db"):
                    tree.prune(DAYS_KEPT, start)
    except OSError:  # the record's own failure is what the person hears of
        pass
