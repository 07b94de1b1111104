"""What a memory keeps under `review.switched`: when, while it was live, it began or ceased to be enforced."""

from contextlib import suppress
from datetime import datetime

from pydantic import BaseModel

from dd_hooks.memory.drafting import now
from dd_hooks.memory.format.schema import Memory
from dd_hooks.memory.loading import MemoryFile


class Switch(BaseModel):
    at: str
    enforced: bool  # from then on


def is_enforced(memory: Memory) -> bool:
    """Whether it has a check that can speak to the agent."""
    return memory.check is not None and memory.check.given.get("enforce") != "watch"


def switches_of(memory: Memory) -> list[Switch]:
    entries = (memory.review.model_extra or {}).get("switched")
    switches = []
    for entry in entries if isinstance(entries, list) else []:
        with suppress(ValueError):  # of the entry's shape, or of its time
            switch = Switch.model_validate(entry)
            datetime.fromisoformat(switch.at)
            switches.append(switch)
    return switches


def noting_switch(before: MemoryFile, after: MemoryFile) -> MemoryFile:
    if not before.memory.live or is_enforced(before.memory) == is_enforced(after.memory):
        return after
    switches = [*switches_of(before.memory), Switch(at=now(), enforced=is_enforced(after.memory))]
    return after.with_review_note("switched", [switch.model_dump() for switch in switches])
