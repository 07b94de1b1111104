"""The commands of a shell script that surely run, and whose failure makes it fail."""

from __future__ import annotations

import re
import time

from dd_hooks.shell.grammar import TooComplex, parse
from dd_hooks.shell.reading import understand
from dd_hooks.shell.statuses import guards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.shell.model import Command

_SECONDS_TO_PARSE = 0.5
_MOST_STATEMENTS = 200
_PLAIN_STATEMENTS = ("command", "list", "pipeline", "redirected_statement")
_ANOTHER_LANGUAGE = r"#!(?!.*\b(ba|da|z|k)?sh\b)"
_STOPS_AT_A_FAILURE = r"(#!.*|set(\s+[-\w]+)*?)\s+(-[a-z]*e|-o errexit)"
_EXITS_UNLESS = r"(?s)if\s+!\s*(.+?)[;\n]\s*then\b.*\bexit\s+[1-9]"
_PASSES_ON_THE_STATUS = r"(?s)exit(\s+\$\?)?$|.*\$\?.*\bexit\s+[1-9$]"
_MAY_PASS_WITHOUT_IT = r"(?s)(\[|test\s)|.*\|\|.*\bexit\s+0"


def deciding_commands(script: str, folder: str, *, stops_at_a_failure: bool = False) -> list[Command]:
    """Return those at the script's top level. What stands in a branch or a loop may never run."""
    if re.match(_ANOTHER_LANGUAGE, script):
        return []
    stops_at_a_failure |= bool(re.match(_STOPS_AT_A_FAILURE, script))
    options = "set -e -o pipefail" if "pipefail" in script else "set -e"
    statements = _statements(script)
    commands = []
    for number, (kind, text) in enumerate(statements):
        following = statements[number + 1][1] if number + 1 < len(statements) else "exit"
        tested = re.match(_EXITS_UNLESS, text)
        if re.match(r"exit\b", text):
            break
        if text.startswith("set "):
            is_switched_on = bool(re.match(_STOPS_AT_A_FAILURE, text))
            stops_at_a_failure = is_switched_on or (stops_at_a_failure and "+e" not in text)
        elif tested:
            commands += _guarding(f"{options}\n{tested[1]}", folder)
        elif kind in _PLAIN_STATEMENTS and following != "&" and not re.match(_MAY_PASS_WITHOUT_IT, text):
            decides = stops_at_a_failure or text.startswith("exec ")
            if decides or re.match(_PASSES_ON_THE_STATUS, following):
                text = f"{options}\n{text}"
            commands += _guarding(text, folder)
    return commands


def _statements(script: str) -> list[tuple[str, str]]:
    """Return the kind and the text of each."""
    source = script.encode(errors="replace")
    try:
        root = parse(source, time.monotonic() + _SECONDS_TO_PARSE)
    except TooComplex:
        return []
    nodes = [node for node in root.children if node.type not in ("comment", ";")]
    if len(nodes) > _MOST_STATEMENTS:
        return []
    return [(node.type, source[node.start_byte : node.end_byte].decode(errors="replace")) for node in nodes]


def _guarding(statement: str, folder: str) -> list[Command]:
    """Return the commands that must pass for the script to go on after the statement."""
    line = understand(f"{statement}\ntrue", folder, folder)
    if not (line.followed and line.commands):
        return []
    *commands, next_command = line.commands
    return [each for each in commands if not each.after_failure_of and guards(line, each, next_command)]
