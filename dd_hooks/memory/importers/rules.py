"""Rule files of Claude Code, Cursor and Copilot, as candidates."""

import re
import uuid
from pathlib import Path

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.globs import EVERY_FILE
from dd_hooks.engine.native import digest
from dd_hooks.engine.privacy import redact
from dd_hooks.engine.text import counted, has_conflict_markers, one_line
from dd_hooks.memory.compile.globs import compile_globs
from dd_hooks.memory.drafting import new_fields, prepare
from dd_hooks.memory.format.schema import LONGEST_BODY, LONGEST_TITLE, Fields
from dd_hooks.memory.importers import front_matter
from dd_hooks.memory.importers.batch import Converted
from dd_hooks.memory.importers.sections import heading_of, pieces
from dd_hooks.memory.loading import IMPORTED_FROM
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store, slug
from dd_hooks.state.files import MIB, Unreadable, read_inside

_USUAL_PLACES = (
    ".claude/rules/**/*.md",
    ".cursor/rules/**/*.mdc",
    ".github/instructions/**/*.instructions.md",
)
_GLOB_FIELDS = ("paths", "globs", "applyto")
_MOST_ENTRIES = 12
_STAYS = "so it is better left where it is"


def rule_files(repository: Repository, given: list[Path]) -> list[str]:
    """By default, those in the three tools' usual places, at the root and in any folder that git sees."""
    root = repository.root
    folders = [] if given else sorted({"", *map(_scope, repository.files)})
    found = [
        path
        for folder in folders
        for place in _USUAL_PLACES
        for path in sorted(Path(root, folder).glob(place))
    ]
    for path in (path.resolve() for path in given):
        found += (
            sorted(each for suffix in ("md", "mdc") for each in path.rglob(f"*.{suffix}"))
            if path.is_dir()
            else [path]
        )
    return list(
        dict.fromkeys((p.relative_to(root) if p.is_relative_to(root) else p).as_posix() for p in found)
    )


def _scope(source: str) -> str:
    """The folder that a nested rule file speaks for, with its slash; empty for the whole project."""
    match = re.match(r"(.+/)\.(claude|cursor)/rules/", source)
    return match[1] if match and not Path(source).is_absolute() else ""


def convert_rule(store: Store, source: str) -> Converted:
    fields, body = front_matter.split(redact("its text", _text(store.root, source)))
    globs = [glob for name in _GLOB_FIELDS for glob in front_matter.globs(fields.get(name, ""))]
    if "globs" in fields:  # to Cursor, a glob without a slash means any depth
        globs = [glob if "/" in glob else f"**/{glob}" for glob in globs]
    wanted, unwanted = (
        [g for g in globs if "!" not in g[:4]],
        [g.replace("!", "", 1) for g in globs if "!" in g[:4]],
    )
    if not body.strip():
        raise Invalid("it has no text below its front matter")
    if variable := next((glob for glob in globs if "${" in glob), ""):
        raise Invalid(f"its glob {variable} has a variable that only the editor can fill in")
    if front_matter.values(fields.get("alwaysapply", ""))[0].lower() in ("true", "yes"):
        return Converted(source, "left", f"it always applies, {_STAYS}")
    if not wanted or EVERY_FILE in compile_globs(wanted):
        return Converted(
            source, "left", f"it {'matches every file' if wanted else 'names no paths'}, {_STAYS}"
        )
    folder = _scope(source)
    wanted, unwanted = ([folder + glob.removeprefix(folder) for glob in each] for each in (wanted, unwanted))
    description = " ".join(front_matter.values(fields.get("description", "")))
    parts = pieces(body, LONGEST_BODY)
    name = Path(source).name.removesuffix(".instructions.md").removesuffix(".mdc").removesuffix(".md")
    drafts = []
    for number, part in enumerate(parts, 1):
        title = one_line(heading_of(body) or description or name, 100)
        if len(parts) > 1:
            section = heading_of(part) if number > 1 else ""
            title = one_line(
                f"{title} ({number} of {len(parts)}): {section}".removesuffix(": "), LONGEST_TITLE
            )
        # The same rule gives the same ids, in any clone; a changed one gives revisions on the same topics.
        place = source if not Path(source).is_absolute() else Path(source).name
        given: Fields = {
            "id": str(uuid.uuid5(uuid.NAMESPACE_URL, digest(place, str(number), part, *globs))),
            "topic": f"rules/{slug(name) or 'rule'}-{digest(place)[:4]}"
            + (f"/part-{number}" if number > 1 else ""),
            "kind": "procedure",
            "title": title,
            "body": part,
            "triggers": _triggers(wanted, unwanted),
            "evidence": [{"type": "note", "summary": f"{IMPORTED_FROM}{place}. {description}".strip()[:500]}],
            "review": {"migrated": False, "issues": ["not_derivable_missing"]},
        }
        drafts.append(prepare(store.project, new_fields(given, store.project_id)))
    return Converted(source, detail=counted(len(drafts), "candidate"), drafts=drafts)


def _triggers(wanted: list[str], unwanted: list[str]) -> list[Fields]:
    exceptions = {"not_paths": unwanted} if unwanted else {}
    chunks = [wanted[at : at + _MOST_ENTRIES] for at in range(0, len(wanted), _MOST_ENTRIES)]
    return [{"on": ["read", "edit", "write"], "paths": chunk, **exceptions} for chunk in chunks]


def _text(root: str, source: str) -> str:
    """A file that the person named may lie outside the project; one that was found in it may not lead out."""
    folder = str(Path(source).parent) if Path(source).is_absolute() else root
    try:
        text = (read_inside(folder, source, MIB) or b"").decode("utf-8-sig")
    except Unreadable as error:
        raise Invalid(f"it {error}") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise Invalid(Problem("it is not UTF-8 text", "save it as UTF-8"))
    if has_conflict_markers(text):
        raise Invalid(Problem("it has git conflict markers", "finish the merge"))
    return text.replace("\r\n", "\n").replace("\r", "\n")
