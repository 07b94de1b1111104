"""The parts of an output that it gives as a protected file's: a search's lines, or a diff's sections."""

import re
from collections.abc import Callable

from dd_hooks.learn.withholding.quotes import WITHHELD, joined

# `path:12:text`, `path:text` and `REVISION:path:text`.
_LINE_OF_A_FILE = re.compile(r"\s*((?:[A-Za-z]:)?[^:\t]{1,300}):(?:([^:\s]{1,300}):)?")
_DIFF_HEADING = re.compile(r"(?:diff --(?:git|cc|combined)|diff -\w+|Index:) (.+)")
_BANNER = re.compile(r"==> (.+) <==$|--- (.+) ---$|File: (.+)$|(\S*[./]\S*):$")
_NUMBERED = re.compile(r"\d+[:-]")
_CUT = re.compile(r"\[[\d,]+ characters cut; ")
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")


def without_protected_parts(output: str, is_protected: Callable[[str], bool], *, is_search: bool) -> str:
    lines = output.split("\n")
    plain = _COLOUR.sub("", output).split("\n")
    withheld = _in_diffs(plain, is_protected) | _under_headings(plain, is_protected)
    withheld |= _after_a_name(plain, is_protected)
    if is_search:
        for number, line in enumerate(plain):
            if _CUT.match(line):  # the first line after a cut has lost its file's name
                withheld.update((number + 1, number + 2))
    return joined(WITHHELD if number in withheld else line for number, line in enumerate(lines))


def _after_a_name(lines: list[str], is_protected: Callable[[str], bool]) -> set[int]:
    withheld, names = set(), set()
    for number, line in enumerate(lines):
        if match := _LINE_OF_A_FILE.match(line):
            for group in (1, 2):
                if match[group] and is_protected(match[group].strip('"')):
                    withheld.add(number)
                    names.add(line[: match.end(group)])
    context_starts = tuple(f"{name}-" for name in names)
    return withheld | {number for number, line in enumerate(lines) if line.startswith(context_starts)}


def _in_diffs(lines: list[str], is_protected: Callable[[str], bool]) -> set[int]:
    withheld = set()
    is_in_a_diff = False
    is_withholding = False
    for number, line in enumerate(lines):
        if heading := _DIFF_HEADING.match(line.lstrip("|* ")):
            is_in_a_diff = True
            is_withholding = any(map(is_protected, _names_in_heading(heading[1])))
        elif line.startswith(("--- ", "+++ ")) and any(map(is_protected, _names_in_heading(line[4:]))):
            is_withholding = True
        elif _CUT.match(line):  # a heading may have gone with it
            is_withholding |= is_in_a_diff
        elif line.startswith("commit "):
            is_withholding = False
        elif is_withholding:
            withheld.add(number)
    return withheld


def _names_in_heading(heading: str) -> list[str]:
    """A name may have spaces, and git may have put `a/` before it, or quoted it."""
    if "\\" in heading:
        heading = re.sub(r"(\\[0-3][0-7]{2})+", _from_octal, heading)
    heading = heading.partition("\t")[0].replace('"', "")
    return [*heading.split(), *(name.strip() for name in re.split(r"(?:^| )[a-z]/", heading))]


def _from_octal(match: re.Match[str]) -> str:
    return bytes(int(code, 8) for code in match[0].split("\\")[1:]).decode(errors="replace")


def _under_headings(lines: list[str], is_protected: Callable[[str], bool]) -> set[int]:
    """For tools that name each file once, above its lines."""
    withheld = set()
    style = None  # of the first heading, since a file's own line may look like one of another style
    is_withholding = False
    for number, line in enumerate(lines):
        name, its_style = _heading_at(lines, number)
        if name and is_protected(name):
            style = its_style
            is_withholding = True
        elif name and (its_style == style or not is_withholding):
            style = its_style
            is_withholding = False
        elif _CUT.match(line):
            is_withholding |= style is not None
        elif is_withholding:
            withheld.add(number)
    return withheld


def _heading_at(lines: list[str], number: int) -> tuple[str, int | None]:
    line = lines[number]
    if banner := _BANNER.match(line):
        return banner[banner.lastindex or 0], banner.lastindex
    following = "".join(lines[number + 1 : number + 2])
    if _NUMBERED.match(following) and not _NUMBERED.match(line) and line != "--":  # as `rg --heading` has it
        return line, 0
    return "", None
