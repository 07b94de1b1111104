"""Whatever arrives, the hook exits 0 with nothing but JSON; `Sandbox.hook` asserts that on every call."""

import json
import os
import stat
import subprocess
import sys

import pytest

from tests.support.sandbox import DD_HOOKS, cached_hook_command, lint_first, memory, no_force, no_print, on

READ = {
    "hook_event_name": "PreToolUse",
    "tool_name": "Read",
    "tool_input": {"file_path": "a"},
    "session_id": "s",
}


@pytest.fixture(autouse=True)
def one_memory(box):
    box.remember("m", on("read", "a"))


@pytest.mark.parametrize(
    "stdin",
    [
        b"",
        bytes(range(256)),
        b"[" * 200_000,
        b'{"a": "\\x"}',
        b"9" * 10_000,
        b"null",
        *(
            json.dumps(READ | {key: [1]}).encode()
            for key in ("hook_event_name", "tool_name", "tool_input", "cwd")
        ),
        json.dumps(READ | {"cwd": "a\0\ud800"}).encode(),
    ],
    ids=lambda stdin: repr(stdin[-30:]),
)
@pytest.mark.real_process
def test_what_is_no_event_is_skipped_and_the_person_hears_once(box, stdin):
    assert "skipped an event that" in box.hook(stdin).person
    assert box.hook(stdin).silent


@pytest.mark.parametrize("host", ["copilot", "opencode"])
@pytest.mark.parametrize("stdin", [b"\xff", json.dumps(READ | {"tool_name": 1}).encode()])
def test_the_other_hosts_skip_it_too_and_deny_nothing(box, host, stdin):
    first, again = (
        subprocess.run(cached_hook_command(host), input=stdin, cwd=box.root, env=box.env, capture_output=True)
        for _ in range(2)
    )
    answer = json.loads(first.stdout.splitlines()[-1])
    assert (list(answer), first.returncode, again.stdout) == (["systemMessage"], 0, b"")
    assert "skipped an event that" in answer["systemMessage"]


@pytest.mark.real_process
def test_without_a_project_there_is_no_word_and_no_state(box):
    for stdin in (b"junk", json.dumps(READ).encode()):
        assert box.hook(stdin, CLAUDE_PROJECT_DIR=str(box.home)).silent
    assert not box.state.exists()


@pytest.mark.real_process
def test_a_usage_error_does_not_exit_2(box):
    assert "host must be" in box.hook(b"{}", [DD_HOOKS, "hook", "--host", "other"]).person


@pytest.mark.parametrize(
    "session", ["../../../escape", "/etc", "a\0b", "\ud800", "x" * 100_000, "", 7], ids=range(7)
)
def test_a_hostile_session_id_is_just_a_name(box, session):
    agent = box.agent(session, subagent=str(session))
    assert (agent.read("a") + agent.read("a")).memories == ["m"]
    assert sorted(path.name for path in box.root.parent.iterdir()) == ["home", "my project", "state"]


@pytest.mark.parametrize("path", ["a\0b", "\ud800", "x" * 100_000, "", "/"], ids=range(5))
def test_a_path_that_names_no_file_matches_nothing(agent, path):
    assert agent.begin("Write", file_path=path, content="")[0].silent


@pytest.mark.real_process
def test_the_projects_modules_are_never_imported(box):
    for name in ("json", "os", "regex", "pydantic", "sitecustomize", "dd_hooks"):
        box.write(f"{name}.py", "raise SystemExit(2)")
    assert box.agent(PYTHONPATH=".").read("a").memories == ["m"]


def damage_each(folder, how):
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        how(path)


def flip_middle(path):
    content = bytearray(path.read_bytes() or b"x")
    content[min(40, len(content) - 1)] ^= 0xFF
    path.write_bytes(content)


def become_folder(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize(
    "how",
    [
        lambda path: path.write_bytes(b"\xff" * 999),
        lambda path: path.write_bytes(b""),
        flip_middle,
        become_folder,
    ],
)
@pytest.mark.real_process
def test_damaged_state_is_rebuilt(box, agent, how):
    box.remember("logging", check=no_print())
    agent.read("a") + agent.write("src/a.py", "print(1)")
    damage_each(box.state, how)
    assert agent.read("a").memories == ["m"]
    assert agent.read("a").silent
    agent.write("src/b.py", "print(1)")
    assert agent.stop().places == ["src/b.py:1"]


def test_unwritable_state_still_delivers_but_never_pauses_or_continues(box, agent):
    box.configure(guard="traps")
    box.remember("lease", on("run", commands=["git push"]), check=no_force())
    box.remember("logging", check=no_print())
    box.state.write_text("a file, where a folder should be")
    heard = agent.intend("git push --force")
    assert (heard.decision, heard.memories, heard.places) == ("", ["lease"], ["git push --force"])
    assert "cannot write to its state folder" in heard.person
    assert (agent.write("src/a.py", "print(1)") + agent.stop()).text == ""


def test_state_is_private_and_old_sessions_are_pruned(box, agent):
    agent.read("a")
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [box.state, *box.state.rglob("*")]} == {0}
    for path in box.state.rglob("*"):
        os.utime(path, (0, 0))
    box.agent("later").start()
    assert agent.read("a").memories == ["m"]


