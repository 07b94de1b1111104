"""The person has sent a prompt."""

from __future__ import annotations

from dd_hooks.hook.actions import prompt_actions
from dd_hooks.hook.delivery import inform
from dd_hooks.state.calls import Calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.event import Answer
    from dd_hooks.hook.visit import Visit


def handle(visit: Visit) -> Answer:
    event = visit.event
    calls = Calls(visit.project, visit.agent.name)
    if event.is_notice:
        calls.end_own(event.prompt)
        return inform(visit, [], [])
    calls.end_own()
    visit.agent.probe()
    epoch = visit.record["epoch"]
    # A pause that is still unanswered keeps its promise: the agent may have stopped to ask the person.
    epoch["paused"] = {call: False for call, repeated in epoch["paused"].items() if not repeated}
    if visit.wants_lessons():
        from dd_hooks.hook.lessons import note_prompt

        note_prompt(visit)
    return inform(visit, [], visit.index.matches(prompt_actions(visit.project, event.prompt, event.cwd)))
