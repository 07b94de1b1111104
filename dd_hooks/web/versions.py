"""The memories that a form showed, each with its version, so that nobody decides on an unseen text."""

from collections.abc import Iterable

from dd_hooks.engine.native import digest
from dd_hooks.memory.drafting import rehashed
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.state.project import Project


def versions_of(memories: Iterable[MemoryFile]) -> str:
    """The first is the one that the form is about."""
    return " ".join(f"{each.memory.id}:{each.version}" for each in memories)


def versions_in(sent: str) -> dict[str, str]:
    pairs = (each.partition(":") for each in sent.split())
    return {memory_id: version or "?" for memory_id, _, version in pairs}


def evidence_version(project: Project, loaded: MemoryFile) -> str:
    """The version of the files that confirming it would vouch for."""
    return digest(loaded.memory.id, repr(rehashed(project, loaded)))
