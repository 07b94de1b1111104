"""What a command does to a host's settings, beyond the effects that the shell's reader lists."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from dd_hooks.engine.paths import home_folder, relative_to
from dd_hooks.engine.phrases import base_name, is_flag
from dd_hooks.hook.consent.inline_code import may_remove_folder, may_write
from dd_hooks.hosts import HOSTS
from dd_hooks.shell.git_calls import GitCall
from dd_hooks.shell.model import UNKNOWN
from dd_hooks.shell.options import Options
from dd_hooks.shell.programs import Program
from dd_hooks.state.git import Git

if TYPE_CHECKING:
    from dd_hooks.hosts.in_force import HostFile
    from dd_hooks.shell.model import Command
    from dd_hooks.state.project import Project

# Cursor has two more programs. The last two are packages, as `npx` names them.
_CLIENTS = (*HOSTS, "cursor-agent", "agent", "claude-code", "gemini-cli")
_REGISTRIES = {"plugin", "plugins", "mcp", "hooks"}
_REMOVING = {"disable", "uninstall", "remove", "rm"}
_REWRITING_PROGRAMS = ("sponge", "shred", "trash", "ed", "ex", "vi", "vim", "nvim", "sd")
_PATCH_HEADERS = ("--- ", "+++ ", "*** ", "rename from ")
_SIGNS_OF_HOME = ("~", "home()", "homedir", "HOME", "Dir.home", "USERPROFILE")
_CLEAN = Program("other", "-e --exclude").ready()
_WOULD_REMOVE = "Would remove "
_SECONDS_FOR_GIT = 3


def turns_us_off(command: Command) -> str:
    """This gives the command's text if it has a client turn us off, as `claude mcp remove dd-hooks` does."""
    words = [word.value for word in command.words]
    for at in command.programs:
        if at < len(words) and _program_name(words[at]) in _CLIENTS and _is_against_us(words[at + 1 :]):
            return " ".join(words[at:])
    return ""


def _program_name(word: str) -> str:
    return base_name(word).partition("@")[0]


def _is_against_us(arguments: list[str]) -> bool:
    flags = set(filter(is_flag, arguments))
    operands = {word.partition("@")[0] for word in arguments if not is_flag(word)}
    if flags & {"-h", "--help"}:
        return False
    if {"features", "disable"} <= operands:
        return bool(operands & {"hooks", "codex_hooks"})
    if {"config", "disableAllHooks", "true"} <= operands:
        return True
    may_be_ours = "dd-hooks" in operands or UNKNOWN in operands or bool(flags & {"-a", "--all"})
    return bool(operands & _REGISTRIES and operands & _REMOVING and may_be_ours)


def may_rewrite(command: Command, file: HostFile, project: Project) -> bool:
    """Inline code, a patch or an editor may change a file in a way that cannot be followed."""
    if command.scope.remote:
        return False
    words = [word.value for word in command.words]
    paths = filter(None, map(command.scope.path, words))
    is_argument = any(map(file.is_at, paths))
    programs = [base_name(words[at]) for at in command.programs if at < len(words)]
    if is_argument and any(name in _REWRITING_PROGRAMS for name in programs):
        return True
    if command.role == "patch" and not {"--check", "--dry-run", "--stat"} & set(words):
        patch = "\n".join([*words, command.stdin.text if command.stdin else ""])
        headers = "\n".join(line for line in patch.split("\n") if line.startswith(_PATCH_HEADERS))
        return is_argument or _names(headers, file.path, command, project)
    folder = os.path.dirname(file.path)
    for code in filter(may_write, command.code):
        if is_argument or _names(code, file.path, command, project):
            return True
        if may_remove_folder(code, os.path.basename(folder)) and _names(code, folder, command, project):
            return True
    return False


def _names(text: str, path: str, command: Command, project: Project) -> bool:
    """Code may join a path from its parts, so they are looked for one by one."""
    if path in text:
        return True
    starts = [project.root, command.folder]
    if any(sign in text for sign in _SIGNS_OF_HOME):
        starts.append(home_folder(project.home.env))
    for start in filter(None, starts):
        way = relative_to(start, path)
        if way and all(part in text for part in way.split("/")):
            return True
    return False


def removed_by_git(command: Command, project: Project, env: Mapping[str, str]) -> list[str]:
    """This lists what `git clean` or `git stash --all` would take away, by a dry run. It raises GitError."""
    call = GitCall.of(command)
    if call is None or call.is_gh or command.is_elsewhere or not (command.folder and project.checkout):
        return []
    if call.verb == "clean":
        words = [word.value for word in command.words]
        options = Options(_CLEAN, command.words[words.index("clean") + 1 :])
        if options.has("-n", "--dry-run", "-h", "--help"):
            return []
        flags = [flag for flag in ("-d", "-x", "-X") if options.has(flag)]
        flags += [f"--exclude={word.value}" for word in options.values(["-e", "--exclude"])]
        pathspecs = [word.value for word in options.operands]
    elif call.stashes > 0 and call.options.has("-a", "--all"):
        flags = ["-d", "-x"]
        if call.options.dashes == 0:
            pathspecs = call.operands
        else:
            pathspecs = call.operands[1:] if call.operands[:1] == ["push"] else []
    else:
        return []
    if any(UNKNOWN in word for word in (*flags, *pathspecs)) or not os.path.isdir(command.folder):
        return []
    git = Git(project, {**env, "LC_ALL": "C"}, _SECONDS_FOR_GIT)
    setup = ["-C", command.folder, "-c", "core.quotePath=false", "--no-literal-pathspecs"]
    lines = os.fsdecode(git.ask(*setup, "clean", "--dry-run", *flags, "--", *pathspecs)).splitlines()
    names = [line.removeprefix(_WOULD_REMOVE) for line in lines if line.startswith(_WOULD_REMOVE)]
    return [os.path.join(command.folder, name) for name in names]
