"""A small team that pushes without linting."""

from tests.support.sandbox import lint_first
from tests.support.transcripts import bash, claude_transcript, edit

COMPLAINT = "You pushed again without the linter and now the whole pipeline is red for everybody here"
RULES = "# Rules\n\nRun make lint before you push.\nPrefix commands with wrap.\n"
LINE = {"file": "CLAUDE.md", "line": 3}
FROM = ("--from", "../transcripts")


def draft(**fields):
    return {
        "topic": "lint/push",
        "kind": "procedure",
        "title": "Lint before pushing",
        "body": "CI fails otherwise.",
        "not_derivable": "Agents miss it.",
        "check": lint_first(),
        **fields,
    }


def commit_on(box, date, files):
    box.env["GIT_AUTHOR_DATE"] = f"{date}T12:00:00Z"
    box.commit(files)
    del box.env["GIT_AUTHOR_DATE"]


def set_up_team(box):
    """Gives the refs of the two complaints."""
    commit_on(
        box, "2025-12-01", {"CLAUDE.md": RULES, "a.go": "a\n", "Makefile": "lint:\n", ".gitignore": ".env\n"}
    )
    box.write(".env", "NAME=a, and the password is swordfish\n")
    for _ in range(2):
        claude_transcript(
            box, "Mend it.", edit("a.go"), bash("git push"), COMPLAINT, "yes", bash("make lint")
        )
    claude_transcript(box, "Mend it.", edit("a.go"), bash("make lint"), bash("git push"))
    return [each["ref"] for each in box.json("history", "search", "pipeline", *FROM)]
