"""The commands that the person ran in the agent's client, as with `! npm test`."""

from __future__ import annotations

from dd_hooks.checks.planned import PlannedCall
from dd_hooks.engine.keys import FORMS_WITH_STATE
from dd_hooks.hook.actions.shell import follow
from dd_hooks.hosts.persons_runs import persons_runs
from dd_hooks.shell.model import LONGEST_COMMAND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.call import Call
    from dd_hooks.hook.context import Context


def catch_up_on_persons_runs(context: Context) -> None:
    """This is put off until a debt may speak, which spares other events the reading."""
    event = context.event
    if event.transcript:
        for call, cwd, started in persons_runs(event.transcript, event.cwd):
            note_persons_run(context, call, cwd, started)


def note_persons_run(context: Context, call: Call, cwd: str, started: int | None) -> None:
    """Only the checks that keep state hear of it: it is not the agent's deed, and nothing is said of it."""
    if not context.index.has(FORMS_WITH_STATE) or len(call.command) > LONGEST_COMMAND:
        return
    project = context.project
    if project.at(cwd) is not project:
        return
    planned = PlannedCall(
        project, cwd, call, follow(project, call, cwd, context.env), context.workspace().tree
    )
    with context.form_states() as states:
        for state in states:
            state.after_persons_call(planned, started)
