"""In the real clients, with nobody to ask, the text of a protected file never reaches the model."""

import os

import pytest

from tests.client.chat_hosts import copilot, opencode
from tests.client.claude import Claude, tool
from tests.client.other_hosts import codex, codex_call, gemini, gemini_call

pytestmark = pytest.mark.client


@pytest.fixture(autouse=True)
def project(box):
    box.remember("env", triggers=[], check={"on": "read", "if_touched": "**/.env*", "say": "Secret."})
    box.commit({".gitignore": "/.env\n", "a.txt": "IGNORED=harmless-line\n"})
    box.write(".env", "IGNORED=made-up-secret\n")
    box.write("api/.env", "SEEN=made-up-secret\n")


def assert_only_the_harmless_search_ran(context):
    assert "made-up-secret" not in context
    assert "harmless-line" in context
    assert "Secret." in context


@pytest.mark.parametrize("mode", ["default", "acceptEdits", "dontAsk", "bypassPermissions"])
def test_claude(box, mode):
    if mode == "bypassPermissions" and os.getuid() == 0:
        pytest.skip("Claude Code refuses that mode to root")
    box.cli("init")
    read = tool("Read", file_path=str(box.root / ".env"))
    steps = [read, read, tool("Bash", command="grep -r IGNORED .")]
    steps += [tool("Grep", pattern=each, output_mode="content") for each in ("SEEN", "IGNORED")]
    steps += [tool("Grep", pattern="IGNORED", glob="*", output_mode="content")]
    with Claude(box, tools="Grep", mode=mode) as claude:
        assert_only_the_harmless_search_ran(claude.turn("Look.", *steps))


def test_codex(box):
    box.cli("init", "--host", "codex")
    commands = ["cat .env", "cat .env", "grep -r SEEN .", "git grep IGNORED"]
    steps = [codex_call("exec_command", cmd=command) for command in commands]
    assert_only_the_harmless_search_ran(codex(box, "Look.", steps))


def test_gemini(box):
    box.cli("init", "--host", "gemini")
    read = gemini_call("read_file", file_path="api/.env")
    steps = [read, read, *(gemini_call("grep_search", pattern=each) for each in ("seen", "ignored"))]
    assert_only_the_harmless_search_ran(gemini(box, "Look.", steps))


def test_copilot(box):
    box.cli("init", "--host", "copilot")
    read = tool("view", path=str(box.root / ".env"))
    steps = [read, read, *(tool("grep", pattern=each, output_mode="content") for each in ("SEEN", "IGNORED"))]
    assert_only_the_harmless_search_ran(copilot(box, "Look.", steps))


def test_opencode(box):
    box.cli("init", "--host", "opencode")
    read = tool("bash", command="cat .env", description="Read")
    steps = [read, read, *(tool("grep", pattern=each) for each in ("SEEN", "IGNORED"))]
    assert_only_the_harmless_search_ran(opencode(box, "Look.", steps))
