"""A conversation, cut down to what leads are made of, so that thousands fit in memory."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from dd_hooks.checks.planned import PlannedCall
from dd_hooks.checks.tree import WorkingTree
from dd_hooks.history.conversations import Conversation, Copies, Payload
from dd_hooks.hook.actions.output import has_own_output
from dd_hooks.hook.actions.shell import follow
from dd_hooks.hosts.event import Event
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


def read_all(project: Project, conversations: Iterable[Conversation]) -> list[PastConversation]:
    copies, pasts = Copies(), []
    for conversation in conversations:
        steps = []
        for payload, event in conversation.events(project):
            if not copies.has_seen(payload) and (step := _step(project, payload, event)):
                steps.append(step)
        pasts.append(PastConversation(conversation.name, steps))
    return pasts


def _step(project: Project, payload: Payload, event: Event | None) -> PastStep | None:
    step = PastStep(payload["timestamp"], tool=str(payload.get("tool_name") or ""))
    if "prompt" in payload:
        step.prompt = (event.prompt if event else payload["prompt"])[:_LONGEST_KEPT]
        step.is_objection = payload["is_objection"]
        return None if event and event.is_notice else step
    if event and event.moment != "after":
        return None
    if event and event.call.command:
        return _of_command(project, event, step)
    step.failed = event is None or event.call.failed
    if event and not step.failed:
        step.changed = list(
            filter(None, (project.relative(edit.path, event.cwd) for edit in event.call.edits))
        )
    elif not (error := str(payload.get("error") or "")).startswith("The user doesn't want"):
        step.errors = error_phrases(f"error: {error}")
    return step


def _of_command(project: Project, event: Event, step: PastStep) -> PastStep | None:
    call = event.call
    if call.interrupted or len(call.command) > LONGEST_COMMAND or _ONLY_LOOKS.fullmatch(call.command):
        return None
    line = follow(project, call, event.cwd, {})
    for command in filter(has_own_output, line.commands):
        settings = [token.typed for token in command.tokens if re.match(r"[A-Z_]+=", token.typed)]
        words = [word.value for word in command.words[:_MOST_WORDS] if not word.token.prose]
        step.commands.append(CommandRun(settings + words, task_of(command)))
    step.changed = PlannedCall(project, event.cwd, call, line, WorkingTree()).changed_between(0)
    step.failed = call.failed
    if step.commands:
        step.errors = error_phrases("\n".join(call.output))
    return step
