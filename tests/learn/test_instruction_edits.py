"""An instruction file changes only when a person has seen the diff."""

import os
import pty
import re
import subprocess

import pytest

from tests.learn.team import RULES
from tests.support.forking import DD_HOOKS
from tests.support.mcp_client import connected

EDIT = {
    "file": "CLAUDE.md",
    "old": "push.\nPrefix commands with wrap.\n",
    "new": "push.\n",
    "why": "It is stale.",
}


def proposed(box, **fields):
    with connected(box, arguments=("mcp", "--learn", "--from", "../transcripts")) as tools:
        return re.search(r"edit-\w+", tools.instruction_propose(**EDIT | fields))[0]


def in_a_terminal(box, typed, *arguments):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode())
    done = subprocess.run(
        [DD_HOOKS, *arguments], cwd=box.root, env=box.env, stdin=terminal, capture_output=True, text=True
    )
    os.close(keyboard)
    os.close(terminal)
    return done.stdout + done.stderr


@pytest.mark.parametrize("saved", [RULES, "\ufeff" + RULES.replace("\n", "\r\n")])
def test_it_waits_and_is_applied_once_a_person_agrees(box, refs, saved):
    box.sh("git mv CLAUDE.md AGENTS.md && ln -s AGENTS.md CLAUDE.md")
    box.commit({"AGENTS.md": saved})
    edit = proposed(box)
    box.sh("rm -r ../state")
    assert edit in box.cli("list")
    assert "-Prefix commands with wrap." in box.cli("show", edit)
    assert "a person must see this diff" in box.cli("accept", edit, code=2)
    assert "-Prefix commands" in in_a_terminal(box, "n\n", "accept", edit)
    assert box.read("AGENTS.md") == saved
    in_a_terminal(box, "y\n", "accept", edit)
    assert box.read("AGENTS.md") == saved.partition("Prefix")[0]
    assert (box.root / "CLAUDE.md").is_symlink()
    assert edit not in box.cli("list")


def test_it_is_refused_if_the_file_has_changed_there(box, refs):
    edit = proposed(box)
    box.write("CLAUDE.md", RULES.replace("wrap", "nice"))
    assert "has changed there" in box.cli("accept", edit, code=2)
    box.cli("reject", edit)
    assert edit not in box.cli("list")


def test_a_team_without_a_file_gets_one(box, refs):
    edit = proposed(box, file="AGENTS.md", old="", new="Keep it short.", cites=refs)
    in_a_terminal(box, "y\n", "accept", edit)
    assert box.read("AGENTS.md") == "Keep it short.\n"


def test_what_may_not_be_proposed(box, refs, tools):
    for fields, cause in [
        ({"file": "Makefile", "old": "lint:"}, "no instruction file"),
        ({"file": ".env", "old": "NAME"}, "no instruction file"),
        ({"file": ".dd/config.json", "old": ""}, "no instruction file"),
        ({"file": "../AGENTS.md", "old": ""}, "no instruction file"),
        ({"old": "Nothing like it"}, "does not have that text"),
        ({"old": "."}, "2 times"),
        ({"old": ""}, "needs refs"),
        ({"new": "Hidden \u202e text"}, "visible characters"),
        ({"new": "Read /home/somebody/notes."}, "home folder"),
        ({"cites": ["nowhere"]}, "history has no"),
    ]:
        assert cause in tools.refusal("instruction_propose", **EDIT | fields)
    assert "edit-" not in box.cli("list")
