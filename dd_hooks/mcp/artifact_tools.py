"""Engram's tools, under Engram's names and arguments. Unknown arguments are ignored."""

import json
import os
import re
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from dd_hooks.artifacts.catalogue import PREVIEW_LENGTH, Filter
from dd_hooks.artifacts.changes import all_changes, change_of, load_change
from dd_hooks.artifacts.document import Document
from dd_hooks.artifacts.keys import is_sdd
from dd_hooks.artifacts.library import Library, Shelved
from dd_hooks.artifacts.writing import Writer
from dd_hooks.engine.text import counted, one_line
from dd_hooks.mcp.tool import current_store, tool
from dd_hooks.memory.schema import AnyCase

_LONGEST_LISTING = 100


def _number(value: object) -> int:
    match = re.fullmatch(r"\s*#?(?:obs_)?#?([0-9]{1,16})(?:\.0)?\s*", str(value), re.IGNORECASE)
    if match is None:
        raise ValueError(f"{str(value)[:40]!r} is not an id such as 123 or '#123'; find it with mem_search")
    return int(match[1])


Id = Annotated[int, BeforeValidator(_number, json_schema_input_type=int | str)]
Scope = Annotated[
    Literal["project", "personal", ""], AnyCase, Field(json_schema_extra={"enum": ["project", "personal"]})
]


class Nothing(BaseModel):
    pass


class Context(BaseModel):
    project: str = ""
    scope: Scope = ""


class Save(Context):
    content: str
    title: str = ""
    type: str = ""
    topic_key: str = Field("", description="Saving to the same key again replaces the text and keeps the id")


class Search(Context):
    query: str = Field(description="An exact key, a prefix such as sdd/my-change/, a glob, or words")
    type: str = ""
    limit: int = Field(0, ge=0)


class Reference(BaseModel):
    id: Id


class Update(Reference):
    content: str | None = None
    title: str = ""
    type: str = ""
    scope: Scope = ""
    topic_key: str = ""


class Delete(Reference):
    hard_delete: bool = Field(False, description="Also erase its earlier versions")


class SessionSummary(BaseModel):
    content: str
    project: str = ""


def _library() -> Library:
    store = current_store()
    return Library(store.project, store.project_id, os.environ, share_notes=store.config.share_notes)


def _heading(document: Document) -> str:
    return f"#{document.id} ({one_line(document.type)}) {one_line(document.title)}"


def _of_change(*documents: Document) -> str:
    """The hook reads this at the end of an answer's first line, to learn which change the agent is on."""
    changes = {change_of(document.key) * (document.scope == "project") for document in documents}
    return f" | SDD change: {name}" if len(changes) == 1 and (name := changes.pop()) else ""


def _saved(library: Library, verb: str, saved: Shelved) -> str:
    document = saved.document
    place = (
        "privately, outside the repository"
        if saved.shelf.private
        else f"in {saved.shelf.folder}/{saved.file}"
    )
    notes = []
    if not saved.shelf.private and (name := change_of(document.key)):
        notes = load_change(library.project.root, name).notes_on(document.key.split("/", 2)[2])
    elif document.key.startswith("sdd/") and document.key.count("/") == 1:
        notes = ["The convention's keys are sdd/{change}/{artifact type}."]
    return "\n".join(
        [
            f"{verb} {_heading(document)}{_of_change(document)}",
            f"Kept {place}.",
            *(f"Note: {n}" for n in notes),
        ]
    )


def _previews(documents: list[Document]) -> list[str]:
    return [
        f"\n[{number}] {_heading(each)}"
        + f"\n    topic_key: {each.key}" * (each.key not in ("", each.title))
        + f"\n    Preview: {one_line(each.content, PREVIEW_LENGTH)}"
        for number, each in enumerate(documents, 1)
    ] + ["\nThese are previews. For the whole text, call mem_get_observation(id)."] * bool(documents)


