"""The message that a command gives to a commit or a pull request, where its line shows it."""

from __future__ import annotations

import os

from dd_hooks.engine.text import decode
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.model import UNKNOWN
from dd_hooks.state.files import MIB, Unreadable, read_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.shell.model import Command

_NOT_SENT = ("--dry-run", "--help", "-h")
# With these, git or an editor writes some of the message.
_NOT_ALL_GIVEN = ("-e", "--edit", "--fixup", "--squash", "-C", "-c", "--reuse-message", "--reedit-message")


def message_kind(command: Command) -> str:
    """commit, pull_request, or nothing."""
    call = GitCall.of(command)
    if (
        call is None
        or command.is_only_defined
        or call.options.has(*_NOT_SENT)
        or call.own_options.has(*_NOT_SENT)
    ):
        return ""
    if call.is_gh:
        return "pull_request" if call.verb == "pr" and call.operands[:1] in (["create"], ["new"]) else ""
    return "commit" if call.verb == "commit" else ""


def message_of(command: Command, planned: PlannedCall) -> str | None:
    call = GitCall.of(command)
    if call is None:
        return None
    parts = _of_pull_request(call, command, planned) if call.is_gh else _of_commit(call, command, planned)
    known = [part.strip() for part in parts if part is not None and UNKNOWN not in part]
    return "\n\n".join(known) if parts and len(known) == len(parts) else None


def _of_commit(call: GitCall, command: Command, planned: PlannedCall) -> list[str | None]:
    options = call.options
    parts: list[str | None] = [word.value for word in options.values(["-m", "--message"])]
    parts += [_file_text(word.value, command, planned) for word in options.values(["-F", "--file"])]
    if not parts or options.has(*_NOT_ALL_GIVEN):
        return []
    trailers = [_as_trailer(word.value) for word in options.values(["--trailer"])]
    if options.has("-s", "--signoff"):
        trailers.append("Signed-off-by: The Committer <committer@example.com>")
    return [*parts, "\n".join(trailers)] if trailers else parts


def _as_trailer(text: str) -> str:
    key, _, value = text.replace("=", ":", int(":" not in text)).partition(":")
    return f"{key.strip()}: {value.strip()}"


def _of_pull_request(call: GitCall, command: Command, planned: PlannedCall) -> list[str | None]:
    options = call.own_options
    titles = [word.value for word in options.values(["-t", "--title"])]
    bodies: list[str | None] = [word.value for word in options.values(["-b", "--body"])]
    bodies += [_file_text(word.value, command, planned) for word in options.values(["-F", "--body-file"])]
    return [titles[-1], bodies[-1]] if titles and bodies else []


def _file_text(name: str, command: Command, planned: PlannedCall) -> str | None:
    """As the line leaves it for the command."""
    if name in ("-", "/dev/stdin"):
        return command.stdin.text if command.stdin and command.stdin.exact else None
    if UNKNOWN in name or command.folder is None or command.scope.remote or planned.line is None:
        return None
    path = os.path.normpath(os.path.join(command.folder, name))
    text = _on_disk(path, planned)
    for effect in planned.line.effects[: command.effects_before]:
        if effect.kind == "write" and os.path.normpath(effect.path) == path:
            text = effect.content
        elif effect.kind in ("edit", "remove") and os.path.normpath(effect.path) == path:
            text = None if text is None or effect.content is None else text + effect.content
    return text


def _on_disk(path: str, planned: PlannedCall) -> str | None:
    inside = planned.relative(path)
    try:
        if inside:
            return planned.tree.text(planned.project.root, inside)
        folder, name = os.path.split(os.path.realpath(path))
        return decode(read_inside(folder, name, MIB)) if planned.tree.is_todays else None
    except Unreadable:
        return None
