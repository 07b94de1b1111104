"""What is noted of a call as it is read, so that a replay can tell whether it has to play it."""

from typing import Literal

from dd_hooks.engine.call import Call
from dd_hooks.engine.phrases import base_name
from dd_hooks.shell.model import Line
from dd_hooks.shell.texts import command_texts, invocations
from dd_hooks.state.project import Project

# The most that a call can be seen to do to the files that it names. Each may do all that comes before it.
Reach = Literal["none", "looks", "publishes", "changes", "unknown"]


def reach_of(call: Call, line: Line | None, project: Project, cwd: str) -> Reach:
    if call.mcp_name or (call.command and not (line and line.followed)):
        return "unknown"
    worktree = project.at(cwd) or project
    if call.edits or (line and any(worktree.relative(each.path, cwd) is not None for each in line.changes())):
        return "changes"
    if line and line.may_publish():
        return "publishes"
    if call.reads or call.search or (line and (line.effects or line.filters)):
        return "looks"
    return "none"


def words_of(line: Line) -> str:
    """In lower case: the text in which a pattern could match, and then each word, marked as whole."""
    words = (word for command in line.commands for each in invocations(command) for word in each.words)
    return command_texts(line).all_text().lower() + "".join(map(as_whole_word, dict.fromkeys(words)))


def as_whole_word(word: str) -> str:
    name = base_name(word).lower()
    return name and f"\t{name}\r"
