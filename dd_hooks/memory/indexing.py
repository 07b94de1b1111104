"""Rebuilding the index. Only the files that changed are compiled again."""

from __future__ import annotations

import os
import time
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from dd_hooks.engine.compiled import Rule
from dd_hooks.engine.keys import rule_keys, watched_globs
from dd_hooks.engine.native import checksum
from dd_hooks.memory.copied import derived_id, has_derived_id, originals_of_copies, warnings_of_copies
from dd_hooks.memory.sourcing import find_sources
from dd_hooks.memory.topics import by_store_and_topic, overridden, owners_of_ids, standing
from dd_hooks.state import index as layout
from dd_hooks.state.files import Stamp, stamp
from dd_hooks.state.folder import SEAL_SIZE, Damaged, personal_memories, seal
from dd_hooks.state.index import Index, IndexWriter, listing_checksum
from dd_hooks.state.project import CONFIG, MEMORIES, Project
from dd_hooks.state.shapes import Entry, Header, Settings, Summary
from dd_hooks.state.sources import Source, packages_with_stores

if TYPE_CHECKING:
    from dd_hooks.memory.loading import MemoryFile

MOST_MEMORIES = 20_000
UPGRADE = "Upgrade dd-hooks"  # starts the one problem that is nobody's fault


def build(project: Project, previous: Index | None, seconds: float) -> bytes:
    """The content of a fresh index.

    Past `seconds` the remaining files are left for the next build, so that a huge store cannot hold an event.
    """
    deadline, root = time.monotonic() + seconds, project.root
    # Each is stamped before it is read, so that a change in between makes the index stale.
    stamps = {
        path: stamp(os.path.join(root, path)) for path in (CONFIG, personal_memories(project.home.env).path)
    }
    settings, config_problems = _settings(root, previous, stamps[CONFIG])
    packages = packages_with_stores(root, settings["packages"])
    sources, left_out = find_sources(project, packages, settings["include"])
    problems = [f"{problem}." for problem in left_out]
    stamps |= {source.folder: stamp(os.path.join(root, source.folder)) for source in sources}
    files = _list_files(root, sources, problems)
    by_folder = {source.folder: source for source in sources}
    known = catalog(previous) if previous and _have_same_kinds(previous.sources(), by_folder) else {}
    entries: dict[str, Entry] = {}
    complete = True
    for path, file_stamp in files.items():
        if path in known and file_stamp is not None and known[path].stamp == file_stamp:
            entries[path] = known[path]
        elif time.monotonic() > deadline:
            complete = False
        elif entry := _compile(root, by_folder[path.rpartition("/")[0]], path):
            entries[path] = entry
    originals = originals_of_copies(project, [entry.summary for entry in entries.values() if entry.summary])
    complete &= _give_copies_ids(root, entries, originals, deadline)
    if not complete:
        problems.append(
            "The store is large and still being compiled; some memories count from a later event."
        )
    listing = listing_checksum(
        {name: entries[name].stamp if name in entries else files[name] for name in files}
    )
    header = _header(settings, config_problems + problems)
    strays = [stray for source in sources for stray in source.strays(root).items()]
    header["warnings"] = [f"{path} {cause}; {remedy}." for path, (cause, remedy) in strays]
    header["warnings"] += warnings_of_copies(originals)
    header["stamps"] = stamps if complete and listing else {**stamps, MEMORIES: None}
    header["sources"] = [(source.kind, source.folder) for source in sources]
    header["packages"], header["listing"] = packages, listing
    return assemble(entries, header)


def _give_copies_ids(
    root: str, entries: dict[str, Entry], originals: dict[str, str], deadline: float
) -> bool:
    """Compile again what has become a copy, or has ceased to be one. False if time ran out."""
    is_done = True
    for path, entry in list(entries.items()):
        if entry.summary is None or has_derived_id(entry.summary) == (path in originals):
            continue
        if time.monotonic() > deadline:
            is_done = False
        else:
            entries[path] = _compile(root, Source.of(entry.summary), path, is_copy=path in originals) or entry
    return is_done


def _have_same_kinds(earlier: list[Source], by_folder: dict[str, Source]) -> bool:
    """A folder that was a package's and is now included compiles differently."""
    return all(by_folder.get(source.folder, source).kind == source.kind for source in earlier)


def index_of(memories: list[MemoryFile], settings: Settings | None = None) -> Index:
    """An index, held in memory, of just these memories as if they were all live."""
    from dd_hooks.memory.format.config import Config

    entries = {each.path: _with_rule(Entry(None, each.summary()), each.rule) for each in memories}
    header = _header(settings or Config().settings(), [])
    header["packages"] = sorted({each.source.package.removesuffix("/") for each in memories} - {""})
    return Index.of(assemble(entries, header))


def _header(settings: Settings, problems: list[str]) -> Header:
    return {
        "stamps": {MEMORIES: None},
        "sources": [],
        "packages": [],
        "overridden": set(),
        "listing": None,
        "settings": settings,
        "tables": {},
        "watching": b"",
        "disputed": set(),
        "copies": set(),
        "problems": problems,
        "warnings": [],
        "candidates": 0,
    }


def catalog(index: Index | None) -> dict[str, Entry]:
    """What an index knows of each file; nothing, if it is damaged."""
    if index is None:
        return {}
    try:
        stored = index.table(layout.CATALOG)
        return {
            name: Entry._make((*fields, index.sealed(place) if place else b""))
            for name, (*fields, place) in stored.items()
        }
    except Damaged:
        return {}


