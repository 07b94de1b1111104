"""What a git change does to the memories and the config."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.folder_globs import is_listed
from dd_hooks.insight.git_range import GitRange
from dd_hooks.memory.format.config import Config
from dd_hooks.memory.format.schema import CONTENT, Fields
from dd_hooks.memory.loading import Loaded, load_fields
from dd_hooks.memory.store import Store
from dd_hooks.state.json_files import parse_object
from dd_hooks.state.project import CONFIG, MEMORIES
from dd_hooks.state.sources import OWN, Source

Deed = Literal["added", "proposed", "revised", "retired"]
_ONLY_WORDS = ("say", "examples")
_STRICTER_WITH_MORE = ("paths", "if_changed", "if_touched", "before", "on")
_STRICTER_WITH_FEWER = ("not_paths", "skip", "unless_ran", "unless_changed")
_FIRMNESS = {"report": 0, None: 1, "pause": 2, "ask": 3}


@dataclass
class MemoryChange:
    deed: Deed
    before: Loaded | None
    after: Loaded | None  # None if its file is gone or no longer valid

    @property
    def latest(self) -> Loaded:
        loaded = self.after or self.before
        assert loaded is not None
        return loaded


@dataclass(frozen=True)
class Notice:
    """Something that lets more through, which a reviewer should have seen."""

    kind: Literal["check_removed", "check_weakened", "check_waived", "config_changed", "include_changed"]
    path: str
    line: int
    memory: str
    title: str
    message: str


def memory_changes(store: Store, span: GitRange) -> list[MemoryChange]:
    """A memory and the revision that supersedes it are one change."""
    config = store.config
    sources = {path: source for path in span.statuses if (source := _source_of(config, path))}
    old = _loaded(span.contents_before(list(sources)), sources)
    new = _loaded(span.contents_now(list(sources)), sources)
    was_live = {memory_id: each for memory_id, each in old.items() if each.memory.live}
    ended = {key: each for key, each in was_live.items() if key not in new or not new[key].memory.live}
    changes = []
    for memory_id, after in new.items():
        if after.memory.status == "candidate" and memory_id not in old:
            changes.append(MemoryChange("proposed", None, after))
        if not after.memory.live:
            continue
        before = was_live.get(memory_id) or ended.pop(_predecessor(after, ended), None)
        if before is None:
            changes.append(MemoryChange("added", None, after))
        elif changed_fields(before, after):
            changes.append(MemoryChange("revised", before, after))
    changes += [MemoryChange("retired", before, new.get(key)) for key, before in ended.items()]
    return sorted(changes, key=lambda change: (change.latest.memory.topic, change.latest.path))


def changed_fields(before: Loaded, after: Loaded) -> list[str]:
    old, new = before.memory.model_dump(), after.memory.model_dump()
    moved = ["store"] if before.source.folder != after.source.folder else []
    return [key for key in (*CONTENT, "status") if old[key] != new[key]] + moved


def notices(store: Store, span: GitRange, changes: list[MemoryChange]) -> list[Notice]:
    found = [notice for change in changes if (notice := _about_check(change))]
    found += _overriding(store, changes)
    if CONFIG in span.statuses:
        old, new = _settings(span.contents_before([CONFIG])), _settings(span.contents_now([CONFIG]))
        for key in sorted(key for key in old.keys() | new.keys() if old.get(key) != new.get(key)):
            message = (
                f"This change alters the config: {key} was {_shown(old, key)}, and is {_shown(new, key)}."
            )
            found.append(Notice("config_changed", CONFIG, 1, "", "", message))
    for folder in store.config.include:
        for path in span.statuses:
            if f"{folder}/".startswith(f"{path}/"):
                message = f"This change moves {path}, and with it the memories included from {folder}."
                found.append(Notice("include_changed", path, 1, "", "", message))
    return found


def _source_of(config: Config, path: str) -> Source | None:
    folder, _, name = path.rpartition("/")
    if not name.lower().endswith(".json"):
        return None
    package = folder.removesuffix(f"/{MEMORIES}")
    if folder == MEMORIES:
        return OWN
    if package != folder and is_listed(package, config.packages):
        return Source.of_package(package)
    return Source("included", folder) if folder in config.include else None


def _loaded(contents: dict[str, bytes], sources: dict[str, Source]) -> dict[str, Loaded]:
    by_id = {}
    for path, content in contents.items():
        with suppress(Invalid):  # it counts as absent, as it does for the hook
            loaded = load_fields(parse_object(content), os.path.basename(path), sources[path])
            by_id[loaded.memory.id] = loaded
    return by_id


def _predecessor(after: Loaded, ended: dict[str, Loaded]) -> str:
    for memory_id, before in ended.items():
        is_on_its_topic = (before.source.folder, before.memory.topic) == (
            after.source.folder,
            after.memory.topic,
        )
        if is_on_its_topic or memory_id == after.memory.replaces:
            return memory_id
    return ""


def _about_check(change: MemoryChange) -> Notice | None:
    before, after = change.before, change.after
    if before is None or before.memory.check is None or before.check_problems:
        return None
    memory, path = before.memory, change.latest.path
    if change.deed == "retired" or after is None or after.memory.check is None or after.check_problems:
        return Notice(
            "check_removed",
            path,
            1,
            memory.id,
            memory.title,
            f'This change removes the check of "{memory.title}".',
        )
    old, new = before.memory.check.model_dump(), after.memory.check.model_dump()
    looser = [
        key for key in new if old.get(key) != new[key] and not _is_no_looser(key, old.get(key), new[key])
    ]
    if after.source.package not in ("", before.source.package):
        looser.append("its package")
    if not looser:
        return None
    message = f'This change may weaken the check of "{memory.title}": it alters {", ".join(looser)}.'
    return Notice("check_weakened", path, 1, memory.id, memory.title, message)


def _is_no_looser(key: str, old: object, new: object) -> bool:
    """Only what is plainly so: two patterns cannot be compared."""
    if key == "enforce":
        return _FIRMNESS[str(new) if new else None] > _FIRMNESS[str(old) if old else None]
    if isinstance(old, list) and isinstance(new, list) and key in _STRICTER_WITH_MORE:
        return bool(old) and set(old) <= set(new)  # an empty list stands for the widest default
    if isinstance(old, list) and isinstance(new, list) and key in _STRICTER_WITH_FEWER:
        return set(new) <= set(old)
    return key in _ONLY_WORDS or (key.startswith("unless_") and not new)


def _overriding(store: Store, changes: list[MemoryChange]) -> list[Notice]:
    """Taking an included memory's topic switches its check off."""
    taken = {
        change.latest.memory.topic: change.latest.path
        for change in changes
        if change.deed == "added"
        or (change.before and change.before.memory.topic != change.latest.memory.topic)
    }
    return [
        Notice(
            "check_removed",
            taken[each["topic"]],
            1,
            each["id"],
            each["title"],
            f'This change overrides the included check of "{each["title"]}".',
        )
        for each in store.summaries()
        if each["overridden"]
        and each["source"] == "included"
        and each["has_check"]
        and each["topic"] in taken
    ]


def _settings(contents: dict[str, bytes]) -> Fields:
    try:
        return parse_object(contents.get(CONFIG, b"{}"))
    except Invalid:  # the defaults apply
        return {}


def _shown(settings: Fields, key: str) -> str:
    return json.dumps(settings[key], ensure_ascii=False)[:200] if key in settings else "not set"
