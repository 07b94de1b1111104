"""A git change as a reviewer should hear of it: what it does to memories, and which ones it bears on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from dd_hooks.checks.forms.definitions import KEYS
from dd_hooks.engine.compiled import Glob
from dd_hooks.engine.globs import matches, matches_any
from dd_hooks.engine.keys import is_under_dd
from dd_hooks.engine.text import some_of
from dd_hooks.gate.git_range import GitRange
from dd_hooks.gate.judgement import waiver_notices
from dd_hooks.gate.notices import ChangeNotice, notices
from dd_hooks.gate.store_changes import Deed, MemoryChange, changed_fields, memory_changes
from dd_hooks.memory.format.schema import LIVE
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.showing import check_text, clause_text
from dd_hooks.memory.store import Store
from dd_hooks.state.sources import Source

_MOST_FILES = 3


@dataclass
class Item:
    id: str
    topic: str
    title: str
    file: str
    source: str  # empty for the project's own
    details: list[str]

    @classmethod
    def about(cls, loaded: MemoryFile, details: list[str]) -> Self:
        memory = loaded.memory
        return cls(memory.id, memory.topic, memory.title, loaded.path, loaded.source.label, details)


@dataclass
class ChangeReview:
    added: list[Item]
    proposed: list[Item]
    revised: list[Item]
    retired: list[Item]
    touched: list[Item]
    notices: list[ChangeNotice]


def review(store: Store, span: GitRange, env: Mapping[str, str]) -> ChangeReview:
    changes = memory_changes(store, span)

    def items(deed: Deed) -> list[Item]:
        return [Item.about(change.latest, _in_words(change)) for change in changes if change.deed == deed]

    return ChangeReview(
        items("added"),
        items("proposed"),
        items("revised"),
        items("retired"),
        _touched(store, span, Repository(store.project, env)),
        notices(store, span, changes) + waiver_notices(store, span),
    )


def _in_words(change: MemoryChange) -> list[str]:
    before, after = change.before, change.after
    if after is None:
        return ["Its file is gone, or no longer valid."]
    if change.deed == "retired":
        reason = after.memory.archive_note.get("reason")
        return [f"It is now {after.memory.status}" + (f": {reason}" if reason else ".")]
    if before is None:
        return [
            f"{key.capitalize()}: {text}"
            for key in ("body", "triggers", "check")
            if (text := _text(after, key))
        ]
    lines = []
    for key in changed_fields(before, after):
        old, new, name = _text(before, key), _text(after, key), key.replace("_", " ").capitalize()
        if old == new:
            lines.append(f"{name}: brought up to date.")
        else:
            lines += [f"{name} was: {old or '(none)'}", f"{name} is now: {new or '(none)'}"]
    return lines


def _text(loaded: MemoryFile, key: str) -> str:
    memory = loaded.memory
    if key == "triggers":
        return "; or ".join(map(clause_text, memory.triggers))
    if key == "check":
        keys = memory.check.model_dump(exclude_defaults=True, exclude={"examples"}) if memory.check else {}
        spelled = (f"{name}: {_spelled(name, value)}" for name, value in keys.items())
        return f"{check_text(memory.check)} {'; '.join(spelled)}".strip()
    if key == "silent":
        return "yes" if loaded.is_silent else "no"
    if key == "evidence":
        return ", ".join(each.path or each.summary for each in memory.evidence)
    if key == "revisit_when":
        return ", ".join(
            f"{each.kind} {each.date or each.path} {each.description}" for each in memory.revisit_when
        )
    return loaded.source.folder if key == "store" else str(getattr(memory, key))


def _spelled(name: str, value: object) -> str:
    return (
        ", ".join(map(KEYS[name].as_text, value)) if name in KEYS and isinstance(value, list) else str(value)
    )


def _touched(store: Store, span: GitRange, repository: Repository) -> list[Item]:
    """Return first those whose evidence changes, and then the others by how few files they are about.

    Personal memories are left out, since this is written to be posted.
    """
    paths = sorted(path for path in span.statuses if not is_under_dd(path))
    if not paths:
        return []
    found: list[tuple[Item, list[Glob]]] = []
    for summary in store.summaries():
        if summary["status"] not in LIVE or summary["overridden"] or Source.of(summary).is_personal:
            continue
        loaded = store.load(summary)
        cited = [loaded.source.package + each.path for each in loaded.memory.evidence if each.type == "file"]
        details = []
        globs: list[Glob] = []
        reached = []
        for path in paths:
            reaching = _globs_reaching(loaded, path)
            if reaching:
                reached.append(path)
                globs += reaching
        if reached:
            details.append(f"It is about {some_of(reached, _MOST_FILES)}.")
        if changed := [path for path in cited if path in span.statuses]:
            details.append(f"Its evidence changes: {some_of(changed, _MOST_FILES)}.")
            globs = []
        if details:
            found.append((Item.about(loaded, details), globs))
    reach = repository.reach(glob for _, globs in found for glob in globs)

    def rank(entry: tuple[Item, list[Glob]]) -> tuple[int, str, str]:
        item, globs = entry
        breadth = min((len(reach[glob["text"]]) for glob in globs), default=-1)
        return breadth, item.topic, item.file

    return [item for item, _ in sorted(found, key=rank)]


def _globs_reaching(loaded: MemoryFile, path: str) -> list[Glob]:
    scopes = [(clause["paths"], clause["not_paths"]) for clause in loaded.rule["clauses"]]
    if check := loaded.rule["check"]:
        scopes.append((check["watched"] + check["touched"], check["not_paths"]))
    reaching = []
    for globs, excluded in scopes:
        if not matches_any(excluded, path):
            reaching += [glob for glob in globs if matches(glob, path)]
    return reaching
