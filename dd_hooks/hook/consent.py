"""An agent proposes and a person decides: spotting the calls that would change what is live."""

from __future__ import annotations

from dd_hooks.engine.globs import comparable
from dd_hooks.engine.phrases import base_name, is_flag
from dd_hooks.engine.text import one_line
from dd_hooks.state.project import CONFIG, MEMORIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.checks.planned import PlannedCall
    from dd_hooks.shell.model import Command
    from dd_hooks.state.index import Index

# `ui` prints the key to pages that can do all of these.
_DECIDING = ("accept", "reject", "add", "edit", "archive", "restore", "merge", "migrate", "uninstall", "ui")
_WITHOUT_VALUE = (
    "-h --help --json --dry-run --candidate --rehash --archive --no-browser --shared --user".split()
)
_WRITING_CODE = (
    r"(?<!stdout)(?<!stderr)\.write\w*\s*\(|\b(writeFile|appendFile|copyFile|rmSync|rmtree|file_put_contents)"
    r"|\b(unlink|rename|truncate)\w*\b\s*[(\"'$]|\b(os|shutil|File|fs)\.(remove|replace|move|copy|delete|rm)"
    r"|open\w*\s*\(([^()]|\([^()]*\)){0,300}?[\"'](r\+|[wax>])[bt+>]?[\"']"
    r"|\)\.replace\(\s*[\"'][^\"']*[\"']\s*\)|\bsed -i|\brm "
)
_MOST_NAMED = 5


def question(planned: PlannedCall, index: Index) -> str:
    """What to ask the person; empty if the call leaves the store alone."""
    call, line, project = planned.call, planned.line, planned.project
    spelled = [path for edit in call.edits for path in (edit.path, edit.moved_from)]
    if line:
        spelled += [effect.path for effect in line.changes()] + sorted(filter(None, line.at_risk))
    paths = [name for path in spelled for name in project.names(path, planned.cwd) if _is_guarded(name)]
    deeds = [(f"change {path}", [path.rpartition("/")[2]]) for path in dict.fromkeys(paths)]
    deeds += [deed for command in (line.commands if line else ()) for deed in _deeds(command)]
    if not deeds:
        return ""
    what = ", and ".join(one_line(deed, 150) for deed, _ in deeds[:_MOST_NAMED])
    titles = _titles(index, [reference for _, references in deeds for reference in references])
    return f"dd-hooks: the agent wants to {what}{titles}. What agents are told is for a person to decide."


def _is_guarded(path: str) -> bool:
    path = comparable(path)
    return path in (".dd", CONFIG, MEMORIES) or path.startswith(MEMORIES + "/")


def _deeds(command: Command) -> list[tuple[str, list[str]]]:
    """What a command would do to the store, with the words that may name memories."""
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
            if decides and not flags & {"--help", "-h", "--dry-run", "--candidate"}:
                deeds.append((f"run `dd-hooks {' '.join(arguments)}`", references))
    for code in command.code:
        if (MEMORIES in code or CONFIG in code) and _may_write(code):
            files = [rest.partition(".json")[0] + ".json" for rest in code.split(MEMORIES + "/")[1:]]
            deeds.append(("run code that may write to .dd/", files))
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
        f'"{one_line(summary["title"])}"'
        for summary in index.summaries()
        if any(
            name in (summary["file"], summary["topic"]) or summary["id"].startswith(name)
            for name in filter(None, references)
        )
    ]
    if len(titles) > _MOST_NAMED:
        titles[_MOST_NAMED:] = ["…"]
    return f" ({', '.join(titles)})" if titles else ""