def _list_files(root: str, sources: list[Source], problems: list[str]) -> dict[str, Stamp | None]:
    files: dict[str, Stamp | None] = {}
    for source in sources:
        try:
            files.update(sorted(source.files(root).items()))
        except OSError as error:
            problems.append(
                f"{source.folder} cannot be listed ({error.strerror}), so no memory is delivered from it."
            )
    if len(files) > MOST_MEMORIES:
        problems.append(
            f"There are {len(files):,} memory files and only the first "
            f"{MOST_MEMORIES:,} are read. Remove some."
        )
    return dict(list(files.items())[:MOST_MEMORIES])


def _settings(root: str, previous: Index | None, config_stamp: Stamp | None) -> tuple[Settings, list[str]]:
    if previous and config_stamp is not None and previous.header["stamps"].get(CONFIG) == config_stamp:
        return previous.header["settings"], [p for p in previous.header["problems"] if p.startswith(CONFIG)]
    from dd_hooks.memory.format.config import read_config, worded

    config, problems = read_config(root)
    return config.settings(), worded(problems)


def _compile(root: str, source: Source, path: str, *, is_copy: bool = False) -> Entry | None:
    # pydantic takes longer to import than everything else here, and a removed file does not need it.
    from dd_hooks.engine.errors import Invalid, in_one_line
    from dd_hooks.memory.format.releases import NeedsUpgrade, later_release
    from dd_hooks.memory.loading import load_file

    file_stamp = stamp(os.path.join(root, path))
    try:
        loaded = load_file(root, source, path)
    except NeedsUpgrade as error:
        return Entry(file_stamp, needs=error.release)
    except Invalid as error:
        return Entry(file_stamp, problems=[f"{path} is left out: {in_one_line(error.problems)}."])
    if loaded is None:
        return None
    if is_copy:
        loaded = loaded.with_id(derived_id(path))
    entry = Entry(file_stamp, loaded.summary())
    if not loaded.memory.live:
        return entry
    if loaded.check_problems and (release := later_release(loaded.fields)):
        return _with_rule(entry, loaded.rule)._replace(needs=release)
    problems = [f"{path}: its check is left out: {in_one_line(loaded.check_problems)}."]
    return _with_rule(entry, loaded.rule)._replace(
        problems=problems if loaded.check_problems else [],
        warnings=[f"{path}: {warning}." for warning in loaded.warnings],
    )


def _with_rule(entry: Entry, rule: Rule) -> Entry:
    places = {glob["text" if glob["shape"] == "literal" else "folder"] for glob in watched_globs(rule)}
    inside = sorted(place for place in places if ".." not in place.split("/") and "\0" not in place)
    return entry._replace(keys=rule_keys(rule), watched=inside, rule=seal(rule))


def assemble(entries: dict[str, Entry], header: Header) -> bytes:
    writer = IndexWriter()
    places = {name: writer.add(entry.rule) for name, entry in entries.items() if entry.rule}
    unique = _one_file_per_id([entry.summary for entry in entries.values() if entry.summary], header)
    live = [summary for summary in unique if summary["file"] in places]
    header["overridden"] = overridden(live)
    topics = by_store_and_topic([summary for summary in live if summary["id"] not in header["overridden"]])
    tables: dict[str, dict[str, Any]] = defaultdict(dict)
    for rivals in map(standing, topics):
        header["disputed"].update(summary["id"] for summary in rivals if len(rivals) > 1)
        for summary in rivals:
            entry, place = entries[summary["file"]], places[summary["file"]]
            tables[layout.IDS][summary["id"]] = place
            for table, key in entry.keys:
                tables[table].setdefault(key, []).append(place)
            for watched in entry.watched:
                tables[layout.WATCHED][watched] = True
    tables[layout.CATALOG] = {name: (*entry[:-1], places.get(name, 0)) for name, entry in entries.items()}
    header["tables"] = {name: writer.add(seal(table)) for name, table in tables.items()}
    problems = header["problems"] + [p for entry in entries.values() for p in entry.problems]
    header["problems"] = _calls_to_upgrade(entries) + _first(problems)
    header["warnings"] = _first(
        header["warnings"] + [warning for entry in entries.values() for warning in entry.warnings]
    )
    header["watching"] = checksum(
        b"".join(entry.rule[:SEAL_SIZE] for entry in entries.values() if entry.watched)
    )
    header["candidates"] = sum(summary["status"] == "candidate" for summary in unique)
    layout.forget_decoded()
    return writer.finish(header)


def _calls_to_upgrade(entries: dict[str, Entry]) -> list[str]:
    waiting = {path: entry.needs for path, entry in entries.items() if entry.needs}
    if not waiting:
        return []
    from dd_hooks.engine.text import some_of
    from dd_hooks.memory.format.releases import in_order

    release = max(waiting.values(), key=in_order)
    return [f"{UPGRADE} to {release}. Until then, checks are left out: {some_of(list(waiting))}."]


def _one_file_per_id(summaries: list[Summary], header: Header) -> list[Summary]:
    owners = owners_of_ids(summaries)
    for summary in summaries:
        if (owner := owners[summary["id"]]) is not summary:
            header["copies"].add(summary["file"])
            # Copying an included or personal memory into the project is how it is taken over.
            if summary["source"] in ("project", "package"):
                problem = f"id: {owner['file'].removeprefix(MEMORIES + '/')} has the same one; change it"
                header["problems"].append(f"{summary['file']} is left out: {problem}.")
    return list(owners.values())


def _first(messages: list[str], most: int = 20) -> list[str]:
    """Every event reads the header, so it must stay small."""
    rest = [f"And {len(messages) - most:,} more: run `dd-hooks health`."] if len(messages) > most else []
    return [message[:600] for message in messages[:most]] + rest