@tool(Save)
def mem_save(save: Save) -> str:
    """Save a document. Keys under sdd/ and sdd-init/ become files in the repository; the rest stay private.
    Text in <private></private> is redacted. For a lasting lesson about the code, use memory_propose instead.
    """
    key = save.topic_key or save.title * (is_sdd(save.title) and " " not in save.title)
    library = _library()
    given = Document(0, key, save.title, save.content, save.type, save.project, save.scope or "project")
    return _saved(library, "Saved", Writer(library).save(given))


@tool(Search, read_only=True)
def mem_search(search: Search) -> str:
    """Find saved documents. Gives ids and previews; mem_get_observation gives the whole text."""
    library, only = _library(), Filter(search.project, search.type, search.scope)
    limit = min(search.limit or (_LONGEST_LISTING if "/" in search.query else 10), _LONGEST_LISTING)
    found = library.search(search.query, only, limit + 1)
    lines = [
        f"Found {counted(len(found[:limit]), 'observation')}{_of_change(*found)}"
        if found
        else "No observations found."
    ]
    lines += ["There are more: narrow the query, or raise `limit`."] * (len(found) > limit)
    if not found and search.project:
        names = sorted(
            {
                one_line(each.project)
                for each in library.search(search.query, replace(only, project=""), limit)
            }
        )
        lines += [f"There are hits under another project name: {', '.join(names)}. Search with that."] * bool(
            names
        )
    return "\n".join(
        [*lines, *_previews(found[:limit]), *(f"Left out: {one_line(p)}" for p in library.problems())]
    )


@tool(Reference, read_only=True)
def mem_get_observation(reference: Reference) -> str:
    """The whole text of one document."""
    document = _library().get(reference.id).document
    details = {"topic_key": document.key, "project": document.project, "scope": document.scope}
    line = " | ".join(f"{name}: {one_line(value)}" for name, value in details.items() if value)
    return f"{_heading(document)}{_of_change(document)}\n{line}\n\n{document.content}"


@tool(Update)
def mem_update(update: Update) -> str:
    """Change the given fields of a document. `content` replaces the whole text; the earlier one is kept."""
    changes = {"title": update.title, "type": update.type, "scope": update.scope, "key": update.topic_key}
    given = {name: value for name, value in changes.items() if value}
    library = _library()
    saved = Writer(library).update(
        update.id, given | ({} if update.content is None else {"content": update.content})
    )
    return _saved(library, "Updated", saved)


@tool(Delete)
def mem_delete(delete: Delete) -> str:
    """Delete a document. Its text stays in the local history unless hard_delete is set."""
    return f"Deleted {_heading(Writer(_library()).delete(delete.id, for_good=delete.hard_delete).document)}"


@tool(Context, read_only=True)
def mem_context(context: Context) -> str:
    """What was going on: the SDD changes in progress, and the latest documents and session summaries."""
    library = _library()
    recent = library.recent(Filter(context.project, scope=context.scope), 10)
    changes = [change for change in all_changes(library.project.root) if change.next_phase]
    lines = [
        f"In progress: {one_line(change.name)}, next phase {change.next_phase}." for change in changes[:10]
    ]
    return "\n".join(
        [*lines, "Most recent first:" if recent else "No observations found.", *_previews(recent)]
    )


@tool(SessionSummary)
def mem_session_summary(summary: SessionSummary) -> str:
    """Save a summary of this session, for mem_context to show in the next."""
    library = _library()
    title = f"Session summary: {summary.project or library.name}"
    given = Document(0, "", title, summary.content, "session_summary", summary.project)
    return _saved(library, "Saved", Writer(library).save(given))


@tool(Nothing, read_only=True)
def mem_current_project(_: Nothing) -> str:
    """The name and folder of the current project."""
    library = _library()
    return json.dumps({"project": library.name, "project_path": library.project.root})


TOOLS = [
    *(mem_save, mem_search, mem_get_observation, mem_update, mem_delete),
    *(mem_context, mem_session_summary, mem_current_project),
]
