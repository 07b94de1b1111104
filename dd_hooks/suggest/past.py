"""A conversation, cut down to what leads are made of, so that thousands fit in memory."""

import re
from dataclasses import dataclass, field

from dd_hooks.checks.planned import PlannedCall
from dd_hooks.checks.tree import WorkingTree
from dd_hooks.engine.call import Call
from dd_hooks.history.hiding import HIDDEN
from dd_hooks.history.reading import History
from dd_hooks.history.steps import Step
from dd_hooks.hook.actions.output import has_own_output
from dd_hooks.hook.actions.shell import follow
from dd_hooks.memory.repeats.errors import error_phrases
from dd_hooks.shell.model import LONGEST_COMMAND
from dd_hooks.state.project import Project
from dd_hooks.suggest.lead import Quotation
from dd_hooks.suggest.tasks import task_of

_LONGEST_KEPT = 2000
_MOST_WORDS = 40
# One viewer with plain arguments: over half of all commands, and nothing to learn from.
_ONLY_LOOKS = re.compile(r"(sed -n|rg|grep|ls|git (diff|show|log|status)|nl)\b[^;&>\n`]*")


@dataclass(slots=True)
class CommandRun:
    """One simple command."""

    words: list[str]  # with the variables that it sets, and without prose
    task: str  # push, or the phrase of a lint, test or format command


@dataclass(slots=True)
class PastStep:
    """A prompt, or a call that has ended."""

    at: str
    prompt: str = ""
    is_objection: bool = False
    tool: str = ""
    commands: list[CommandRun] = field(default_factory=list)  # those that print something of their own
    changed: list[str] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)  # phrase and line
    failed: bool = False


@dataclass
class PastConversation:
    name: str
    steps: list[PastStep]

    def quote(self, step: PastStep, text: str) -> Quotation:
        return Quotation(text, self.name, step.at[:10])


def read_all(project: Project, history: History) -> list[PastConversation]:
    pasts = []
    for conversation in history.conversations:
        steps = (_step(project, each) for each in history.steps(conversation) if each.counts)
        pasts.append(PastConversation(conversation.name, list(filter(None, steps))))
    return pasts


def _step(project: Project, recorded: Step) -> PastStep | None:
    row = recorded.row
    step = PastStep(row.at, tool=row.tool)
    if row.role == "person":
        step.prompt, step.is_objection = row.text[:_LONGEST_KEPT].replace(HIDDEN, ""), row.is_objection
        return step
    if row.kind != "call":
        return None
    call = recorded.call()
    if call.command and row.outcome != "invalid":
        return _of_command(project, call, row.cwd, step)
    step.failed = call.failed
    if not step.failed:
        step.changed = list(filter(None, (project.relative(edit.path, row.cwd) for edit in call.edits)))
    elif row.failed:
        step.errors = error_phrases(f"error: {row.output}")
    return step


def _of_command(project: Project, call: Call, cwd: str, step: PastStep) -> PastStep | None:
    if call.interrupted or len(call.command) > LONGEST_COMMAND or _ONLY_LOOKS.fullmatch(call.command):
        return None
    line = follow(project, call, cwd, {})
    for command in filter(has_own_output, line.commands):
        settings = [token.typed for token in command.tokens if re.match(r"[A-Z_]+=", token.typed)]
        words = [word.value for word in command.words[:_MOST_WORDS] if not word.token.prose]
        step.commands.append(CommandRun(settings + words, task_of(command)))
    step.changed = PlannedCall(project, cwd, call, line, WorkingTree()).changed_between(0)
    step.failed = call.failed
    if step.commands:
        step.errors = error_phrases("\n".join(call.output))
    return step
