"""Storing what an importer made, so that running it again adds nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from dd_hooks.engine.errors import Invalid, in_one_line
from dd_hooks.memory.lifecycle import Lifecycle, changing
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.store import Store, short_id


@dataclass
class Converted:
    source: str
    result: Literal["added", "present", "skipped", "left"] = "skipped"  # left: where it is, on purpose
    detail: str = ""
    drafts: list[MemoryFile] = field(default_factory=list)


def store_all(
    store: Store, sources: Iterable[str], convert: Callable[[str], Converted], *, dry_run: bool
) -> list[Converted]:
    """One source that fails is one result, and the rest go on."""
    results = []
    with changing(store, dry_run=dry_run) as lifecycle:
        for source in sources:
            try:
                converted = convert(source)
                new = [draft for draft in converted.drafts if not lifecycle.has(draft)]
                notes = [lifecycle.adopt(draft) for draft in new]
            except Invalid as error:
                converted = Converted(source, "skipped", in_one_line(error.problems))
            else:
                if new:
                    converted.result = "added"
                    converted.detail = "; ".join(filter(None, [converted.detail, *notes]))
                elif converted.drafts:
                    converted.result = "present"
                    converted.detail = _if_superseded(lifecycle, converted.drafts[0])
            results.append(converted)
    return results


def _if_superseded(lifecycle: Lifecycle, draft: MemoryFile) -> str:
    """As when a rule file has been changed, imported, and changed back."""
    if lifecycle.status_of(draft) != "superseded":
        return ""
    return f"but superseded; `dd-hooks restore {short_id(draft.memory.id)}` brings it back"
