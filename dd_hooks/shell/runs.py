"""Whether a command does for this project what a phrase names, and does not only ask about or install it."""

from __future__ import annotations

from dd_hooks.engine.phrases import base_name, has_phrase, is_flag
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.model import Word
from dd_hooks.shell.options import Options
from dd_hooks.shell.programs import Program
from dd_hooks.shell.texts import invocations, spellings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.compiled import Phrase
    from dd_hooks.shell.model import Command


_ONLY_ASKING = frozenset(
    "--help --version -version -V --dry-run --dryrun --just-print --collect-only --co --no-run".split()
)
_SELECTING_TESTS = ("-k", "-m", "-p", "-t", "-g", "-run", "--grep", "--filter", "--package")
_ABOUT_A_TOOL = frozenset(
    "install i add get update upgrade uninstall remove use show info help which".split()
)
_DRY_RUN_FLAGS = frozenset("--dry-run --dryrun --dry-run=true --dry-run=client --dry-run=server".split())
_GIT_VERBS_WITH_DRY_N = ("push", "clean", "add", "rm", "mv", "prune")
_HANDING_ON_FLAGS = (
    "python",
    "interpret",
    "shell",
    "powershell",
    "evaluate",
)  # they run, whatever they are told
_RUNNING_ROLES = ("other", "python", "interpret", "shell", "powershell", "wrap", "database")


def really_runs(command: Command, phrase: Phrase) -> bool:
    if command.is_elsewhere or command.is_only_defined:
        return False
    if command.role == "database" and command.code:
        return any(has_phrase(each, phrase) for each in invocations(command))
    own, *others = spellings(command)
    if not any(has_phrase(each, phrase) for each in (own, *others)):
        return False
    named = {*phrase["words"], *phrase["flags"]}
    extra = [word for word in own.words if word not in named]
    programs = [base_name(own.words[at]) for at in own.programs if at < len(own.words)]
    if not _ONLY_ASKING.isdisjoint(extra) or _ends_by_asking(own.words, named):
        return False
    first = "".join(phrase["words"][:1])
    starts = {*own.programs, *([own.words.index(first)] if first in own.words else [])}
    if "commit" not in named and _dry_run_flags(own.words, sorted(starts)) - named:
        return False
    if base_name(first) in programs or first not in own.words:
        return True
    # It is an argument: of a runner that we do not know, or of something that does not run it.
    return command.role in _RUNNING_ROLES and _ABOUT_A_TOOL.isdisjoint(own.words[: own.words.index(first)])


def _ends_by_asking(words: list[str], named: set[str]) -> bool:
    """`help` and `version` may also be the name of a test, or of a branch."""
    last = words[-1]
    if last in named:
        return False
    is_a_name = "git" in named or any(word in _SELECTING_TESTS for word in words[-2:-1])
    return last in ("-h", "-help") or (last in ("help", "version") and not is_a_name)


def changes_nothing(command: Command) -> bool:
    """Return whether it is plainly a dry run or a call for help. In doubt it is neither."""
    words = spellings(command)[0].words
    if command.role in _HANDING_ON_FLAGS or not command.programs:
        return False
    own = words[command.programs[-1] :]
    if "--" in own:
        own = own[: own.index("--")]
    if not own or "--no-dry-run" in own:
        return False
    if "--help" in own:
        return True
    program = base_name(own[0])
    if program == "npm" and "run" in own:  # npm takes the flag for itself, and runs the script
        return False
    if not _DRY_RUN_FLAGS.isdisjoint(own):
        return True
    if program != "git":
        return bool(_dry_run_flags(own, [0]))
    call = GitCall.of(command)
    if call is None:
        return False
    return own[-2:] == [call.verb, "-h"] or (call.verb in _GIT_VERBS_WITH_DRY_N and call.options.has("-n"))


def _dry_run_flags(words: list[str], starts: list[int]) -> set[str]:
    """Return the flags that mean a dry run only to git or to a task runner.

    Each program's arguments end where the next program starts.
    """
    found = set()
    for start, end in zip(starts, [*starts[1:], len(words)], strict=False):
        arguments = [Word(word) for word in words[start + 1 : end] if word != "run"]
        if any(is_flag(argument.value) for argument in arguments):
            found |= _dry_run_flags_of(base_name(words[start]), arguments)
    return found


def _dry_run_flags_of(program: str, arguments: list[Word]) -> set[str]:
    if program == "git":
        return {"-n"}.intersection(Options(Program("other", "-C -c -o -m").ready(), arguments).flags)
    from dd_hooks.shell.tasks.runners import RUNNERS

    runner = RUNNERS.get(program)
    if runner is None:
        return set()
    valued = Program("other", runner.valued_flags).ready()
    options = Options(valued, arguments, stop_at_operand=runner.hands_on_flags)
    return set(options.flags).intersection(runner.dry_run_flags)
