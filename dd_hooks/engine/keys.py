"""How rules are filed, so that an action finds the few that could match it.

Whenever a clause fires on an action, some key of the clause is among the action's keys for the same table.
"""

from __future__ import annotations

from dd_hooks.engine.globs import EVERY_FILE, comparable, matches_any

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dd_hooks.engine.actions import Action
    from dd_hooks.engine.compiled import Check, Clause, Glob, Rule

FIELDS = ("paths", "commands", "symbols", "keywords")
OUTPUT_TABLES = tuple(f"output:{field}" for field in FIELDS)
FILE_CHECKS = "check:paths"
COMMAND_CHECKS = "check:needles"
TOUCH_CHECKS = "check:touched"
SUBJECT_CHECKS = "check:subjects"
RELEASABLE_CHECKS = "check:unless-asked"
FORMS_WITH_STATE = "forms-with-state"
COUNTERPARTS = "counterparts"
EVIDENCE = "evidence"
WATCHERS = "watch:paths"
ALWAYS = ""
_KINDS_WITH_FOLDERS = ("prompt", "search", "run")


def rule_keys(rule: Rule) -> list[tuple[str, str]]:
    """Every table and key to file a rule under."""
    keys = {key for clause in rule["clauses"] for key in _clause_keys(clause)}
    keys.update((WATCHERS, glob_key(glob)) for glob in watched_globs(rule))
    keys.update((EVIDENCE, path) for path, _ in rule["evidence"])
    return sorted(keys.union(_check_keys(rule["check"]) if rule["check"] else ()))


def watched_globs(rule: Rule) -> list[Glob]:
    """The files whose changes matter to a rule."""
    lists = [
        clause["paths"] for clause in rule["clauses"] if "edit" in clause["on"] or "write" in clause["on"]
    ]
    if rule["check"] and rule["check"]["watched"]:
        lists.append(rule["check"]["watched"])
    return [glob for globs in lists for glob in globs or [EVERY_FILE]]


def is_under_dd(path: str) -> bool:
    """The root's `.dd/`, or a nested one."""
    return "/.dd/" in f"/{path}"


def is_about(check: Check, path: str) -> bool:
    return matches_any(check["paths"], path) and not matches_any(check["not_paths"], path)


def is_about_reading(check: Check) -> bool:
    return any("read" in keys.get("on", ()) for keys in check["forms"].values())


def covers(check: Check, path: str) -> bool:
    if is_under_dd(path) or not matches_any(check["watched"], path):  # a check's own examples violate it
        return False
    return not matches_any(check["not_paths"], path) or matches_any(check["counterparts"], path)


def action_keys(action: Action, field: str) -> set[str]:
    """An event imports only what the fields that it meets are matched with."""
    keys = {ALWAYS}
    if field == "paths":
        keys.update(key for path in action.paths for key in path_keys(path))
    elif field == "commands":
        from dd_hooks.engine.phrases import base_name

        keys.update(base_name(word) for invocation in action.invocations for word in invocation.words)
    elif field == "symbols":
        from dd_hooks.engine.symbols import identifiers

        keys.update(identifiers(action.text))
    else:
        from dd_hooks.engine.words import split_words

        keys.update(action.words, *map(split_words, action.paths))
    return keys


def path_keys(path: str) -> list[str]:
    path = comparable(path)
    name = path.rpartition("/")[2]
    folders = [""]
    for part in path.split("/")[:-1]:
        folders.append(f"{folders[-1]}{part}/")
    endings = ("", name, "*" + _extension(name)) if name else ("", "/")
    return [path.removesuffix("/"), *[f"{folder}\0{ending}" for folder in folders for ending in endings]]


def _extension(name: str) -> str:
    return name[name.rfind(".") :] if "." in name else ""


def glob_key(glob: Glob) -> str:
    if glob["shape"] == "literal":
        return glob["text"]
    name = glob["text"].rpartition("/")[2]
    tail = name.replace("?", "*").rpartition("*")[2]
    ending = name if tail == name else "*" + _extension(tail) if "." in tail else ""
    return f"{glob['folder']}\0{ending}"


def _clause_keys(clause: Clause) -> Iterator[tuple[str, str]]:
    """One field is enough, since all must match: take the one that is likely to be rarest."""
    from dd_hooks.engine.phrases import base_name
    from dd_hooks.engine.symbols import identifiers

    in_named_folders = bool(clause["paths"]) and all(glob["folder"] for glob in clause["paths"])
    if clause["commands"]:
        field, keys = "commands", [base_name("".join(p["words"][:1])) for p in clause["commands"]]
    elif clause["symbols"] and not in_named_folders:
        field, keys = "symbols", [max(identifiers(s), key=len, default=ALWAYS) for s in clause["symbols"]]
    elif clause["paths"]:
        field, keys = "paths", [glob_key(glob) for glob in clause["paths"]]
    else:
        field, keys = "keywords", [form for keyword in clause["keywords"] if keyword for form in keyword[0]]
    for kind in clause["on"]:
        yield from ((f"{kind}:{field}", key) for key in keys)
        if field == "paths" and kind in _KINDS_WITH_FOLDERS:
            yield from ((f"{kind}:paths", f"{g['folder']}\0/") for g in clause["paths"] if g["folder"])


def _check_keys(check: Check) -> Iterator[tuple[str, str]]:
    yield from ((FILE_CHECKS, glob_key(glob)) for glob in check["watched"])
    yield from ((COMMAND_CHECKS, literal.lower()) for literal in check["required_literals"])
    yield from ((TOUCH_CHECKS, glob_key(glob)) for glob in check["touched"])
    yield from ((SUBJECT_CHECKS, subject) for subject in check["subjects"])
    if check["unless_asked"]:
        yield RELEASABLE_CHECKS, ALWAYS
    if check["counterparts"]:
        yield COUNTERPARTS, ALWAYS
    if check["keeps_state"]:
        yield from ((FORMS_WITH_STATE, name) for name in check["forms"])
