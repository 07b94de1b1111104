"""The message that a call gives to a commit or a pull request. `UNKNOWN` stands for what it does not show."""

from __future__ import annotations

import os

from dd_hooks.engine.paths import absolute_path
from dd_hooks.engine.phrases import base_name
from dd_hooks.engine.text import decode
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.model import UNKNOWN
from dd_hooks.state.files import MIB, Unreadable, read_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.shell.model import Command

_NOT_SENT = ("--dry-run", "--help", "-h")
# With these, an editor or another commit has the last word.
_NOT_GIVEN = ("-e", "--edit", "-C", "-c", "--reuse-message", "--reedit-message")
_SOME_COMMITTER = "The Committer <committer@example.com>"
_NAMING_A_COMMITTER = ("user.name", "user.email", "committer.name", "committer.email", "git_committer_")
_SECONDS_FOR_GIT = 2


def commit_message(command: Command, planned: PlannedCall, *, needs_committer: bool) -> str | None:
    """Return None unless the command commits. Git is asked who signs off only if that is needed."""
    call = GitCall.of(command)
    if call is None or call.is_gh or call.verb != "commit" or command.is_only_defined:
        return None
    options = call.options
    if options.has(*_NOT_SENT) or call.own_options.has(*_NOT_SENT):
        return None
    parts = [word.value for word in options.values(["-m", "--message"])]
    parts += [_file_text(word.value, command, planned) for word in options.values(["-F", "--file"])]
    if options.has(*_NOT_GIVEN):
        return UNKNOWN
    if not parts or options.has("--fixup", "--squash"):
        parts.insert(0, UNKNOWN)
    trailers = [_as_trailer(word.value) for word in options.values(["--trailer"])]
    if options.last("-s", "--signoff", "--no-signoff") in ("-s", "--signoff"):
        committer = _committer(command, planned) if needs_committer else _SOME_COMMITTER
        trailers.append(f"Signed-off-by: {committer}")
    if trailers:
        parts.append("\n".join(trailers))
    return _joined(parts, command, planned)


def pull_request_message(command: Command, planned: PlannedCall, *, anywhere: bool) -> str | None:
    """Return None unless the command opens or edits a pull request."""
    request = planned.pull_request(command, lambda name: _file_text(name, command, planned))
    if request is None or (not anywhere and request.is_elsewhere(planned.project.checkout)):
        return None
    return _joined([request.title, request.body], command, planned)


def _joined(parts: list[str], command: Command, planned: PlannedCall) -> str:
    text = "\n\n".join(part.strip() for part in parts)
    if UNKNOWN in text and _follows_a_filter(command, planned):
        return UNKNOWN
    return text


def _follows_a_filter(command: Command, planned: PlannedCall) -> bool:
    """What `sed` or `grep -v` is fed is on the line, and may not be in the message."""
    for each in planned.commands():
        is_fed = each is not command and each.stdin and each.stdin.text and each.words
        if is_fed and base_name(each.words[0].value) not in ("cat", "git", "gh", "glab"):
            return True
    return False


def _as_trailer(text: str) -> str:
    key, _, value = text.replace("=", ":", int(":" not in text)).partition(":")
    return f"{key.strip()}: {value.strip()}"


def _committer(command: Command, planned: PlannedCall) -> str:
    """Nobody knows who it was in history, in another repository, or if the line itself names one."""
    from dd_hooks.state.git import Git, GitError

    unknown = f"{UNKNOWN} <{UNKNOWN}>"
    is_named = any(name in planned.call.command.lower() for name in _NAMING_A_COMMITTER)
    if is_named or command.is_elsewhere or not planned.tree.is_todays:
        return unknown
    git = Git(planned.project, planned.project.home.env, _SECONDS_FOR_GIT)
    try:
        identity = git.ask("var", "GIT_COMMITTER_IDENT").decode(errors="replace")
    except GitError:  # then the commit fails too, and git says why
        return unknown
    return identity.rpartition(">")[0] + ">"


def _file_text(name: str, command: Command, planned: PlannedCall) -> str:
    """Return a file's text as the line leaves it for the command."""
    if name in ("-", "/dev/stdin"):
        if command.stdin is None:
            return UNKNOWN
        return command.stdin.text if command.stdin.exact else command.stdin.text + UNKNOWN
    if UNKNOWN in name or command.folder is None or command.scope.remote or planned.line is None:
        return UNKNOWN
    path = os.path.normpath(absolute_path(name, command.folder))
    text = _on_disk(path, planned)
    for effect in planned.line.whole.effects[: command.effects_before]:
        if os.path.normpath(effect.path) != path:
            continue
        if effect.kind == "write":
            text = effect.content
        elif effect.kind in ("edit", "remove"):
            text = None if text is None or effect.content is None else text + effect.content
    return UNKNOWN if text is None else text


def _on_disk(path: str, planned: PlannedCall) -> str | None:
    inside = planned.relative(path)
    try:
        if inside:
            return planned.tree.text(planned.project.root, inside)
        folder, name = os.path.split(os.path.realpath(path))
        return decode(read_inside(folder, name, MIB)) if planned.tree.is_todays else None
    except Unreadable:
        return None
