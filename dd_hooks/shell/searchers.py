"""The roles of programs that search files or list them."""

from __future__ import annotations

from dd_hooks.shell.use import SearchOutput, git_paths, pattern_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.file_filter import FileFilter, LineFilter
    from dd_hooks.shell.model import Stream, Word
    from dd_hooks.shell.use import Use

_NO_LINES = """-l -c -q --files-with-matches --files-without-match --name-only --count --count-matches
    --quiet --silent""".split()


def grep(use: Use, searches_here: bool = False) -> Stream | None:
    patterns, files = use.script_and_files()
    text = pattern_text(patterns)
    is_recursive = searches_here or _is_told_to_recurse(use)
    first = len(use.line.effects)
    if files or is_recursive:
        use.search(files, text)
    if _shows_lines(use):
        use.note_unnamed(files, lambda: _line_filters(use))
    if not is_recursive:
        return (
            use.stdin if isinstance(use.stdin, SearchOutput) and use.stdin.has_lines else use.altered_input()
        )
    # `grep -r KEY *` names no file in particular, so its filter says which are read.
    unnamed = set(use.paths(word for word in files if word.pattern.rpartition("/")[2] == "*"))
    for effect in use.line.effects[first:]:
        effect.is_vague = effect.path in unnamed
    return _found(use, files, has_lines=_shows_lines(use))


def ripgrep(use: Use) -> Stream | None:
    if use.options.has("--files") or (use.name == "ack" and use.options.has("-f")):
        use.list_names(use.operands, "")
        return _found(use, use.operands, has_lines=False)
    if use.name != "rg" and use.options.has("-g"):  # it lists the names that match
        use.list_names(use.operands, pattern_text(use.options.values(["-g"])))
        return None
    _, files = use.script_and_files()
    return grep(use, searches_here=use.stdin is None or bool(files))


def git_grep(use: Use) -> Stream:
    patterns, rest = use.script_and_files()
    first = len(use.line.effects)
    paths = git_paths(use, rest)
    use.search(paths, pattern_text(patterns))
    for effect in use.line.effects[first:]:
        effect.is_vague = "*" in effect.path  # that is no file: the filter says which are read
    pathspecs = [word for word in rest if word in paths or not set(":*?[").isdisjoint(word.value)]
    return _found(use, pathspecs, has_lines=_shows_lines(use))


def git_list(use: Use) -> Stream:
    use.list_names(use.operands, "")
    return _found(use, use.operands, has_lines=False)


def fd(use: Use) -> None:
    use.line.writes_unnamed |= use.options.has("-x", "-X", "--exec", "--exec-batch")
    use.list_names(use.operands[1:], pattern_text(use.operands[:1]))


def listing(use: Use) -> None:
    use.list_names(use.operands, "")


def _is_told_to_recurse(use: Use) -> bool:
    if use.name in ("rg", "ag", "ack"):  # to these, the same letters mean other things
        return False
    actions = [word.value for word in use.options.values(["-d", "--directories"])]
    return "recurse" in actions or use.options.has("-r", "-R", "--recursive", "--dereference-recursive")


def _shows_lines(use: Use) -> bool:
    """To ripgrep, `-L` means following links."""
    return not (use.options.has(*_NO_LINES) or (use.options.has("-L") and use.name != "rg"))


def _found(use: Use, places: list[Word], *, has_lines: bool) -> SearchOutput:
    use.scope = use.scope.copy()  # a later `cd` changes the original

    def filters() -> list[FileFilter]:
        from dd_hooks.shell.filters import search_filters

        return search_filters(use, places)

    if has_lines and not use.scope.remote:
        use.line.filters.append(filters)
    return SearchOutput(filters, has_lines=has_lines)


def _line_filters(use: Use) -> list[LineFilter]:
    from dd_hooks.shell.line_filters import line_filters

    return line_filters(use)
