"""What a glob that matches nothing should say instead."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Iterator

from dd_hooks.engine.compile.globs import alternatives, compile_globs
from dd_hooks.engine.globs import matches_any
from dd_hooks.memory.repository import Repository
from dd_hooks.state.files import names_in

_MOST_RENAMES_FOLLOWED, _MOST_GUESSES = 8, 50
_ALIKE = 0.85
Moves = dict[str, str]  # from the old path to the new


def after_renames(source: str, reach: dict[str, list[str]], repository: Repository) -> list[str]:
    """The glob or globs for the files that git shows to have left a part of it empty. Empty if none has."""
    globs = compile_globs([source])
    dead = [glob for glob in globs if not reach.get(glob["text"])]
    if not dead:
        return []
    renames = repository.renames.items()
    moves = {old: new for old, new in renames if matches_any(dead, old) and not matches_any(globs, new)}
    if not moves:
        return []
    staying = [path for glob in globs for path in reach.get(glob["text"], ())]
    whole = _followed(source, moves, staying)
    if _matched(whole, [*moves.values()]) == len(moves):
        return [whole]
    parts = [part for each in alternatives(source) for part in _parts(each, moves, reach)]
    return list(dict.fromkeys(parts))


def without_strangers(respelled: list[str], source: str, repository: Repository) -> list[str]:
    """An exclusion must not grow. Where its files have moved in among others, they are named one by one."""
    before, after = compile_globs([source]), compile_globs(respelled)
    moved = {new for old, new in repository.renames.items() if matches_any(before, old)}
    reached = {path for path in repository.files if matches_any(after, path)}
    staying = {path for path in reached if matches_any(before, path)}
    if reached <= moved | staying:
        return respelled
    return [source, *sorted(moved)] if staying else sorted(moved)


def _parts(alternative: str, moves: Moves, reach: dict[str, list[str]]) -> Iterator[str]:
    """One glob for each place that its files went to."""
    globs = compile_globs([alternative])
    left = {old: new for old, new in moves.items() if matches_any(globs, old)}
    if not left or reach.get(alternative):
        yield alternative
    for _ in range(_MOST_RENAMES_FOLLOWED):
        if not left:
            return
        part = _followed(alternative, left, [])
        if part == alternative:
            part = next(iter(left.values()))
        yield part
        followed = compile_globs([part])
        left = {old: new for old, new in left.items() if new != part and not matches_any(followed, new)}


def _followed(source: str, moves: Moves, staying: list[str]) -> str:
    """Respelled, a rename at a time, for as long as that reaches more of the files and loses none."""
    targets = list(moves.values())
    changes = list(dict.fromkeys(each for old, new in moves.items() for each in _changes(old, new)))
    for _ in range(_MOST_RENAMES_FOLLOWED):
        guesses = [source, *(_replaced(source, old, new) for old, new in changes[:_MOST_GUESSES])]
        safe = [each for each in dict.fromkeys(guesses) if _matched(each, staying) == len(staying)]
        best = max(safe, key=lambda guess: _matched(guess, targets))
        if best == source:
            break
        source = best
    return source


def _changes(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The part of a path that a rename changed: with all the folders above it, then with fewer."""
    before, after = old.split("/"), new.split("/")
    while len(before) > 1 and len(after) > 1 and before[-1] == after[-1]:
        del before[-1], after[-1]
    yield "/".join(before), "/".join(after)
    while len(before) > 1 and len(after) > 1 and before[0] == after[0]:
        del before[0], after[0]
        yield "/".join(before), "/".join(after)
    if before[-1] != after[-1]:  # a renamed file, whose folder may have been renamed with it
        yield "/".join(before[:-1]), "/".join(after[:-1])


def _replaced(source: str, old: str, new: str) -> str:
    """Only whole names are replaced."""
    if not (old and new):
        return source
    return re.sub(rf"(?<![^/{{,]){re.escape(old)}(?![^/}},])", lambda _: new, source)


def _matched(source: str, paths: list[str]) -> int:
    globs = compile_globs([source])
    return sum(matches_any(globs, path) for path in paths)


def without_typo(source: str, root: str) -> str:
    """With its first missing folder replaced by one that is spelled almost the same. Empty if none is."""
    *folders, name = source.split("/")
    for depth, folder in enumerate(folders):
        above = os.path.join(root, *folders[:depth])
        if os.path.isdir(os.path.join(above, folder)):
            continue
        beside = [each for each in names_in(above) if os.path.isdir(os.path.join(above, each))]
        alike = [each for each in beside if sorted(each) == sorted(folder)]
        alike += difflib.get_close_matches(folder, beside, 1, _ALIKE)
        return "/".join([*folders[:depth], alike[0], *folders[depth + 1 :], name]) if alike else ""
    return ""
