"""A session ends. If it was cleared, its successor will have another id."""

from __future__ import annotations

from dd_hooks.engine.keys import FORMS_WITH_STATE
from dd_hooks.hook.sdd_reminder import SddReminder
from dd_hooks.hosts.event import Answer
from dd_hooks.tracking.history import drop_copies_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.context import Context


def handle(context: Context) -> Answer:
    context.tracker().end_calls()
    if context.index.has(FORMS_WITH_STATE):
        from dd_hooks.hook.persons_runs import catch_up_on_persons_runs

        catch_up_on_persons_runs(context)
    with context.form_states() as states:
        for state in states:
            state.at_end()
    if context.event.source == "clear":
        SddReminder(context.project, context.agent).hand_over()
        context.form_states().note_latest_session()
    drop_copies_of(context.agent.folder.parent)
    return Answer()
