"""Whether a command does for this project what a phrase names, and does not only ask about or install it."""

from __future__ import annotations

from dd_hooks.engine.phrases import base_name, has_phrase
from dd_hooks.shell.texts import invocations, spellings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Phrase
    from dd_hooks.shell.model import Command


_ONLY_ASKING = frozenset(
    "--help --version -version -V --dry-run --dryrun --just-print --collect-only".split()
)
_ONLY_ASKING_AS_LAST_WORD = ("-h", "-help", "help", "version")
_DRY_WITH_N = ("make", "gmake", "just", "mise", "task", "git")
_ABOUT_A_TOOL = frozenset(
    "install i add get update upgrade uninstall remove use show info help which".split()
)
_RUNNING_ROLES = ("other", "python", "interpret", "shell", "wrap", "database")


def really_runs(command: Command, phrase: Phrase) -> bool:
    if command.is_elsewhere:
        return False
    if command.role == "database" and command.code:
        return any(has_phrase(each, phrase) for each in invocations(command))
    own, *others = spellings(command)
    if not any(has_phrase(each, phrase) for each in (own, *others)):
        return False
    named = {*phrase["words"], *phrase["flags"]}
    extra = [word for word in own.words if word not in named]
    programs = [base_name(own.words[at]) for at in own.programs if at < len(own.words)]
    if not _ONLY_ASKING.isdisjoint(extra) or own.words[-1] in set(_ONLY_ASKING_AS_LAST_WORD) - named:
        return False
    if "-n" in extra and "commit" not in named and any(program in _DRY_WITH_N for program in programs):
        return False
    first = "".join(phrase["words"][:1])
    if base_name(first) in programs or first not in own.words:
        return True
    # It is an argument: of a runner that we do not know, or of something that does not run it.
    return command.role in _RUNNING_ROLES and _ABOUT_A_TOOL.isdisjoint(own.words[: own.words.index(first)])
