"""Making fields fit to be written: complete, within every limit, with true hashes and no credential."""

import copy
import os
import uuid
from collections.abc import Container, Iterator
from datetime import UTC, datetime
from typing import Any

from dd_hooks.engine.credentials import refuse_credentials
from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.privacy import has_private_span, redact
from dd_hooks.memory.format.limits import over_limits, unknown_keys
from dd_hooks.memory.format.messages import field_name
from dd_hooks.memory.format.releases import with_needed_release
from dd_hooks.memory.format.schema import CONTENT, LONGEST_FILE, Fields, Memory
from dd_hooks.memory.loading import MemoryFile, load_fields
from dd_hooks.state.files import Unreadable, evidence_changed, evidence_hash, read_inside
from dd_hooks.state.json_files import check_values, serialise_mergeable
from dd_hooks.state.project import Project
from dd_hooks.state.sources import OWN, Source

# The events that each field of a trigger implies when none is given; the first field present decides.
USUAL_EVENTS = {"commands": "run", "symbols": "edit write", "paths": "read edit write", "keywords": "prompt"}
RULE_OF_THE_TEAM = "It is a rule of the team, and nothing in the code enforces it."


def usual_events(clause: Fields) -> list[str]:
    return next((events for field, events in USUAL_EVENTS.items() if field in clause), "read").split()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def with_defaults_of_a_rule(given: Fields) -> Fields:
    """A rule needs only a title and a check."""
    check = given.get("check")
    if not (check and isinstance(check, dict)):
        return given
    say = check.get("say") or given.get("title")
    return {
        **given,
        "body": given.get("body") or say,
        "not_derivable": given.get("not_derivable") or RULE_OF_THE_TEAM,
        "check": {**check, "say": say},
    }


def defaults_that_follow(base: Fields, changes: Fields, *, is_say_given: bool = False) -> Fields:
    """Return what a rule's emptied fields become, and those that only repeated a field which has changed."""
    edited = base | changes
    check = edited.get("check")
    if not isinstance(check, dict):
        return {}
    old_say = base["check"].get("say") if isinstance(base.get("check"), dict) else None
    keys = set(changes)
    if "title" in keys and not is_say_given and check.get("say") == old_say == base.get("title"):
        edited["check"] = {**check, "say": ""}
        keys.add("check")
    if "check" in keys and "body" not in keys and base.get("body") == old_say:
        edited["body"] = ""
        keys.add("body")
    filled = with_defaults_of_a_rule(edited)
    return {key: filled[key] for key in CONTENT if key in keys}


def new_fields(given: Fields, project_id: str, **own: object) -> Fields:
    """A whole memory, with its keys in the usual order."""
    moment = now()
    defaults: Fields = {
        "schema_version": 8,
        "id": str(uuid.uuid4()),
        "project_id": project_id,
        "status": "candidate",
        "not_derivable": "",
        "triggers": [],
        "evidence": [],
        "origin": "user_explicit",
        "revisit_when": [],
        "review": {"migrated": False, "issues": []},
        "created": moment,
        "updated": moment,
    }
    present = {key: value for key, value in given.items() if value is not None}
    fields = {"replaces": None} | defaults | present | own
    return {key: fields[key] for key in [*Memory.model_fields, *fields] if key in fields}


def prepare(
    project: Project,
    fields: Fields,
    before: MemoryFile | None = None,
    source: Source = OWN,
    *,
    is_for_a_trial: bool = False,
) -> MemoryFile:
    """Raises Invalid for any fault, except one that `before` already had.

    What is only for a trial is spared the slow search for credentials.
    """
    check_values(fields)
    known = {text for _, text in texts_in(before.fields)} if before else set()
    fields = without_private_text(fields, known)
    loaded = load_fields(fields, before.name if before else "", before.source if before else source)
    problems = [*loaded.check_problems, *over_limits(loaded.memory), *unknown_keys(loaded.memory)]
    inherited = [*before.check_problems, *before.warnings] if before else []
    if problems := [problem for problem in problems if problem not in inherited]:
        raise Invalid(*problems)
    for field, text in texts_in(fields):
        if text not in known and not is_for_a_trial:
            refuse_credentials(field, text)
    fields = _tidied(_as_seen_by(loaded, project), fields, loaded.memory, before)
    if not loaded.check_problems:
        fields = with_needed_release(fields, loaded.memory)
    if len(serialise_mergeable(fields).decode()) > LONGEST_FILE and not loaded.memory.review.migrated:
        raise Invalid(Problem(f"the memory would have more than {LONGEST_FILE:,} characters", "shorten it"))
    return loaded.with_fields(fields)


