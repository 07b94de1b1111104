"""The one difference between a command that failed and the same command that then passed."""

import re
from dataclasses import dataclass

from dd_hooks.engine.credentials import quotable
from dd_hooks.suggest.past import CommandRun

_PLAIN = re.compile(r"[a-z][\w.-]{0,24}")
# Any other value could be private, or hold on one machine only.
_ADDITION = re.compile(r"[A-Z][A-Z0-9_]*=([a-z]{0,12}|\d)|--[a-z][a-z-]+(=([a-z]{1,12}|\d))?")
# These get round a failure, or ask for something else, and mend nothing.
_NO_REMEDY = re.compile(
    r"force|skip|ignore|verify|insecure|unsafe|tls|ssl|allow|disable|exclude|break|bypass|husky|sudo|doas|admin"
    r"|--no-|pass|token|secret|key|user|update|fix|write|help|version|dry|list|only|verbose|debug|quiet|silent",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Remedy:
    """Either something was added to the command, or it was started another way."""

    wrong: str  # how the command that failed starts
    right: str = ""
    added: str = ""

    @property
    def advice(self) -> str:
        if self.added:
            return f"`{self.wrong}` went through once it had `{self.added}`."
        return f"Run `{self.right}` in place of `{self.wrong}`."


def remedy_between(failed: CommandRun, passed: CommandRun) -> Remedy | None:
    if not (failed.programs and passed.programs) or "git" in failed.words[:2]:
        return None
    if (wrapper := _wrapper(failed, passed)) and failed.settings == passed.settings:
        return Remedy(f"{wrapper} {passed.words[0]}", passed.words[0])
    if (wrapper := _wrapper(passed, failed)) and failed.settings == passed.settings:
        return Remedy(failed.words[0], f"{wrapper} {failed.words[0]}")
    before, after = [*failed.settings, *failed.words], [*passed.settings, *passed.words]
    added = [word for word in after if word not in before]
    is_the_same_command = [word for word in after if word in before] == before
    if added and is_the_same_command and all(map(_is_a_remedy, added)) and _PLAIN.fullmatch(_program(failed)):
        return Remedy(_program(failed), added=" ".join(added))
    return None


def _program(run: CommandRun) -> str:
    return run.words[0].rpartition("/")[2]


def _wrapper(outer: CommandRun, inner: CommandRun) -> str:
    """What stands in front of the inner command in the outer one."""
    for at in outer.programs[1:]:
        is_plain = all(_PLAIN.fullmatch(word) for word in outer.words[: at + 1])
        if outer.words[at:] == inner.words and is_plain and not _NO_REMEDY.search(outer.words[0]):
            return " ".join(outer.words[:at])
    return ""


def _is_a_remedy(word: str) -> bool:
    return bool(_ADDITION.fullmatch(word)) and not _NO_REMEDY.search(word) and quotable(word) == word
