"""Engram's tools, under Engram's names and arguments."""

import json
import os
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from dd_hooks.engine.compile.field_types import AnyCase
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.privacy import redact
from dd_hooks.engine.text import counted, one_line
from dd_hooks.mcp.tool import current_store, tool
from dd_hooks.memory.store import slug
from dd_hooks.sdd.catalogue import PREVIEW_LENGTH, Filter
from dd_hooks.sdd.convention import all_changes, change_of, load_change
from dd_hooks.sdd.document import Document
from dd_hooks.sdd.keys import is_structured, parse_id
from dd_hooks.sdd.library import Library, Stored
from dd_hooks.sdd.writing import Writer

_LONGEST_LISTING = 100
_CONTENT = AliasChoices("content", "observation")


def _number(value: object) -> int:
    number = parse_id(str(value))
    if number is None:
        raise ValueError(f"{str(value)[:40]!r} is not an id such as 123 or '#123'; find it with mem_search")
    return number


Id = Annotated[int, BeforeValidator(_number, json_schema_input_type=int | str)]
Scope = Annotated[
    Literal["project", "personal", ""], AnyCase, Field(json_schema_extra={"enum": ["project", "personal"]})
]


class Nothing(BaseModel):
    pass


class ContextQuery(BaseModel):
    project: str = ""
    scope: Scope = ""


class Recent(ContextQuery):
    limit: int = Field(0, ge=0)


class Save(ContextQuery):
    content: str = Field(validation_alias=_CONTENT)
    title: str = ""
    type: str = ""
    topic_key: str = Field("", description="Saving to it again replaces the text")


class Search(Recent):
    query: str = Field(description="An exact key, a prefix such as sdd/my-change/, a glob, or words")
    type: str = ""
    match_mode: Annotated[
        Literal["all", "any", ""], AnyCase, Field(json_schema_extra={"enum": ["all", "any"]})
    ] = ""


class ObservationReference(BaseModel):
    id: Id


class Update(ObservationReference):
    content: str | None = Field(None, validation_alias=_CONTENT)
    find: str = ""
    replace: str | None = None
    project: str = ""
    title: str = ""
    type: str = ""
    scope: Scope = ""
    topic_key: str = ""


class Delete(ObservationReference):
    hard_delete: bool = Field(False, description="Also erase its earlier versions")


class SessionSummary(BaseModel):
    content: str
    project: str = ""


class SessionEnd(BaseModel):
    summary: str = ""


class Subject(BaseModel):
    type: str = ""
    title: str = ""
    content: str = ""


def _library() -> Library:
    store = current_store()
    return Library(store.project, store.certain_project_id, os.environ, share_notes=store.config.share_notes)


def _heading(document: Document) -> str:
    return f"#{document.id} ({one_line(document.type)}) {one_line(document.title)}"


def _of_change(*documents: Document) -> str:
    """The hook reads this at the end of an answer's first line, to learn which change the agent is on."""
    changes = {change_of(document.key) if document.scope == "project" else "" for document in documents}
    return f" | SDD change: {name}" if len(changes) == 1 and (name := changes.pop()) else ""


def _saved(library: Library, verb: str, saved: Stored) -> str:
    document = saved.document
    place = f"in {saved.location.folder}/{saved.file}"
    if saved.location.private:
        place = "privately, outside the repository"
    notes = []
    if not saved.location.private and (name := change_of(document.key)):
        notes = load_change(library.project.root, name).notes_on(document.key.split("/", 2)[2])
    elif document.key.startswith("sdd/") and document.key.count("/") == 1:
        notes = ["The convention's keys are sdd/{change}/{artifact type}."]
    notes += current_store().config_problems
    lines = [f"{verb} {_heading(document)}{_of_change(document)}", f"Kept {place}."]
    return "\n".join(lines + [f"Note: {note}" for note in notes])


def _previews(documents: list[Document]) -> list[str]:
    lines = []
    for number, each in enumerate(documents, 1):
        lines.append(f"\n[{number}] {_heading(each)}")
        if each.key not in ("", each.title):
            lines.append(f"    topic_key: {each.key}")
        lines.append(f"    Preview: {one_line(each.content, PREVIEW_LENGTH)}")
    if documents:
        lines.append("\nThese are previews. For the whole text, call mem_get_observation(id).")
    return lines


