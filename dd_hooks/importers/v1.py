"""A DeltaDictum v1 store (schema 7), converted to schema 8."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from dd_hooks.engine.compile.field_types import AnyCase, Listed, Text, Texts
from dd_hooks.engine.credentials import refuse_credentials
from dd_hooks.engine.errors import Invalid
from dd_hooks.importers.batch import Converted
from dd_hooks.memory.drafting import canonical, new_fields, texts_in, without_private_text
from dd_hooks.memory.format.messages import validated
from dd_hooks.memory.format.schema import CONTENT, LIVE, Fields, Model
from dd_hooks.memory.loading import load_fields
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store
from dd_hooks.state.files import MIB, Unreadable, read_inside
from dd_hooks.state.json_files import parse_object

_FOLDERS = ("atoms", "candidates", "archive", "legacy")
_OWN_FOLDERS = ("memories", "artifacts", "local")
_KEPT_UNDER_REVIEW = ("trigger", "assumptions", "valid_until")  # the other keys of v1 are derived
_KINDS = {"lesson": "trap", "anti_memory": "trap", "claim": "fact"}
_STATUSES = {"rejected": "archived", "legacy": "active"}
_EVIDENCE = {"file": "file", "diff": "file", "test_log": "file", "tool_output": "observation"}


class _Anchors(Model):
    files: Texts = []
    keywords: Texts = []
    not_when: Texts = []


class _Source(Model):
    source_type: Annotated[str, AnyCase] = ""
    source_ref: str = ""
    summary: str = ""
    hash: str = ""


class _EvidenceState(Model):
    artifacts: Annotated[list[_Source], Listed] = []


class _Atom(Model):
    id: str
    project_id: str = ""
    title: str
    topic_key: str
    memory_type: Annotated[Literal["lesson", "anti_memory", "claim", "decision", "procedure"], AnyCase]
    lifecycle_state: Annotated[
        Literal["candidate", "active", "contested", "superseded", "archived", "rejected", "legacy"], AnyCase
    ]
    behavior_delta: Text
    why: str = ""
    legacy_reason: str = ""
    review: dict[str, Any] = {}
    alternatives: Annotated[list[Any], Listed] = []
    anchors: _Anchors = Field(default_factory=_Anchors)
    applies_to: _Anchors = Field(default_factory=_Anchors)
    evidence_refs: Annotated[list[_Source], Listed] = []
    evidence_state: _EvidenceState = Field(default_factory=_EvidenceState)
    capture_origin: str = "user_explicit"
    replaces: str | None = None
    revisit_when: Annotated[list[Any], Listed] = []
    created_at: str = ""
    updated_at: str = ""


def v1_files(root: str) -> list[str]:
    paths = [path for folder in _FOLDERS for path in sorted(Path(root, ".dd", folder).rglob("*.json"))]
    return [path.relative_to(root).as_posix() for path in paths if path.name != "manifest.json"]


def unconverted(root: str) -> list[Converted]:
    """The other folders of a v1 store."""
    folders = [path for path in sorted(Path(root, ".dd").iterdir()) if path.is_dir() and any(path.iterdir())]
    return [
        Converted(f".dd/{folder.name}/", "left", "it holds no memories, and nothing here reads it")
        for folder in folders
        if folder.name not in (*_FOLDERS, *_OWN_FOLDERS) and not folder.name.startswith(".")
    ]


def unmigrated(root: str, known_ids: set[str]) -> list[str]:
    """The v1 files whose memory is not in the store."""
    waiting = []
    for source in v1_files(root):
        try:
            is_known = str(parse_object(read_inside(root, source, MIB) or b"").get("id")) in known_ids
        except (Invalid, Unreadable):
            is_known = False
        if not is_known:
            waiting.append(source)
    return waiting


def convert_atom(store: Store, source: str) -> Converted:
    try:
        atom = validated(_Atom, parse_object(read_inside(store.root, source, MIB) or b""))
    except Unreadable as error:
        raise Invalid(str(error)) from None
    is_legacy, triggers = atom.lifecycle_state == "legacy", _triggers(atom)
    status = _STATUSES.get(atom.lifecycle_state, atom.lifecycle_state)
    untriggered = status in LIVE and not triggers
    given: Fields = {
        "id": atom.id,
        "project_id": atom.project_id or None,
        "topic": atom.topic_key + (f"-abandoned-{atom.id[:8].lower()}" if is_legacy else ""),
        "kind": "failed_approach" if is_legacy else _KINDS.get(atom.memory_type, atom.memory_type),
        "status": "candidate" if untriggered else status,
        "title": atom.title,
        "body": _body(atom),
        "triggers": triggers,
        "evidence": [
            _evidence(store.root, each, atom.evidence_state.artifacts) for each in atom.evidence_refs
        ],
        "origin": atom.capture_origin,
        "replaces": atom.replaces,
        "revisit_when": atom.revisit_when,
        "review": _review(atom),
        "created": atom.created_at or None,
        "updated": atom.updated_at or atom.created_at or None,
    }
    loaded = load_fields(new_fields(without_private_text(given), store.project_id))
    draft = load_fields(canonical(loaded.fields, loaded.memory))
    if not Repository(store.project, os.environ).ask_git("ls-files", "-z", "--", source):
        for field, text in texts_in({key: draft.fields.get(key) for key in CONTENT}):
            refuse_credentials(field, text)  # it is about to enter the repository
    return Converted(
        source, detail=("a candidate, since it has no trigger" if untriggered else ""), drafts=[draft]
    )


def _review(atom: _Atom) -> Fields:
    review: Fields = {"migrated": True, "issues": ["not_derivable_missing"]}
    if atom.review.get("accepted"):
        review["accepted"] = atom.review["accepted"]
    extra = atom.model_extra or {}
    if kept := {key: extra[key] for key in _KEPT_UNDER_REVIEW if extra.get(key)}:
        review["v1"] = kept
    return review


def _body(atom: _Atom) -> str:
    others = [
        ": ".join(map(str, each.values())) if isinstance(each, dict) else str(each)
        for each in atom.alternatives
    ]
    if atom.lifecycle_state == "legacy":
        parts = [
            f"This practice was abandoned. {atom.legacy_reason}".strip(),
            f"It was: {atom.behavior_delta}",
        ]
        reason = "The reason at the time"
    else:
        parts, reason = [atom.behavior_delta], "Why"
    if atom.why:
        parts.append(f"{reason}: {atom.why}")
    if others:
        parts.append("\n- ".join(["Alternatives:", *others]))
    return "\n\n".join(parts)


def _triggers(atom: _Atom) -> list[Fields]:
    files, anchors = list(dict.fromkeys(atom.anchors.files + atom.applies_to.files)), atom.anchors
    unless = {"not": anchors.not_when} if anchors.not_when else {}
    return [
        {"on": ["read", "edit", "write"], "paths": files[at : at + 12]} for at in range(0, len(files), 12)
    ] + [
        {"on": ["prompt", "search"], "keywords": anchors.keywords[at : at + 16], **unless}
        for at in range(0, len(anchors.keywords), 16)
    ]


def _names_a_file(root: str, source: _Source) -> bool:
    """The reference of a diff or a test log is often a command, a commit or a range."""
    reference = source.source_ref
    if source.source_type == "file" or not reference.isprintable():
        return bool(reference)
    looks_like_path = re.fullmatch(r"[\w@/-]*(\.[\w@/-]+)*\.[A-Za-z]\w*", reference)
    return bool(looks_like_path) or os.path.isfile(os.path.join(root, reference))


def _evidence(root: str, source: _Source, artifacts: list[_Source]) -> Fields:
    kind = (
        "correction" if source.source_type.startswith("user_") else _EVIDENCE.get(source.source_type, "note")
    )
    summary = source.summary or source.source_ref
    if kind == "file" and _names_a_file(root, source):
        hashes = [each.hash for each in artifacts if each.source_ref == source.source_ref and each.hash]
        recorded = {"sha256": hashes[0].removeprefix("sha256:")} if hashes else {}
        return {"type": "file", "path": source.source_ref, **recorded, "summary": summary}
    if kind in ("note", "file"):
        if source.source_ref not in summary:
            summary = f"{summary} ({source.source_ref})"
        return {"type": "note", "summary": summary}
    return {"type": kind, "ref": source.source_ref, "summary": summary}
