"""What to know before committing a memory that a teammate's release cannot follow."""

from contextlib import suppress

from dd_hooks.memory.format.releases import needed_by
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store


def note_on_older_releases(store: Store, memories: list[MemoryFile]) -> str:
    """Given once for a store, and otherwise empty."""
    release = next(
        filter(None, (needed_by(each.memory) for each in memories if not each.source.is_personal)), ""
    )
    with suppress(OSError):  # better twice than never
        if not (release and store.project.shared_state.claim(f"told-of-{release}")):
            return ""
    return (
        f"Checks of this kind are new in dd-hooks {release}. An older release leaves them out or ignores "
        "their branches, and its `dd-hooks check` may exit 2. Have teammates and CI upgrade first."
    )
