"""An agent proposes and a person decides: spotting the calls that would change what is live."""

from __future__ import annotations

import os

from dd_hooks.engine.globs import comparable
from dd_hooks.engine.phrases import base_name, is_flag
from dd_hooks.engine.text import one_line
from dd_hooks.state.folder import personal_memories
from dd_hooks.state.project import CONFIG, MEMORIES, absolute_path, relative_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.shell.model import Command
    from dd_hooks.state.index import Index
    from dd_hooks.state.project import Project
    from dd_hooks.state.shapes import Summary

# `ui` prints the key to pages that can do all of these.
_DECIDING = ("accept", "reject", "add", "edit", "archive", "restore", "merge", "migrate", "uninstall", "ui")
_DECIDING_WITH_ARGUMENTS = ("confirm",)  # bare, it only shows
_WITHOUT_VALUE = (
    "-h --help --json --dry-run --candidate --rehash --archive --no-browser --shared --user "
    "--all --personal --all-projects --watch --yes --print --mine"
).split()
_WRITING_CODE = (
    r"(?<!stdout)(?<!stderr)\.write\w*\s*\(|\b(writeFile|appendFile|copyFile|rmSync|rmtree|file_put_contents)"
    r"|\b(unlink|rename|truncate)\w*\b\s*[(\"'$]|\b(os|shutil|File|fs)\.(remove|replace|move|copy|delete|rm)"
    r"|open\w*\s*\(([^()]|\([^()]*\)){0,300}?[\"'](r\+|[wax>])[bt+>]?[\"']"
    r"|\)\.replace\(\s*[\"'][^\"']*[\"']\s*\)|\bsed -i|\brm "
)
_MOST_NAMED = 5


class Deed:
    def __init__(self, text: str, verb: str, references: list[str]) -> None:
        self.text = text  # completes "the agent wants to"
        self.verb = verb  # a command of ours, or `change` for a file, or `code`
        self.references = references  # the words that may name memories

    @property
    def may_be_of_any_memory(self) -> bool:
        is_unnamed = not self.references or any("\0" in name or name == "{}" for name in self.references)
        return "\0" in self.verb or (is_unnamed and self.verb in ("accept", "merge", "restore", "ui", "code"))


def question(planned: PlannedCall, index: Index) -> str:
    """What to ask the person; empty if the call leaves the store alone."""
    call, line, project = planned.call, planned.line, planned.project
    spelled = [path for edit in call.edits for path in (edit.path, edit.moved_from)]
    if line:
        spelled += [effect.path for effect in line.changes()] + sorted(filter(None, line.at_risk))
    guarded = _Guarded(project, index)
    paths = [name for path in spelled for name in guarded.names(path, planned.cwd)]
    deeds = [Deed(f"change {path}", "change", [path.rpartition("/")[2]]) for path in dict.fromkeys(paths)]
    deeds += [deed for command in (line.commands if line else ()) for deed in _deeds(command, guarded.marks)]
    if deeds and index.header["settings"]["auto_accept"]:
        deeds = _about_learning(deeds, index)
    if not deeds:
        return ""
    what = ", and ".join(one_line(deed.text, 150) for deed in deeds[:_MOST_NAMED])
    titles = _titles(index, [reference for deed in deeds for reference in deed.references])
    return f"dd-hooks: the agent wants to {what}{titles}. What agents are told is for a person to decide."


def _about_learning(deeds: list[Deed], index: Index) -> list[Deed]:
    """History is untrusted, so `auto_accept` does not reach what was learned from it."""
    waiting = [each for each in index.summaries() if each["is_learned"] and each["status"] != "active"]
    return [
        deed
        for deed in deeds
        if deed.verb == "learn"
        or (deed.verb == "accept" and any(name.startswith("edit-") for name in deed.references))
        or any(deed.may_be_of_any_memory or _names(deed.references, summary) for summary in waiting)
    ]