GOOD = json.dumps(memory("x", on("read", "a")), indent=2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("<<<<<<< HEAD\n{}", "conflict markers"),
        (GOOD[:-2] + ",\n}", "not valid JSON at line"),
        (GOOD.replace("About", "Größe").encode("latin-1"), "save it as UTF-8"),
        (GOOD.replace('"kind": "trap"', '"kind": "trap", "kind": "fact"'), "kind: is given twice"),
        (GOOD.replace('"trap"', '"tip"'), "kind: should be 'trap'"),
        (GOOD.replace('"paths"', '"path"'), "triggers[0]: would fire on every event"),
        (GOOD.replace("Only production showed it.", ""), "not_derivable: a live memory must"),
        (GOOD.replace('"id": "x"', '"id": "m"'), "m.json has the same one"),
        (GOOD.replace('"schema_version": 8', '"schema_version": 7'), "dd-hooks migrate"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "bytes",
)
def test_one_broken_memory_is_named_once_and_the_rest_work(box, agent, content, cause):
    box.write(".dd/memories/x.json", content)
    heard = agent.read("a")
    assert heard.memories == ["m"]
    assert ".dd/memories/x.json is left out" in heard.person
    assert cause in heard.person
    assert agent.read("a").silent


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + GOOD.replace("\n", "\r\n").encode(),
        GOOD.encode("utf-16"),
        json.dumps(memory("x", {"on": "READ ", "paths": "a", "not": None}, kind="Trap", evidence=None)),
    ],
    ids=["windows", "utf-16", "typed by hand"],
)
def test_spelling_is_forgiven(box, agent, content):
    box.write(".dd/memories/x.json", content)
    heard = agent.read("a")
    assert (heard.memories, heard.person) == (["m", "x"], "")


def test_a_link_out_of_the_project_and_a_pipe_are_not_read(box, agent):
    (box.home / "x.json").write_text(GOOD)
    box.sh("ln -s ~/x.json .dd/memories/x.json; mkfifo .dd/memories/pipe.json")
    heard = agent.read("a")
    assert heard.memories == ["m"]
    assert "leads outside the project" in heard.person
    assert "is not a regular file" in heard.person


def test_a_bad_setting_falls_back_alone(box, agent):
    box.configure(guard="Checks", delivery_limit="lots", autoAccept=True)
    box.remember("lease", check=no_force())
    heard = agent.intend("git push --force")
    assert heard.decision == "deny"
    assert ".dd/config.json: delivery_limit: should be a valid integer" in heard.person
    assert "write it as auto_accept" in heard.person


def imported(box, agent, tool, **arguments):
    """The modules that an event loads once the index is built."""
    agent.leave_the_index_fresh()
    argv = [sys.executable, "-X", "importtime", *cached_hook_command("claude")[1:]]
    stdin = json.dumps(agent.payload("PreToolUse", tool_name=tool, tool_input=arguments))
    return {line.rpartition("|")[2].strip() for line in box.run(argv, stdin=stdin).stderr.splitlines()}


@pytest.mark.parametrize(
    ("tool", "arguments", "needed"),
    [
        ("Read", {"file_path": "a"}, "dd_hooks.engine.render"),
        ("Write", {"file_path": "src/a.py", "content": "print(1)"}, "dd_hooks.tracking.copies"),
        ("Bash", {"command": "cd . && cat $PWD/a | head; make"}, "dd_hooks.shell.walker"),
    ],
)
def test_events_import_nothing_heavy(box, agent, tool, arguments, needed):
    box.remember("logging", check=no_print())
    box.remember("lease", check=no_force())
    modules = imported(box, agent, tool, **arguments)
    assert needed in modules
    heavy = set("pydantic wcmatch dataclasses pathlib typing logging re regex json subprocess".split())
    assert not modules & heavy


@pytest.mark.parametrize(
    ("command", "is_judged"),
    [
        ("cat a.go", False),
        ("grep goal through", False),
        ("/usr/bin/go version", True),
        ("cat a.go; go env", True),
    ],
)
def test_obligations_are_loaded_only_for_a_word_of_their_steps(box, agent, command, is_judged):
    box.remember("tests", check=lint_first(unless_ran=["go test"], before=None))
    modules = imported(box, agent, "Bash", command=command)
    assert ("dd_hooks.checks.forms.obligation.state" in modules) == is_judged


def test_the_end_of_a_turn_imports_nothing_heavy(box, agent):
    box.remember("logging", check=no_print())
    agent.bash("sh -c make")
    argv = [sys.executable, "-X", "importtime", *cached_hook_command("claude")[1:]]
    modules = box.run(argv, stdin=json.dumps(agent.payload("Stop"))).stderr.split()
    assert "dd_hooks.tracking.history" in modules and "shutil" not in modules


def test_an_old_index_is_pruned_whichever_project_starts_first(box, agent):
    agent.read("a")
    (own,) = (box.state / "trees").iterdir()
    other = own.with_name("other")
    other.mkdir()
    for name in ("index-old", "index-new"):
        (other / name).touch()
    os.utime(other / "index-old", (0, 0))
    box.agent("later").start()
    assert [path.name for path in other.iterdir()] == ["index-new"]
