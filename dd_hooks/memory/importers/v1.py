"""A DeltaDictum v1 store (schema 7), converted to schema 8."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from dd_hooks.engine.errors import Invalid
from dd_hooks.memory.drafting import Fields, canonical, new_fields
from dd_hooks.memory.importers.batch import Converted
from dd_hooks.memory.json_files import parse_object
from dd_hooks.memory.loading import load_fields
from dd_hooks.memory.messages import describe
from dd_hooks.memory.schema import LIVE, AnyCase, Listed, Model, Text, Texts
from dd_hooks.memory.store import Store
from dd_hooks.state.files import MIB, Unreadable, read_inside

_FOLDERS = ("atoms", "candidates", "archive", "legacy")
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


def convert_atom(store: Store, source: str) -> Converted:
    try:
        atom = _Atom.model_validate(parse_object(read_inside(store.root, source, MIB) or b""))
    except Unreadable as error:
        raise Invalid(str(error)) from None
    except ValidationError as error:
        raise Invalid(*describe(error)) from None
    is_legacy, triggers = atom.lifecycle_state == "legacy", _triggers(atom)
    status = _STATUSES.get(atom.lifecycle_state, atom.lifecycle_state)
    untriggered = status in LIVE and not triggers
    # Whatever schema 8 has no place for is kept.
    leftovers = {key: value for key, value in (atom.model_extra or {}).items() if key != "schema_version"}
    given: Fields = {
        "id": atom.id,
        "project_id": atom.project_id or None,
        "topic": atom.topic_key + f"-abandoned-{atom.id[:8].lower()}" * is_legacy,
        "kind": "failed_approach" if is_legacy else _KINDS.get(atom.memory_type, atom.memory_type),
        "status": "candidate" if untriggered else status,
        "title": atom.title,
        "body": _body(atom),
        "triggers": triggers,
        "evidence": [_evidence(each, atom.evidence_state.artifacts) for each in atom.evidence_refs],
        "origin": atom.capture_origin,
        "replaces": atom.replaces,
        "revisit_when": atom.revisit_when,
        "review": {"migrated": True, "issues": ["not_derivable_missing"], "v1": leftovers},
        "created": atom.created_at or None,
        "updated": atom.updated_at or atom.created_at or None,
    }
    loaded = load_fields(new_fields(given, store.project_id))
    draft = load_fields(canonical(loaded.fields, loaded.memory))
    return Converted(source, detail="a candidate, since it has no trigger" * untriggered, drafts=[draft])


def _body(atom: _Atom) -> str:
    others = [
        ": ".join(map(str, each.values())) if isinstance(each, dict) else str(each)
        for each in atom.alternatives
    ]
    parts = [
        atom.behavior_delta,
        atom.why and f"Why: {atom.why}",
        "\n- ".join(["Alternatives:", *others]) * bool(others),
    ]
    return "\n\n".join(filter(None, parts))


def _triggers(atom: _Atom) -> list[Fields]:
    files, anchors = list(dict.fromkeys(atom.anchors.files + atom.applies_to.files)), atom.anchors
    unless = {"not": anchors.not_when} if anchors.not_when else {}
    return [
        {"on": ["read", "edit", "write"], "paths": files[at : at + 12]} for at in range(0, len(files), 12)
    ] + [
        {"on": ["prompt", "search"], "keywords": anchors.keywords[at : at + 16], **unless}
        for at in range(0, len(anchors.keywords), 16)
    ]


def _evidence(source: _Source, artifacts: list[_Source]) -> Fields:
    kind = (
        "correction" if source.source_type.startswith("user_") else _EVIDENCE.get(source.source_type, "note")
    )
    summary = source.summary or source.source_ref
    if kind == "file" and source.source_ref:
        hashes = [each.hash for each in artifacts if each.source_ref == source.source_ref and each.hash]
        recorded = {"sha256": hashes[0].removeprefix("sha256:")} if hashes else {}
        return {"type": "file", "path": source.source_ref, **recorded, "summary": summary}
    if kind in ("note", "file"):
        return {"type": "note", "summary": summary}
    return {"type": kind, "ref": source.source_ref, "summary": summary}
