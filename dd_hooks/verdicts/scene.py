"""One step of a conversation, ready to be played."""

from dataclasses import dataclass

from dd_hooks.history.steps import Step
from dd_hooks.hosts.event import Event
from dd_hooks.shell.model import Line


@dataclass
class Scene:
    number: int  # of the step, in its conversation
    step: Step
    shown_as: Step  # the step itself; or, for the end of a turn, the last thing that its agent said or did
    events: list[Event]  # those that the hook would have got
    line: Line | None  # of a command

    @property
    def counts(self) -> bool:
        """False for what a fork copied, and for what is older than was asked for."""
        return self.step.counts and bool(self.shown_as.row.role)
