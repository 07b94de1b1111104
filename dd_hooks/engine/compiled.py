"""The shapes that a memory compiles to.

They are plain data, so that the index can marshal them. The event path imports this module for type
checking only.
"""

from typing import Literal, TypedDict

Kind = Literal["trap", "decision", "failed_approach", "procedure", "fact"]
Status = Literal["candidate", "active", "contested", "superseded", "archived"]


class Glob(TypedDict):
    """One brace alternative of a glob."""

    text: str
    # literal: no wildcard. name: `folder`, perhaps `**/`, then a file name with at most one `*`.
    shape: Literal["literal", "name", "general"]
    folder: str  # the literal folders in front, with their closing slash
    deep: bool
    pieces: list[str]  # the literal text between wildcards: of the name, or of all that follows `folder`
    regex: str  # general globs only


Keyword = list[frozenset[str]]  # for each word of the phrase, its singular and plural forms


class Phrase(TypedDict):
    """An entry of `commands`."""

    text: str
    words: list[str]
    flags: list[str]


class Clause(TypedDict):
    on: list[str]
    paths: list[Glob]
    symbols: list[str]
    commands: list[Phrase]
    keywords: list[Keyword]
    not_keywords: list[Keyword]
    not_paths: list[Glob]
    package: str  # the folder in which the agent must be at work, if any


RegexProgram = tuple[str, tuple[object, ...]]  # the build of the `regex` package, and what it compiled


class Pattern(TypedDict):
    regex: str
    program: RegexProgram | None
    required_literals: list[str]  # every match contains one of these; empty when that is not known
    ignore_case: bool  # for those; the regex spells out every case
    by_units: bool  # it names surrogates, so it is matched on UTF-16 units as JavaScript matches it


# unwrapped: each command and pipeline, also without its wrappers and quotes. reordered: also with its options
# last. typed: only as it was typed.
Scope = Literal["reordered", "unwrapped", "typed", "line"]


Enforcement = Literal["report", "pause", "ask"]


class Check(TypedDict):
    memory: str  # its id
    title: str
    topic: str
    package: str  # the folder in which a command must be at work, if any
    forms: list[str]  # modules of `checks.forms`. Schema 8 lets one check judge both files and commands
    say: str
    enforce: Enforcement | None  # None leaves it to the config's `guard`
    is_immediate: bool  # speaks right after the edit, not at the end of the turn
    # What it is filed under; its forms say
    watched: list[Glob]  # the files whose changes matter to it
    reads_text: bool  # of those files
    touched: list[Glob]  # the files that a call must not name
    required_literals: list[str]  # a command that it judges has one of these
    # Its own keys
    on: list[str]
    paths: list[Glob]  # or if_changed, or if_touched
    not_paths: list[Glob]
    if_content: Pattern | None
    if_syntax: str
    unless_content: Pattern | None
    skip: list[str]
    language: str  # of its examples
    if_command: Pattern | None
    unless_command: Pattern | None
    scope: Scope
    unless_ran: list[Phrase]
    unless_changed: list[Glob]
    before: list[Phrase]


class Rule(TypedDict):
    """A memory, ready to match and to deliver."""

    id: str
    topic: str
    kind: Kind
    title: str
    body: str
    disputed: bool
    revision: str  # changes with the title and the body
    evidence: list[tuple[str, str]]  # path and sha256
    clauses: list[Clause]
    check: Check | None
