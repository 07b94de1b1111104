"""The reports on a command line that is about to run."""

from __future__ import annotations

from dd_hooks.engine.command_checks import offending_commands
from dd_hooks.engine.render import check_line
from dd_hooks.hook.reports import Report, attempt, may_hear
from dd_hooks.shell.texts import command_texts
from dd_hooks.state.native import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.hook.visit import Visit
    from dd_hooks.shell.model import Line


def command_reports(visit: Visit, line: Line) -> list[Report]:
    texts = command_texts(line)
    reports = []
    for rule, check in visit.index.command_checks(texts.all_text()):
        for command in attempt(visit, rule, "a command", lambda: offending_commands(check, texts)):  # noqa: B023
            subject = digest(rule["id"], *command.split())
            text = check_line(command.partition("\n")[0], check["say"])
            if may_hear(visit, subject):
                reports.append(Report(text, subject, [rule]))
            else:
                visit.notices.once(
                    f"not sent, as the agent has heard it twice: {text.removeprefix('[CHECK] ')}", subject
                )
    return reports
