"""Other tools' rule files, as candidates that fire where that tool would load them."""

import re
import uuid
from pathlib import Path

from dd_hooks.engine.compile.globs import compile_globs
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.globs import EVERY_FILE
from dd_hooks.engine.native import digest
from dd_hooks.engine.privacy import redact
from dd_hooks.engine.text import counted, one_line
from dd_hooks.importers import dialects, front_matter
from dd_hooks.importers.batch import Converted
from dd_hooks.importers.hookify import DECIDING_FIELDS, CannotFollow, hookify_fields
from dd_hooks.importers.rule_files import (
    OF_A_FOLDER,
    is_an_unnamed_sample,
    is_root_instructions,
    rule_text,
    scope_of,
)
from dd_hooks.importers.sections import heading_of, pieces
from dd_hooks.memory.drafting import new_fields, prepare
from dd_hooks.memory.format.schema import LONGEST_BODY, LONGEST_TITLE, Fields
from dd_hooks.memory.loading import IMPORTED_FROM, MemoryFile
from dd_hooks.memory.store import Store, slug

# The field in which each tool has its globs, and how it reads them.
_DIALECTS = {
    "paths": dialects.as_gitignore_reads,
    "globs": dialects.at_any_depth_without_a_slash,
    "applyto": dialects.as_written,
    "filematchpattern": dialects.at_any_depth_without_a_slash,
}
_OWN_FIELD = {
    ".claude/rules/": "paths",
    ".cursor/rules/": "globs",
    ".github/instructions/": "applyto",
    ".kiro/": "filematchpattern",
}
_MOST_ENTRIES = 12
LEARN = "`dd-hooks learn` turns its rules into checks"


class RuleImporter:
    def __init__(self, store: Store, given: list[Path]) -> None:
        self._store, self._given = store, given
        self._first_with: dict[str, str] = {}  # for a text and its globs, the file

    def convert(self, source: str) -> Converted:
        if is_root_instructions(source):
            return Converted(source, "left", f"it always applies. {LEARN}")
        if is_an_unnamed_sample(source, self._store.root, self._given):
            return Converted(
                source, "left", "it is in a fixture, an example or vendored code; name it to import it"
            )
        fields, body = front_matter.split(redact("its text", rule_text(self._store.root, source)))
        if not body.strip():
            raise Invalid("it has no text below its front matter")
        typed = [glob for name in _DIALECTS for glob in front_matter.globs(fields.get(name, ""))]
        conditions: list[str] = []
        try:
            if Path(source).name.startswith("hookify."):
                firing = hookify_fields(fields, _name(source), body)
                conditions = [word for name in DECIDING_FIELDS for word in fields.get(name, "").split()]
            else:
                firing = {"triggers": _triggers(source, fields, body)}
        except CannotFollow as reason:
            return Converted(source, "left", f"{reason}, so it is better left where it is")
        same = digest(scope_of(source), *body.split(), *sorted(typed), *conditions)
        if (first := self._first_with.setdefault(same, source)) != source:
            return Converted(source, "left", f"it is the same rule as {first}")
        if "globs" in fields:
            typed = [glob if "/" in glob else f"**/{glob}" for glob in typed]
        description = " ".join(front_matter.values(fields.get("description", "")))
        drafts = self._drafts(source, description, body, firing, typed + conditions)
        return Converted(source, detail=counted(len(drafts), "candidate"), drafts=drafts)

    def _drafts(
        self, source: str, description: str, body: str, firing: Fields, fires_on: list[str]
    ) -> list[MemoryFile]:
        parts, name = pieces(body, LONGEST_BODY), _name(source)
        place = source if not Path(source).is_absolute() else Path(source).name
        drafts = []
        for number, part in enumerate(parts, 1):
            title = one_line(heading_of(body) or description or name, 100)
            if len(parts) > 1:
                section = heading_of(part) if number > 1 else ""
                title = one_line(
                    f"{title} ({number} of {len(parts)}): {section}".removesuffix(": "), LONGEST_TITLE
                )
            topic = f"rules/{slug(name) or 'rule'}-{digest(place)[:4]}"
            # The same rule gives the same ids, in any clone; a changed one gives revisions on the same
            # topics.
            given: Fields = {
                "id": str(uuid.uuid5(uuid.NAMESPACE_URL, digest(place, str(number), part, *fires_on))),
                "topic": f"{topic}/part-{number}" if number > 1 else topic,
                "kind": "procedure",
                "title": title,
                "body": part,
                "evidence": [
                    {"type": "note", "summary": f"{IMPORTED_FROM}{place}. {description}".strip()[:500]}
                ],
                "review": {"migrated": False, "issues": ["not_derivable_missing"]},
                **{key: value for key, value in firing.items() if key != "check" or number == 1},
            }
            drafts.append(prepare(self._store.project, new_fields(given, self._store.project_id)))
        return drafts


