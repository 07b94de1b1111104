"""`init` and `uninstall` leave alone what another checkout, another scope or the person needs."""

import json

import pytest

CODEX = ".codex/config.toml"


def has_local_server(box):
    projects = json.loads((box.home / ".claude.json").read_text())["projects"]
    return any("dd-hooks" in project.get("mcpServers", {}) for project in projects.values())


@pytest.fixture
def worktree(box):
    box.configure(project_id="shop")
    box.commit({"a": "a"})
    box.sh("git worktree add -q ../fix")
    return "../fix"


@pytest.mark.parametrize("is_registered_there", [False, True])
def test_the_server_stays_until_the_last_worktree_has_gone(box, worktree, is_registered_there):
    (box.home / ".claude.json").write_text('{"projects": {"/other": {"allowedTools": []}}}')
    box.cli("init")
    if is_registered_there:
        box.cli("init", cwd=worktree)
    box.cli("uninstall", cwd=worktree)
    assert has_local_server(box)
    box.cli("uninstall")
    assert not has_local_server(box)


def test_another_worktrees_local_files_stay_out_of_git(box, worktree):
    for folder in (".", worktree):
        box.cli("init", "--host", "codex", cwd=folder)
    box.cli("uninstall", cwd=worktree)
    assert box.sh("git status --porcelain -uall") == ""


@pytest.mark.parametrize(("host", "file"), [("codex", "hooks"), ("gemini", "settings"), ("cursor", "hooks")])
def test_a_plain_uninstall_in_the_home_folder_spares_the_users_hooks(box, host, file):
    box.cli("init", "--user", "--host", host)
    assert f"--host {host} --user` removes that" in box.cli("uninstall", cwd=box.home)
    assert (box.home / f".{host}/{file}.json").exists()


def test_toml_that_cannot_be_added_to_safely_is_left_as_it_is(box):
    text = 'mcp_servers.db.command = "db"\nmcp_servers.db.args = []\nsandbox_mode = "read-only"\n'
    box.write(CODEX, text)
    assert "under a [heading]" in box.cli("init", "--host", "codex", code=2)
    assert box.read(CODEX) == text
    assert not (box.root / ".codex/hooks.json").exists()


def test_comments_below_our_table_stay(box):
    box.cli("init", "--host", "codex")
    theirs = '# Staging only.\n[mcp_servers.db]\ncommand = "db"\n'
    box.write(CODEX, f"{box.read(CODEX)}\n{theirs}")
    box.cli("uninstall")
    assert box.read(CODEX).lstrip() == theirs


@pytest.mark.parametrize(
    ("host", "file", "switch"),
    [
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"enabled": False}}),
        ("copilot", ".github/hooks/dd-hooks.local.json", {"disableAllHooks": True}),
    ],
)
def test_doctor_names_a_setting_that_turns_us_off(box, host, file, switch):
    box.cli("init", "--host", host)
    box.write(file, json.dumps(json.loads(box.read(file)) | switch))
    assert f"has {next(iter(switch))}" in box.cli("doctor")


def test_exclusions_go_with_the_last_checkouts_registration(box, worktree):
    box.cli("init", "--host", "codex")
    box.cli("uninstall")
    box.write(CODEX, 'model = "x"\n')
    assert CODEX in box.sh("git status --porcelain -uall")


@pytest.mark.parametrize("is_registered_there", [False, True])
def test_a_server_that_does_not_say_who_needs_it_stays_too(box, worktree, is_registered_there):
    box.cli("init")
    file = box.home / ".claude.json"
    fields = json.loads(file.read_text())
    for project in fields["projects"].values():
        del project["mcpServers"]["dd-hooks"]["env"]
    file.write_text(json.dumps(fields))
    if is_registered_there:
        box.cli("init", cwd=worktree)
    box.cli("uninstall", cwd=worktree)
    assert has_local_server(box)


def test_the_users_hooks_are_spared_in_a_home_that_is_a_link(box):
    link = box.home.parent / "link"
    link.symlink_to(box.home)
    box.env["HOME"] = str(link)
    box.cli("init", "--user", "--host", "codex")
    box.cli("uninstall", cwd=link)
    assert (box.home / ".codex/hooks.json").exists()
