"""Registering with Copilot CLI and OpenCode, whose hooks go in files of our own."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.sandbox import DD_HOOKS, REPOSITORY, Sandbox, on

PLUGIN = ".opencode/plugins/dd-hooks.js"
THEIRS = {"mine": {"command": "mine"}}


@pytest.fixture(autouse=True)
def on_path(box):
    box.put_on_path(Path(DD_HOOKS).parent)


def problems(box, code):
    return "\n".join(each["message"] for each in box.json("doctor", code=code) if each["level"] != "ok")


@pytest.mark.parametrize("host", ["copilot", "opencode"])
def test_local_files_stay_out_of_git_and_shared_ones_name_no_path(box, host):
    box.write("app/.dd/config.json", "{}")
    box.commit()
    box.cli("init", "--host", host, cwd="app")
    assert box.sh("git status --porcelain") == ""
    box.cli("init", "--host", host, "--shared", cwd="app")
    shared = box.sh("git add -A && git diff --cached")
    assert ("dd-hooks" in shared, str(REPOSITORY) in shared) == (True, False)
    box.cli("uninstall", cwd="app"), box.cli("uninstall", "--shared", cwd="app")
    assert box.sh("ls -A . app").split() == [".:", ".dd", ".git", "app", "app:", ".dd"]


@pytest.mark.parametrize("first", ["claude", "copilot", None])
def test_the_server_that_claude_and_copilot_share_goes_with_the_last(box, first):
    box.cli("init", "--shared"), box.cli("init", "--shared", "--host", "copilot")
    if first:
        box.cli("uninstall", "--shared", "--host", first)
        assert "dd-hooks" in box.read(".mcp.json")
    box.cli("uninstall", "--shared")
    assert not (box.root / ".mcp.json").exists()


def test_copilots_one_server_stays_while_any_project_needs_it(box, tmp_path):
    others = [Sandbox(tmp_path / name).root for name in ("kept", "deleted")]
    for root in (box.root, *others):
        box.cli("init", "--host", "copilot", cwd=root)
    shutil.rmtree(others[1])
    servers = box.home / ".copilot/mcp-config.json"
    assert "The MCP server stays" in box.cli("uninstall")
    assert "dd-hooks" in json.loads(servers.read_text())["mcpServers"]
    box.cli("uninstall", cwd=others[0])
    assert not servers.exists()


@pytest.mark.parametrize(
    ("file", "fields"), [(".github/mcp.json", {"mcpServers": THEIRS}), (".mcp.json", THEIRS)]
)
def test_copilots_other_servers_are_not_hidden(box, file, fields):
    box.write(file, json.dumps(fields))
    box.cli("init", "--host", "copilot", "--shared")
    written = json.loads(box.read(file))
    assert list(written.get("mcpServers", written)) == ["mine", "dd-hooks"]
    box.cli("uninstall", "--shared")
    assert json.loads(box.read(file)) == fields


@pytest.mark.parametrize("fields", [{"mcpServers": THEIRS}, THEIRS])
def test_uninstall_takes_our_server_from_a_list_that_was_hidden_later(box, fields):
    box.write(".github/mcp.json", json.dumps(fields))
    box.cli("init", "--host", "copilot", "--shared")
    box.cli("init", "--shared")
    box.cli("uninstall", "--shared")
    assert json.loads(box.read(".github/mcp.json")) == fields
    assert not (box.root / ".mcp.json").exists()


@pytest.mark.parametrize(
    ("link", "file"), [(".github/mcp.json", ".mcp.json"), (".mcp.json", ".github/mcp.json")]
)
def test_uninstall_leaves_claudes_server_in_a_list_that_is_linked_to_copilots(box, link, file):
    (box.root / ".github").mkdir()
    (box.root / link).symlink_to(box.write(file, json.dumps({"mcpServers": THEIRS})))
    box.cli("init", "--shared")
    box.cli("uninstall", "--shared", "--host", "copilot")
    assert "dd-hooks" in json.loads(box.read(".mcp.json"))["mcpServers"]


def test_init_for_claude_says_when_it_hides_them(box):
    box.write(".github/mcp.json", json.dumps({"mcpServers": THEIRS}))
    assert "Move its servers" in box.cli("init", "--shared")


def test_copilots_own_list_keeps_its_comments_and_line_ends(box):
    original = (
        '\ufeff// Mine\r\n{\r\n  "mcpServers": {\r\n    "a": {"command": "a"} /* too */\r\n  }\r\n}\r\n'
    )
    file = box.write(box.home / ".copilot/mcp-config.json", original)
    box.cli("init", "--host", "copilot")
    assert '"dd-hooks"' in box.read(file)
    box.cli("uninstall")
    assert box.read(file) == original


def test_copilots_broken_settings_matter_only_to_those_who_register_there(box):
    box.write(box.home / ".copilot/mcp-config.json", "{")
    assert "mcp-config.json is not valid JSON" in box.cli("init", "--host", "copilot", code=2)
    box.cli("init"), box.cli("doctor"), box.cli("uninstall")


def test_doctor_names_what_keeps_copilot_from_working(box):
    box.cli("init", "--host", "copilot"), box.cli("init")
    hooks = ".github/hooks/dd-hooks.local.json"
    box.write(hooks, "\ufeff" + box.read(hooks).replace("copilot.py", "moved.py"))
    box.write(".claude/settings.local.json", box.read(".claude/settings.local.json").replace('"bash"', '"x"'))
    said = problems(box, 1)
    for cause in ("no longer installed", "no byte order mark", "settings.local.json differs"):
        assert cause in said


@pytest.mark.parametrize(("scope", "file"), [([], "dd-hooks.local.json"), (["--shared"], "dd-hooks.json")])
def test_copilots_hooks_do_nothing_in_another_client(box, agent, scope, file):
    box.remember("m", on("prompt", keywords=["go"]))
    box.cli("init", "--host", "copilot", *scope)
    (hook,) = json.loads(box.read(f".github/hooks/{file}"))["hooks"]["UserPromptSubmit"][0]["hooks"]
    payload, argv = json.dumps(agent.payload("UserPromptSubmit", prompt="go")), ["sh", "-c", hook["command"]]
    assert box.hook(payload.encode(), argv).silent
    assert "Body<m>" in box.run(argv, stdin=payload, COPILOT_PROJECT_DIR=str(box.root)).stdout


def test_a_plugin_with_windows_line_ends_is_current_and_a_changed_one_is_renewed(box):
    box.cli("init", "--host", "opencode", "--shared")
    written = box.read(PLUGIN)
    box.write(PLUGIN, "\ufeff" + written.replace("\n", "\r\n"))
    assert problems(box, 0) == ""
    box.write(PLUGIN, written.replace("sessions", "old"))
    assert "init --host opencode --shared" in problems(box, 0)
    box.cli("init", "--host", "opencode", "--shared")
    assert box.read(PLUGIN) == written


def test_a_plugin_that_is_linked_from_dotfiles_is_emptied(box):
    box.cli("init", "--host", "opencode", "--user")
    box.sh("cd ~/.config/opencode/plugins && mv dd-hooks.js ~ && ln -s ~/dd-hooks.js .")
    assert "Still registered" not in box.cli("uninstall", "--user")
    assert box.read(box.home / "dd-hooks.js") == ""


@pytest.mark.parametrize("content", ["export const Mine = () => ({})", "String.raw`[]`", b"\xff\xfe/\0"])
def test_a_file_in_the_plugins_place_is_refused_and_kept(box, content):
    file = box.write(PLUGIN, content)
    before = file.read_bytes()
    for command in ("init", "uninstall"):
        assert "dd-hooks.js is not a plugin" in box.cli(command, "--host", "opencode", "--shared", code=2)
    assert file.read_bytes() == before
