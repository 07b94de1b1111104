"""What a check makes of one moment of history. No event imports this."""

from dataclasses import dataclass, field

from dd_hooks.checks.finding import Finding


@dataclass
class Ruling:
    """The moment gave the check something to judge. With no findings, the check was kept."""

    memory: str
    findings: list[Finding] = field(default_factory=list)
    is_doubtful: bool = False  # the transcript could be read either way
