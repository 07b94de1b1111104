"""What programs of each role do to files. A role gives what the program prints, where the line shows it."""

from __future__ import annotations

import os

from dd_hooks.shell.model import UNKNOWN, Effect, Stream, Word
from dd_hooks.shell.searchers import fd, git_grep, git_list, grep, listing, ripgrep
from dd_hooks.shell.use import SearchOutput, git_paths, mark_prose, pattern_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dd_hooks.shell.use import Use

_A_TEMPORARY_PATH = "/tmp/tmp.XXXXXXXXXX"  # it stands for what `mktemp` makes, which is in no project
_MOST_PRINTED = 1 << 20
_DIFF_SUMMARIES = """--name-only --name-status --stat --numstat --shortstat --dirstat --summary
    --compact-summary --raw --quiet --no-patch -s""".split()


def unescape(text: str) -> str:
    parts = [
        part.replace("\\n", "\n").replace("\\t", "\t").replace("\\'", "'") for part in text.split("\\\\")
    ]
    return "\\".join(parts)


def view(use: Use) -> Stream | None:
    use.read(use.operands)
    if isinstance(use.stdin, SearchOutput):  # sorted or cut short, they may still be the same files
        return use.stdin
    return use.altered_input()


def measure(use: Use) -> Stream | None:
    """It counts or sums up a text, and shows none of it."""
    use.read(word for word in use.operands if word.value != UNKNOWN)
    if isinstance(use.stdin, SearchOutput) and use.stdin.filters in use.line.filters:
        use.line.filters.remove(use.stdin.filters)
    return use.altered_input()


def cat(use: Use) -> Stream | None:
    return view(use) if use.arguments else use.stdin


def text_filter(use: Use) -> Stream | None:
    mark_prose(use.operands)
    return use.altered_input()


def script(use: Use) -> Stream | None:
    in_place = use.options.has(*use.program.in_place)
    if in_place and _starts_with_backup_suffix(use):
        del use.operands[0]
    scripts, files = use.script_and_files()
    text = pattern_text(scripts)
    if use.name.endswith("awk"):
        files = [word for word in files if "=" not in word.value]
        if "system(" in text or '> "' in text or '>"' in text:
            use.line.writes_unnamed = True
            for word in scripts:
                word.token.prose = False
    if in_place:
        use.change("edit", files, Stream(text))
    else:
        use.read(files)
    return use.altered_input()


def _starts_with_backup_suffix(use: Use) -> bool:
    """BSD's `sed -i ''` and `sed -i .bak`, and `gawk -i inplace`, give the flag a word of its own."""
    if not use.operands:
        return False
    first = use.operands[0]
    if first.value in ("", "inplace"):
        return True
    before = use.arguments[use.arguments.index(first) - 1].value
    follows_flag = before.startswith("-") and before.endswith(("i", "I"))
    looks_like_suffix = first.value.startswith(".") and first.value[1:].isalnum()
    is_a_file = any(map(os.path.lexists, use.paths([first])))
    return use.name == "sed" and follows_flag and looks_like_suffix and not is_a_file


def git_view(use: Use) -> None:
    first = len(use.line.effects)
    for word in use.operands:
        revision, colon, path = word.value.rpartition(":")
        if colon and path and not use.scope.remote and not revision.endswith("@{"):
            use.read([Word(path if path.startswith(("./", "../")) else os.path.join(_top_of(use), path))])
            _note_sources(use, [revision])
    first_path = len(use.line.effects)
    use.read(git_paths(use, [word for word in use.operands if ":" not in word.value]))
    if use.name == "git cat-file" and use.options.has("-e", "-s", "-t"):
        use.show_no_text(first)
    elif use.name in ("git diff", "git show") and _only_summarises(use):
        use.show_no_text(first_path)  # `REVISION:path` is shown whatever the flags


def _top_of(use: Use) -> str:
    """Return the top of the checkout in which git runs, which may not be the project's."""
    if use.scope.cwd == use.line.top:
        return use.line.top
    from dd_hooks.shell.git_scripts import checkout_top

    return checkout_top(use) or use.line.top


def _only_summarises(use: Use) -> bool:
    return use.options.has(*_DIFF_SUMMARIES) and not use.options.has("-p", "-u", "-U", "--patch", "--unified")


def git_log(use: Use) -> None:
    use.read(Word(word.value.rpartition(":")[2]) for word in use.options.values(["-L"]))
    if use.options.has("-p", "--patch"):
        git_view(use)


def echo(use: Use) -> Stream:
    words, flags = use.arguments, ""
    while words and words[0].value in ("-n", "-e", "-E", "-ne", "-en"):
        words, flags = words[1:], flags + words[0].value
    mark_prose(words)
    text = " ".join(word.value for word in words)
    if "e" in flags:
        text = unescape(text)
    if "n" not in flags:
        text += "\n"
    return Stream(text, [word.token for word in words], exact=not any(word.pattern for word in words))


def printf(use: Use) -> Stream:
    words = [word for word in use.arguments if word.value != "--"]
    mark_prose(words)
    template, *values = [word.value for word in words] or [""]
    first, *rest = unescape(template).split("%s")
    exact = "%" not in first + "".join(rest)
    if not exact or not rest or len(template) * len(values) > _MOST_PRINTED:
        text, exact = " ".join([unescape(template), *values]), exact and not values
    else:  # the template is used again until the values run out
        rounds = [
            values[at : at + len(rest)] + [""] * len(rest) for at in range(0, len(values) or 1, len(rest))
        ]
        text = "".join(
            first + "".join(v + piece for v, piece in zip(row, rest, strict=False)) for row in rounds
        )
    return Stream(text, [word.token for word in words], exact)


