"""How a turn ends, in terms that no host owns."""


class TurnEnd:
    def __init__(self) -> None:
        self.waits_for_subagent = False
        self.tasks: list[str] | None = None  # the commands that still run; None if the host does not say