def _name(source: str) -> str:
    path = Path(source)
    if path.name in ("RULE.md", *OF_A_FOLDER):
        return path.parent.name
    return re.sub(r"^hookify\.|(\.instructions|\.local)?\.mdc?$", "", path.name)


def _triggers(source: str, fields: dict[str, str], body: str) -> list[Fields]:
    folder = scope_of(source)
    unwanted: list[str] = []
    if Path(source).name in OF_A_FOLDER and not re.search(r"(^|/)\.\w+/rules/", source):
        if all(line.startswith("@") for line in body.split()):
            raise CannotFollow("it only points to other files")
        wanted = [f"{folder}**"]
    else:
        wanted, unwanted = _globs(source, fields, folder)
    if EVERY_FILE in compile_globs(wanted) and not unwanted:
        raise CannotFollow("it matches every file")
    exceptions = {"not_paths": unwanted} if unwanted else {}
    chunks = [wanted[at : at + _MOST_ENTRIES] for at in range(0, len(wanted), _MOST_ENTRIES)]
    return [{"on": ["read", "edit", "write"], "paths": chunk, **exceptions} for chunk in chunks]


def _globs(source: str, fields: dict[str, str], folder: str) -> tuple[list[str], list[str]]:
    """Those that bring the rule, and those that hold it back."""
    own = next((name for place, name in _OWN_FIELD.items() if place in source), "")
    default = "always" if own == "filematchpattern" else "filematch"
    inclusion = front_matter.word(fields, "inclusion") or default
    if inclusion not in ("always", "filematch"):
        raise CannotFollow(f"its inclusion is {inclusion}, which no path brings about")
    always = inclusion == "always" or (
        own in ("", "globs") and front_matter.word(fields, "alwaysapply") in ("true", "yes")
    )
    names = [] if always else [name for name in _DIALECTS if own in ("", name)]
    wanted: list[str] = []
    unwanted: list[str] = []
    for name in names:
        for glob in front_matter.globs(fields.get(name, "")):
            if "${" in glob:
                raise Invalid(f"its glob {glob} has a variable that only the editor can fill in")
            chosen = unwanted if glob.startswith("!") else wanted
            for each in _DIALECTS[name](glob.removeprefix("!")):
                chosen += dialects.inside(folder, each)
    if not wanted and folder and (always or own == "paths"):
        wanted = [f"{folder}**"]
    if not wanted:
        raise CannotFollow(_why_no_paths(fields, own, always=always))
    return list(dict.fromkeys(wanted)), list(dict.fromkeys(unwanted))


def _why_no_paths(fields: dict[str, str], own: str, *, always: bool) -> str:
    if always:
        return "it always applies"
    if strays := [name for name in _DIALECTS if name != own and front_matter.globs(fields.get(name, ""))]:
        return f"its tool reads paths from `{own}`, and ignores its `{strays[0]}`"
    return "it names no paths"
