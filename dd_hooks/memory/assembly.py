"""Laying compiled memories out as an index: its tables, and the header that every event reads."""

from collections import defaultdict
from typing import Any

from dd_hooks.engine.native import checksum
from dd_hooks.memory.topics import by_store_and_topic, overridden, owners_of_ids, standing
from dd_hooks.state import index as layout
from dd_hooks.state.folder import SEAL_SIZE, seal
from dd_hooks.state.index import IndexWriter
from dd_hooks.state.project import MEMORIES
from dd_hooks.state.shapes import Entry, Header, Summary

UPGRADE = "Upgrade dd-hooks"  # starts the one problem that is nobody's fault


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