def _names(references: list[str], summary: Summary) -> bool:
    return any(
        name in (summary["file"].rpartition("/")[2], summary["topic"]) or summary["id"].startswith(name)
        for name in filter(None, references)
    )


class _Guarded:
    """The config and every store, those that have no memory yet included."""

    def __init__(self, project: Project, index: Index) -> None:
        self._project, self._packages = project, index.header["settings"]["packages"]
        personal = personal_memories(project.home.env).path
        folders = [personal, *index.header["settings"]["include"]]
        self._folders = [os.path.realpath(os.path.join(project.root, folder)) for folder in folders]
        self.marks = [MEMORIES, CONFIG, "dd-hooks/memories", *folders]  # by which code would name one

    def names(self, path: str, cwd: str) -> list[str]:
        """What to call a path, if it is guarded."""
        names = self._project.names(path, cwd)
        if absolute := absolute_path(path, cwd):
            real = os.path.realpath(absolute)
            if any(relative_to(folder, real) is not None for folder in self._folders):
                return names[-1:] or [real]
        return list(filter(self._is_in_a_store, names))

    def _is_in_a_store(self, path: str) -> bool:
        package, mark, rest = f"/{comparable(path)}/".partition("/.dd/")
        is_memories = rest == "" or rest.startswith("memories/")
        if not (mark and package):
            return bool(mark) and (is_memories or rest == "config.json/")
        from dd_hooks.engine.folder_globs import is_listed

        return is_memories and is_listed(path[: len(package) - 1], self._packages)


def _deeds(command: Command, marks: list[str]) -> list[Deed]:
    """What a command would do to the store."""
    words = [word.value for word in command.words]
    deeds = []
    for at in command.programs:
        program = words[at] if at < len(words) else ""
        is_plugin = program.endswith("hooks/plugin.py")  # its first argument is the plugin's data folder
        if is_plugin or base_name(program).partition("@")[0] in ("dd-hooks", "dd_hooks"):
            arguments = words[at + 1 + is_plugin :]
            flags, operands = _sorted_out(arguments)
            verb, *references = operands or [""]
            decides = verb in _DECIDING or "\0" in verb or (verb == "maintain" and "--archive" in flags)
            decides |= verb in _DECIDING_WITH_ARGUMENTS and bool(references or "--all" in flags)
            if decides and not flags & {"--help", "-h", "--dry-run", "--candidate"}:
                deeds.append(Deed(f"run `dd-hooks {' '.join(arguments)}`", verb, references))
            if verb == "learn" and not flags & {"--help", "-h", "--dry-run", "--print"}:
                deeds.append(
                    Deed("run `dd-hooks learn`, which sends this project's history to a model", verb, [])
                )
    for code in command.code:
        if any(mark in code for mark in marks) and _may_write(code):
            files = [rest.partition(".json")[0] + ".json" for rest in code.split(MEMORIES + "/")[1:]]
            deeds.append(
                Deed(
                    f"run code that may write to {'.dd/' if '.dd' in code else 'a store of memories'}",
                    "code",
                    files,
                )
            )
    return deeds


def _sorted_out(arguments: list[str]) -> tuple[set[str], list[str]]:
    """Flags and operands. A flag's value is neither, whatever it looks like."""
    flags, words = set(), iter(arguments)
    operands: list[str] = []
    for word in words:
        if word == "--":
            operands += words
        elif not is_flag(word):
            operands.append(word)
        elif word in _WITHOUT_VALUE:
            flags.add(word)
        elif "=" not in word:
            next(words, None)
    return flags, operands


def _may_write(code: str) -> bool:
    import re

    return re.search(_WRITING_CODE, code) is not None


def _titles(index: Index, references: list[str]) -> str:
    titles = [
        f'"{one_line(summary["title"])}"' for summary in index.summaries() if _names(references, summary)
    ]
    if len(titles) > _MOST_NAMED:
        titles[_MOST_NAMED:] = ["…"]
    return f" ({', '.join(titles)})" if titles else ""