def _as_seen_by(loaded: MemoryFile, project: Project) -> Project:
    """A package's evidence is named from the package."""
    return Project(
        os.path.realpath(os.path.join(project.root, loaded.source.package)), project.checkout, project.home
    )


def _tidied(project: Project, fields: Fields, memory: Memory, before: MemoryFile | None) -> Fields:
    """What is new gets its strict spelling and its hashes. What `before` had stays as it was typed."""
    strict = canonical(fields, memory)
    inherited = [(each.path, each.sha256) for each in before.memory.evidence] if before else []
    for number, evidence in enumerate(strict.get("evidence", [])):
        if evidence["type"] == "file" and (evidence["path"], evidence.get("sha256") or "") not in inherited:
            current = _hashed(project, evidence["path"], f"evidence[{number}].path")
            # A recorded hash under a new path is a file that has moved, and that confirms nothing.
            if any(sha256 and sha256 == evidence.get("sha256") for _, sha256 in inherited):
                del current["sha256"]
            evidence.update(current)
    if before:
        strict |= {key: value for key, value in before.fields.items() if fields.get(key) == value}
        old, new = before.fields.get("check"), fields.get("check")
        if isinstance(old, dict) and isinstance(new, dict):
            strict["check"] |= {key: value for key, value in new.items() if old.get(key) == value}
    return {key: strict[key] for key in fields if key in strict}


def without_private_text(fields: Fields, known: Container[str] = ()) -> Fields:
    """Prose is redacted. Redacting what is matched would change its meaning, so that is refused."""

    def cleaned(value: Any, location: tuple[int | str, ...]) -> Any:
        if isinstance(value, dict):
            return {key: cleaned(item, (*location, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [cleaned(item, (*location, number)) for number, item in enumerate(value)]
        if not isinstance(value, str) or value in known:
            return value
        if location[0] not in ("triggers", "check") or location == ("check", "say"):
            return redact(field_name(location), value)
        if has_private_span(value):
            raise Invalid(
                Problem("has <private> text, which would go into git", "remove it", field_name(location))
            )
        return value

    return {key: cleaned(value, (key,)) for key, value in fields.items()}


def canonical(fields: Fields, memory: Memory) -> Fields:
    """Forgiven spellings put right, so that the file is valid for strict readers. Keys keep their order."""
    strict = memory.model_dump(by_alias=True, exclude_unset=True)
    check = fields.get("check")
    if memory.check and isinstance(check, dict) and isinstance(check.get("on"), str):
        strict["check"]["on"] = memory.check.given["on"][0]  # schema 8 allows one event as a string
    respelled: Fields = _respelled(fields, strict)
    return {
        key: value
        for key, value in respelled.items()
        if value is not None or key not in Memory.model_fields or key == "replaces"
    }


def _respelled(given: Any, strict: Any) -> Any:
    if isinstance(strict, list):
        items = given if isinstance(given, list) else [given]
        return [_respelled(item, respelling) for item, respelling in zip(items, strict, strict=True)]
    if isinstance(strict, dict) and isinstance(given, dict):
        return {
            key: _respelled(value, strict[key]) if key in strict else value for key, value in given.items()
        }
    return strict


def rehashed(project: Project, loaded: MemoryFile) -> Any:
    """The memory's evidence as it is typed, with a new hash wherever the old one no longer matches."""
    project = _as_seen_by(loaded, project)
    typed = copy.deepcopy(loaded.fields.get("evidence"))
    entries = [typed] if isinstance(typed, dict) else typed or []
    for number, (entry, evidence) in enumerate(zip(entries, loaded.memory.evidence, strict=True)):
        if evidence.type == "file":
            current = _hashed(project, evidence.path, f"evidence[{number}].path")
            if evidence_changed(project.root, current["path"], evidence.sha256.lower()):
                entry["sha256"] = current["sha256"]
    return typed


def _hashed(project: Project, path: str, field: str) -> dict[str, str]:
    relative = project.relative(path, project.root)
    try:
        if not relative:
            raise Unreadable("is outside the project")
        content = read_inside(project.root, relative)
        if content is None:
            raise Unreadable("does not exist")
    except Unreadable as error:
        raise Invalid(
            Problem(f"{path} {error}", "name a file of the project, or use a note", field)
        ) from None
    return {"path": relative, "sha256": evidence_hash(content)}


def texts_in(value: object, location: tuple[int | str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield field_name(location), value
    elif isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        for key, item in items:
            yield from texts_in(item, (*location, key))