@tool(Save)
def mem_save(save: Save) -> str:
    """Save a document. Keys under sdd/ and sdd-init/ become files in the repository; the rest stay private.
    Text in <private></private> is redacted.
    """
    title_is_key = is_structured(save.title) and " " not in save.title
    key = save.topic_key or (save.title if title_is_key else "")
    library = _library()
    given = Document(0, key, save.title, save.content, save.type, save.project, save.scope or "project")
    return _saved(library, "Saved", Writer(library).save(given))


@tool(Search, read_only=True)
def mem_search(search: Search) -> str:
    """Find documents: ids and previews."""
    library, only = _library(), Filter(search.project, search.type, search.scope)
    limit = min(search.limit or (_LONGEST_LISTING if "/" in search.query else 10), _LONGEST_LISTING)
    found = library.search(search.query, only, limit + 1, any_word=search.match_mode == "any")
    count = counted(len(found[:limit]), "observation")
    lines = [f"Found {count}{_of_change(*found)}" if found else "No observations found."]
    if len(found) > limit:
        lines.append("There are more: narrow the query, or raise `limit`.")
    if not found and search.project:
        elsewhere = library.search(search.query, replace(only, project=""), limit)
        if names := sorted({one_line(each.project) for each in elsewhere}):
            lines.append(f"There are hits under another project name: {', '.join(names)}. Search with that.")
    return "\n".join(
        [*lines, *_previews(found[:limit]), *(f"Left out: {one_line(p)}" for p in library.problems())]
    )


@tool(ObservationReference, read_only=True, unknown="ignore")
def mem_get_observation(reference: ObservationReference) -> str:
    """The whole text of one document."""
    document = _library().get(reference.id).document
    details = {"topic_key": document.key, "project": document.project, "scope": document.scope}
    line = " | ".join(f"{name}: {one_line(value)}" for name, value in details.items() if value)
    return f"{_heading(document)}{_of_change(document)}\n{line}\n\n{document.content}"


@tool(Update, unknown="refuse")
def mem_update(update: Update) -> str:
    """Change the given fields of a document. `content` replaces the whole text; `find` with `replace`, every
    occurrence of a part.
    """
    labels = {"title": update.title, "type": update.type, "scope": update.scope, "project": update.project}
    changes = {name: value for name, value in {**labels, "key": update.topic_key}.items() if value}
    swap = (update.find, update.replace) if update.find and update.replace is not None else None
    if (update.find or update.replace) and (swap is None or update.content):
        raise Invalid("give both `find` and `replace`, or else `content`. Nothing was changed.")
    if update.content:
        changes["content"] = update.content
    if not (changes or swap):
        raise Invalid("give a field to change: content, find with replace, title, type, scope or topic_key.")
    library = _library()
    return _saved(library, "Updated", Writer(library).update(update.id, changes, swap))


@tool(Delete, unknown="refuse")
def mem_delete(delete: Delete) -> str:
    """Delete a document."""
    writer = Writer(_library())
    document = writer.erase(delete.id) if delete.hard_delete else writer.delete(delete.id)
    return f"Deleted {_heading(document)}"


@tool(Recent, read_only=True)
def mem_context(context: Recent) -> str:
    """The SDD changes in progress, and the latest documents."""
    library = _library()
    recent = library.recent(
        Filter(context.project, scope=context.scope), min(context.limit or 10, _LONGEST_LISTING)
    )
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


@tool(Nothing, read_only=True, unknown="ignore")
def mem_session_start(_: Nothing) -> str:
    """Not needed."""
    return "Session started."


@tool(SessionEnd, unknown="ignore")
def mem_session_end(end: SessionEnd) -> str:
    """Saves `summary`, if given."""
    return mem_session_summary.run({"content": end.summary}) if end.summary else "Session ended."


@tool(Subject, read_only=True)
def mem_suggest_topic_key(subject: Subject) -> str:
    """A stable topic_key for a note."""
    name = slug(redact("title", subject.title) or redact("content", subject.content)[:200])
    if not name:
        raise Invalid("give a `title` or a `content` with a word in it.")
    return f"Suggested topic_key: {slug(subject.type) or 'topic'}/{name}"


@tool(Nothing, read_only=True, unknown="ignore")
def mem_current_project(_: Nothing) -> str:
    """The name and folder of the current project."""
    library = _library()
    return json.dumps({"project": library.name, "project_path": library.project.root})


TOOLS = [
    *(mem_save, mem_search, mem_get_observation, mem_update, mem_delete),
    *(mem_context, mem_session_summary, mem_current_project),
    *(mem_session_start, mem_session_end, mem_suggest_topic_key),
]
