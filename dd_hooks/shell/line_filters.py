"""The lines that grep and its kin print."""

from __future__ import annotations

from dd_hooks.engine.file_filter import line_filter
from dd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.file_filter import LineFilter, Syntax
    from dd_hooks.shell.use import Use

_SYNTAX_OF_PROGRAM: dict[str, Syntax] = {
    "grep": "basic",
    "zgrep": "basic",
    "git grep": "basic",
    "egrep": "extended",
    "fgrep": "fixed",
    "rg": "perl",
    "ag": "perl",
    "ack": "perl",
}
_SYNTAX_OF_FLAG: dict[str, Syntax] = {
    "-G": "basic",
    "--basic-regexp": "basic",
    "-E": "extended",
    "--extended-regexp": "extended",
    "-P": "perl",
    "--perl-regexp": "perl",
    "-F": "fixed",
    "--fixed-strings": "fixed",
}
_CASE_OF_FLAG = {
    "-i": "i",
    "-y": "i",
    "--ignore-case": "i",
    "-S": "S",
    "--smart-case": "S",
    "--case-sensitive": "",
    "--no-ignore-case": "",
}
_LETTERS = {"v": ("-v", "--invert-match"), "w": ("-w", "--word-regexp"), "x": ("-x", "--line-regexp")}
# With these a file's lines are chosen by more than the patterns.
_OTHER_LINES = ("--passthru", "--passthrough", "--not", "--pre", "-L", "--files-without-match")


def line_filters(use: Use) -> list[LineFilter]:
    """Empty where any line may be printed."""
    options = use.options
    patterns = [word.value for word in use.script_and_files()[0]]
    named_files = options.values(use.program.script_file)
    files = use.paths(named_files)
    if use.name not in _SYNTAX_OF_PROGRAM or options.has("--files") or len(files) < len(named_files):
        return []
    if any(UNKNOWN in pattern for pattern in patterns):
        return []
    if any(options.has(flag) and (flag, use.name) != ("-L", "rg") for flag in _OTHER_LINES):
        return []
    syntax = _SYNTAX_OF_PROGRAM[use.name]
    is_grep = syntax != "perl"
    if is_grep:
        syntax = _SYNTAX_OF_FLAG.get(options.last(*_SYNTAX_OF_FLAG), syntax)
    elif options.has("-F", "--fixed-strings", "-Q", "--literal"):
        syntax = "fixed"
    flags = "".join(letter for letter, spellings in _LETTERS.items() if options.has(*spellings))
    if case_flag := options.last(*_CASE_OF_FLAG, *([] if is_grep else ["-s"])):
        flags += _CASE_OF_FLAG.get(case_flag, "")
    elif use.name == "ag":
        flags += "S"
    if use.name == "ag" or options.has("--null-data", "--multiline", "-z" if is_grep else "-U"):
        flags += "U"
    return [line_filter(patterns, syntax, flags, files)]