def tee(use: Use) -> Stream | None:
    use.change("edit" if use.options.has("-a", "--append") else "write", use.operands, use.stdin)
    return use.stdin


def _is_dry_run(use: Use) -> bool:
    has_short_flag = use.name in ("rsync", "git rm", "git mv")
    return use.options.has("--dry-run") or (has_short_flag and use.options.has("-n"))


def copy(use: Use) -> None:
    from dd_hooks.shell.copying import write_targets

    if _is_dry_run(use):
        return
    sources = write_targets(use)
    if use.name != "ln":
        use.load(sources)


def move(use: Use) -> None:
    from dd_hooks.shell.copying import write_targets

    if not _is_dry_run(use):
        use.change("remove", write_targets(use))


def remove(use: Use) -> None:
    if not (use.options.has("--cached") or _is_dry_run(use)):
        use.change("remove", use.operands)


def touch(use: Use) -> None:
    use.line.effects += [
        Effect("write", path) for path in use.paths(use.operands) if not os.path.lexists(path)
    ]


def truncate(use: Use) -> None:
    use.change("edit", use.operands)


def dd(use: Use) -> None:
    use.load(Word(word.value[3:]) for word in use.operands if word.value.startswith("if="))
    use.change("write", [Word(word.value[3:]) for word in use.operands if word.value.startswith("of=")])


def commit(use: Use) -> None:
    use.line.commits = use.line.writes_unnamed = True  # its hooks may run a formatter


def bring(use: Use) -> None:
    _note_sources(use, [word.value for word in use.operands + use.options.values(use.program.script)])
    if use.name == "git pull" and use.options.has("--squash"):  # which leaves no other trace of its source
        _note_sources(use, ["FETCH_HEAD"])
    only_unstages = use.options.has("--staged", "-S") and not use.options.has("--worktree", "-W")
    if use.name in ("git checkout", "git restore", "git clean", "git stash") and not only_unstages:
        use.line.at_risk.update(use.paths(use.operands))
    if use.name == "git clean" or (use.name == "git stash" and use.options.has("-a", "--all")):
        use.line.sweeps = True


def _note_sources(use: Use, revisions: list[str]) -> None:
    use.line.git_sources = [*(use.line.git_sources or []), use.name, *revisions]


def quiet(use: Use) -> Stream | None:
    if use.name == "pwd" and use.scope.cwd:
        return Stream(use.scope.cwd, exact=True)
    if use.name == "git rev-parse" and use.options.has("--show-toplevel"):
        return Stream(_top_of(use), exact=True)
    if use.name == "mktemp" and not (use.options.has("-p", "--tmpdir") or _names_a_place(use)):
        return Stream(_A_TEMPORARY_PATH, exact=True)
    use.line.writes_unnamed |= use.name == "curl" and use.options.has("-O", "--remote-name")
    return None


def _names_a_place(use: Use) -> bool:
    """A template is a path, unless `-t` puts it in the temporary folder."""
    is_temporary = use.options.has("-t") or all(word.value.startswith("/tmp/") for word in use.operands)
    return not is_temporary


def formatter(use: Use) -> None:
    """One that only prints what it would change, unless a flag says otherwise."""
    use.line.writes_unnamed |= use.options.has("-w", "--w") or any(UNKNOWN in w.value for w in use.arguments)


def mention(use: Use) -> None:
    mark_prose(use.operands)


def forget(use: Use) -> None:
    for word in use.operands:
        use.scope.variables.pop(word.value, None)


def cd(use: Use) -> None:
    scope = use.scope
    target = use.operands[0].value if use.operands else scope.variables.get("HOME", UNKNOWN)
    if use.name == "popd" or target == "-":
        folder = scope.earlier_folders.pop() if scope.earlier_folders else None
    else:
        folder = scope.path(scope.expand(use.operands[0])[0] if use.operands else target)
    if use.name != "popd":
        scope.earlier_folders.append(scope.cwd)
    scope.cwd = folder and os.path.normpath(folder)


def ours(use: Use) -> None:
    """Past its own command's name, what it is given is text."""
    mark_prose(word for word in use.arguments[1:] if not word.value.startswith("-") or "=" in word.value)
    use.line.writes_unnamed = True


def patch(use: Use) -> None:
    mark_prose(word for word in use.operands if "\n" in word.value)
    use.line.writes_unnamed = True
    if use.name in ("apply_patch", "applypatch"):
        from dd_hooks.shell.patching import note_patched_files

        note_patched_files(use)


def other(use: Use) -> None:
    use.consume_input()
    use.line.writes_unnamed = True


ROLES: dict[str, Callable[[Use], object]] = {
    **{role.__name__: role for role in (view, measure, cat, script, git_view, git_log)},
    **{role.__name__: role for role in (grep, ripgrep, git_grep, git_list, fd)},
    **{role.__name__: role for role in (echo, printf, tee, copy, move, remove, touch, truncate, dd)},
    **{role.__name__: role for role in (commit, bring, quiet, mention, forget, cd, ours, patch, other)},
    "formatter": formatter,
    "list": listing,
    "filter": text_filter,
}
