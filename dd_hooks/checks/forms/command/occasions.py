"""Finding the command that a check is about, such as `git push` for a check on `--force`."""

import re

from dd_hooks.checks.forms.command.judging import CommandForm
from dd_hooks.engine.compiled import Phrase
from dd_hooks.engine.phrases import base_name
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.programs import PARENTS
from dd_hooks.shell.reading import understand


def commands_shown_by(form: CommandForm, violates: list[str], passes: list[str]) -> list[Phrase]:
    """Return none if an example shows a command that is forbidden outright, as anybody could run that."""
    written = form.keys["if_command"]["source"]
    named = set(re.findall(r"\w[\w:-]*", re.sub(r"\\.", " ", written)))
    allowed = [_leading_words(sample, named) for sample in passes]
    phrases: dict[str, Phrase] = {}
    for sample in violates:
        words = _leading_words(form.in_sample(sample)[0].place, named)
        # `git stash drop` is a use of `git stash`, if an example shows another.
        if (
            len(words) > 2
            and form.in_sample(" ".join(words))
            and any(each[: len(words) - 1] == words[:-1] for each in allowed)
        ):
            words = words[:-1]
        text = " ".join(words)
        if not words or (form.in_sample(text) and words not in allowed):
            return []
        phrases[text] = {"text": text, "words": words, "flags": []}
    return list(phrases.values())


def _leading_words(sample: str, named: set[str]) -> list[str]:
    """Return the first program, its subcommand, and the words after those that the pattern names."""
    line = understand(sample, None, "")
    commands = [command for command in line.commands if command.programs]
    if not commands:
        return []
    command = commands[0]
    values = [word.value for word in command.words]
    starts = [at for at in command.programs if at < len(values)]
    start = next((at for at in starts if base_name(values[at]) in named), starts[-1])
    words = [base_name(values[start])]
    rest = values[start + 1 :]
    call = GitCall.of(command)
    if call and words == ["git"]:
        rest = rest[call.own_options.used :]
    for word in rest:
        is_subcommand = len(words) == 1 and words[0] in PARENTS and word[:1].isalpha()
        if not (is_subcommand or word in named):
            break
        words.append(word)
    return words
