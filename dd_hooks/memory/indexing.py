"""Rebuilding the index. Only the files that changed are compiled again."""

from __future__ import annotations

import os
import time
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from dd_hooks.engine.compiled import Rule
from dd_hooks.engine.keys import rule_keys, watched_globs
from dd_hooks.engine.native import checksum
from dd_hooks.state import index as layout
from dd_hooks.state.files import Stamp, stamp
from dd_hooks.state.folder import SEAL_SIZE, Damaged, seal
from dd_hooks.state.index import Index, IndexWriter, listing_checksum, memory_files, stray_files
from dd_hooks.state.project import CONFIG, MEMORIES
from dd_hooks.state.shapes import Entry, Header, Settings, Summary

if TYPE_CHECKING:
    from dd_hooks.memory.loading import Loaded

MOST_MEMORIES = 20_000


def build(root: str, previous: Index | None, seconds: float) -> bytes:
    """The content of a fresh index.

    Past `seconds` the remaining files are left for the next build, so that a huge store cannot hold an event.
    """
    deadline = time.monotonic() + seconds
    folder_stamp, config_stamp = stamp(os.path.join(root, MEMORIES)), stamp(os.path.join(root, CONFIG))
    files, problems = _list_files(root)
    known = catalog(previous)
    entries: dict[str, Entry] = {}
    complete = True
    for name in sorted(files):
        if name in known and known[name].stamp is not None and known[name].stamp == files[name]:
            entries[name] = known[name]
        elif time.monotonic() > deadline:
            complete = False
        elif entry := _compile(root, name):
            entries[name] = entry
    if not complete:
        problems.append(
            "The store is large and still being compiled; some memories count from a later event."
        )
    settings, config_problems = _settings(root, previous, config_stamp)
    listing = listing_checksum(
        {name: entries[name].stamp if name in entries else files[name] for name in files}
    )
    header = _header(settings, config_problems + problems)
    header["warnings"] = [f"{path} {cause}; {remedy}." for path, (cause, remedy) in stray_files(root).items()]
    header["folder_stamp"] = folder_stamp if complete and listing else None
    header["config_stamp"], header["listing"] = config_stamp, listing
    return assemble(entries, header)


def index_of(memories: list[Loaded], settings: Settings | None = None) -> Index:
    """An index, held in memory, of just these memories as if they were all live."""
    from dd_hooks.memory.format.config import Config

    entries = {each.name: _with_rule(Entry(None, each.summary()), each.rule) for each in memories}
    return Index.of(assemble(entries, _header(settings or Config().settings(), [])))


def _header(settings: Settings, problems: list[str]) -> Header:
    return {
        "folder_stamp": None,
        "config_stamp": None,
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


def _list_files(root: str) -> tuple[dict[str, Stamp | None], list[str]]:
    try:
        files = memory_files(root)
    except OSError as error:
        return {}, [f"{MEMORIES} cannot be listed ({error.strerror}), so no memory is delivered."]
    if len(files) > MOST_MEMORIES:
        problem = (
            f"{MEMORIES} has {len(files):,} files and only the first {MOST_MEMORIES:,} are read. Remove some."
        )
        return dict(sorted(files.items())[:MOST_MEMORIES]), [problem]
    return files, []


def _settings(root: str, previous: Index | None, config_stamp: Stamp | None) -> tuple[Settings, list[str]]:
    if previous and config_stamp is not None and previous.header["config_stamp"] == config_stamp:
        return previous.header["settings"], [p for p in previous.header["problems"] if p.startswith(CONFIG)]
    from dd_hooks.memory.format.config import read_config, worded

    config, problems = read_config(root)
    return config.settings(), worded(problems)


def _compile(root: str, name: str) -> Entry | None:
    # pydantic takes longer to import than everything else here, and a removed file does not need it.
    from dd_hooks.engine.errors import Invalid, in_one_line
    from dd_hooks.memory.loading import load_file

    path = f"{MEMORIES}/{name}"
    file_stamp = stamp(os.path.join(root, path))
    try:
        loaded = load_file(root, name)
    except Invalid as error:
        return Entry(file_stamp, problems=[f"{path} is left out: {in_one_line(error.problems)}."])
    if loaded is None:
        return None
    entry = Entry(file_stamp, loaded.summary())
    if not loaded.memory.live:
        return entry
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
    topics = defaultdict(list)
    for summary in unique:
        if summary["file"] in places:
            topics[summary["topic"]].append(summary)
    tables: dict[str, dict[str, Any]] = defaultdict(dict)
    for rivals in map(standing, topics.values()):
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
    header["problems"] = _first(
        header["problems"] + [p for entry in entries.values() for p in entry.problems]
    )
    header["warnings"] = _first(
        header["warnings"] + [warning for entry in entries.values() for warning in entry.warnings]
    )
    header["watching"] = checksum(
        b"".join(entry.rule[:SEAL_SIZE] for entry in entries.values() if entry.watched)
    )
    header["candidates"] = sum(summary["status"] == "candidate" for summary in unique)
    layout.forget_decoded()
    return writer.finish(header)


def _one_file_per_id(summaries: list[Summary], header: Header) -> list[Summary]:
    owners: dict[str, Summary] = {}
    for summary in sorted(summaries, key=lambda summary: summary["file"] != f"{summary['id']}.json"):
        if (owner := owners.setdefault(summary["id"], summary)) is not summary:
            header["copies"].add(summary["file"])
            problem = f"id: {owner['file']} has the same one; change it"
            header["problems"].append(f"{MEMORIES}/{summary['file']} is left out: {problem}.")
    return list(owners.values())


def standing(rivals: list[Summary]) -> list[Summary]:
    """The live memories of one topic that no other replaces. If that leaves several, they are disputed."""
    replaced = {summary["replaces"] for summary in rivals if summary["replaces"] != summary["id"]}
    return [summary for summary in rivals if summary["id"] not in replaced] or rivals


def _first(messages: list[str], most: int = 20) -> list[str]:
    """Every event reads the header, so it must stay small."""
    rest = [f"And {len(messages) - most:,} more: run `dd-hooks health`."] if len(messages) > most else []
    return [message[:600] for message in messages[:most]] + rest
