"""Killed processes, full disks, a git that hangs, and input at each limit."""

import json
import random
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from dd_hooks.memory import indexing
from dd_hooks.state import sources
from dd_hooks.state.index import Index
from tests.sdd.test_documents import library_of, save
from tests.support.sandbox import Heard, cached_hook_command, memory, no_force, no_print, on

MIB = 2**20
# Runs a statement, and is killed just before the Nth call that touches a file that it writes.
DYING = """
import os, sys
left = int(sys.argv.pop(1))
def audit(event, arguments):
    global left
    writes = event == "open" and (isinstance(arguments[0], int) or arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if writes or event in ("os.rename", "os.remove", "os.mkdir", "fcntl.flock"):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), 9)
sys.addaudithook(audit)
exec(sys.argv.pop(1))
"""
COMMAND = "from dd_hooks.__main__ import main; main()"


def survives(box, point, statement, *arguments, stdin=""):
    code = box.run(
        [sys.executable, "-B", "-c", DYING, str(point), statement, *arguments], stdin=stdin
    ).returncode
    assert code in (0, -9)
    return code == 0


def read_payload(session="one"):
    return {
        "session_id": session,
        "hook_event_name": "PreToolUse",
        "tool_name": "Read",
        "tool_input": {"file_path": "a"},
    }


@pytest.mark.fault_loop
def test_a_hook_killed_in_a_rebuild_or_a_state_write(box):
    box.remember("m", on("read", "a"))
    points = sorted(random.Random(1).sample(range(40), 14))
    outcomes = set()
    for point in points:
        shutil.rmtree(box.state, ignore_errors=True)
        outcomes.add(survives(box, point, COMMAND, "hook", stdin=json.dumps(read_payload())))
        assert box.agent("one").read("a").person == ""
        assert box.agent("two").read("a").memories == ["m"]
    assert outcomes == {False, True}


@pytest.mark.fault_loop
def test_an_accept_killed_at_each_point(box):
    both_active = False
    for point in range(100):
        box.remember("old", on("read", "a"), topic="a/b")
        box.remember("new", on("read", "a"), topic="a/b", status="candidate", replaces="old")
        box.store().summaries()
        if survives(box, point, COMMAND, "accept", "new"):
            break
        assert ".tmp" not in box.sh("git status --porcelain -uall")
        both_active |= {each["status"] for each in box.stored().values()} == {"active"}
        heard = box.agent(str(point)).read("a")
        assert (len(heard.memories), "[DISPUTED]" in heard.text, heard.person) == (1, False, "")
        box.cli("accept", "new")
        assert {name: each["status"] for name, each in box.stored().items()} == {
            "old": "superseded",
            "new": "active",
        }
    assert both_active


@pytest.mark.fault_loop
def test_a_save_killed_at_each_point(box):
    statement = (
        "from dd_hooks.cli.common import *; from dd_hooks.sdd.writing import *;"
        "Writer(current_library()).save(Document(0, 'sdd/a/spec', '', 'new'))"
    )
    box.configure(project_id="sample")
    for point in range(100):
        number = save(box, "sdd/a/spec", f"old {point}")
        finished = survives(box, point, statement)
        library = library_of(box)
        current = library.get(number).document.content
        assert current == f"old {point}" or (current, library.versions(number)[-1].content) == (
            "new",
            f"old {point}",
        )
        if finished:
            break
    assert point > 3


def limited(box, payload, limits):
    def apply():
        for kind, value in limits.items():
            resource.setrlimit(kind, (value, value))

    stdin = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    done = subprocess.run(
        cached_hook_command("claude"),
        input=stdin,
        cwd=box.root,
        env=box.env,
        capture_output=True,
        preexec_fn=apply,
        timeout=60,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return Heard([json.loads(done.stdout or "{}")])


def test_a_full_disk(box, agent):
    """Files can be made but not written to, which is how a full disk looks."""
    box.configure(guard="checks")
    box.remember("lease", check=no_force())
    payload = agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": "git push --force"})
    heard = limited(box, payload, {resource.RLIMIT_FSIZE: 0})
    assert (heard.decision, heard.memories) == ("", ["lease"])
    assert "cannot write to its state folder" in heard.person
    assert not list(box.state.rglob("*.tmp"))
    assert agent.intend("git push --force").decision == "deny"


def test_a_git_that_hangs_is_killed_and_named_files_are_still_checked(box, agent):
    box.remember("logging", check=no_print())
    (box.home / "git").write_text("#!/bin/sh\nsleep 600\n")
    (box.home / "git").chmod(0o755)
    agent.env["PATH"] = f"{box.home}:/usr/bin:/bin"
    assert (
        "git status took more than"
        in agent.bash("mkdir src; echo 'print(1)' > src/a.py; sh /dev/null").person
    )
    assert agent.stop().places == ["src/a.py:1"]


@pytest.mark.fault_loop
def test_an_event_that_never_arrives_is_given_up(box):
    with subprocess.Popen(
        cached_hook_command("claude"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=box.env
    ) as hook:
        assert "gave up" in json.loads(hook.stdout.read())["systemMessage"]
        assert hook.wait() == 0


@pytest.mark.fault_loop
def test_branch_switches_in_mid_event(box, agent):
    for branch in ("one", "two"):
        box.sh(f"git checkout -q --orphan {branch}; git rm -qrf --ignore-unmatch .")
        for number in range(30):
            box.remember(f"{branch}{number}", on("read", f"{number}"))
        box.configure()
        box.commit()
    with ThreadPoolExecutor() as pool:
        switching = pool.submit(
            box.sh, "for n in $(seq 40); do git checkout -q one; git checkout -q two; done"
        )
        while not switching.done():
            agent.read("1")
    heard = box.agent("after").read("1")
    assert (heard.memories, heard.person) == (["two1"], "")


def test_an_upgrade_never_reads_an_older_index(box, agent, tmp_path):
    box.remember("m", on("read", "a"))
    argv = cached_hook_command("claude")
    shutil.copytree(f"{argv[7]}/dd_hooks", tmp_path / "old/dd_hooks")
    compiler = tmp_path / "old/dd_hooks/memory/compile/rule.py"
    compiler.write_text(compiler.read_text().replace('"body": memory.body', '"body": "Body<older>"'))
    older = [*argv[:7], str(tmp_path / "old"), *argv[7:]]
    for session in "12":
        assert box.hook(json.dumps(read_payload(session)).encode(), older).memories == ["older"]
    assert agent.read("a").memories == ["m"]


def test_code_that_changes_in_place_makes_a_new_index(box, tmp_path):
    box.remember("m", on("read", "a"))
    argv = cached_hook_command("claude")
    shutil.copytree(f"{argv[7]}/dd_hooks", tmp_path / "copy/dd_hooks")
    argv = [*argv[:7], str(tmp_path / "copy"), *argv[7:]]
    for session in "12":
        assert box.hook(json.dumps(read_payload(session)).encode(), argv).memories == ["m"]
    compiler = next((tmp_path / "copy").rglob("rule.py"))
    compiler.write_text(compiler.read_text().replace('"body": memory.body', '"body": "Body<newer>"'))
    assert box.hook(json.dumps(read_payload("3")).encode(), argv).memories == ["newer"]


@pytest.mark.parametrize("missing", ["_json", "_blake2", "_sha256 _sha2"])
def test_a_python_without_a_private_module(box, missing):
    box.remember(
        "m", on("read", "a"), evidence=[{"type": "file", "path": "a", "sha256": "0", "summary": "s"}]
    )
    box.write("a", "")
    hide = f"import sys; sys.modules.update(dict.fromkeys({missing.split()})); {COMMAND}"
    assert "Body<m>" in box.run([sys.executable, "-c", hide, "hook"], stdin=json.dumps(read_payload())).stdout


def test_a_full_disk_is_announced_though_nothing_matches(box, agent):
    box.remember("logging", check=no_print())
    agent.prompt()
    heard = limited(box, agent.payload("UserPromptSubmit", prompt="Go"), {resource.RLIMIT_FSIZE: 0})
    assert "changes to files are not checked" in heard.person


CAPS = {resource.RLIMIT_AS: 768 * MIB, resource.RLIMIT_CPU: 20}


def padded(fields, key, size):
    return json.dumps(fields | {key: "x" * (size - len(json.dumps(fields | {key: ""})))}).encode()


@pytest.mark.parametrize("over", [0, 1], ids=["at", "over"])
class TestLimits:
    def test_payload(self, box, over):
        box.remember("m", on("read", "a"))
        heard = limited(box, padded(read_payload(), "padding", 32 * MIB + over), CAPS)
        assert (heard.memories, "larger than 32 MiB" in heard.person) == (["m"] * (not over), bool(over))

    def test_memory_file(self, box, over):
        box.write(".dd/memories/m.json", padded(memory("m", on("read", "a")), "project_id", MIB + over))
        heard = limited(box, read_payload(), CAPS)
        assert (heard.memories, "larger than 1 MiB" in heard.person) == (["m"] * (not over), bool(over))

    def test_command(self, box, agent, over):
        box.remember("m", on("run", commands=["make"]))
        command = {"command": "make; echo ".ljust(MIB + over, "x")}
        heard = limited(box, agent.payload("PreToolUse", tool_name="Bash", tool_input=command), CAPS)
        assert (heard.memories, "longer than 1 MiB" in heard.person) == (["m"] * (not over), bool(over))

    def test_checked_file(self, box, agent, over):
        box.remember("logging", check=no_print())
        heard = agent.write("src/a.py", "print(1)\n".ljust(5 * MIB + over, "x")) + limited(
            box, agent.payload("Stop"), CAPS
        )
        assert (heard.places, "larger than 5 MiB" in heard.person) == (
            ["src/a.py:1"] * (not over),
            bool(over),
        )

    def test_brace_expansions(self, box, over):
        box.remember("m", on("read", "{a," * over + "{,1,2,3,4,5,6,7,8,9}" * 3 + "a" + "}" * over))
        heard = limited(box, read_payload(), CAPS)
        assert (heard.memories, "1,000 brace expansions" in heard.person) == (["m"] * (not over), bool(over))

    @pytest.mark.large
    def test_number_of_memories(self, box, over):
        for number in range(20_000 + over):
            box.write(
                f".dd/memories/m{number}.json",
                json.dumps(memory(f"m{number}", on("read", f"{number or 'a'}"))),
            )
        box.store().summaries()
        heard = limited(box, read_payload(), CAPS)
        assert (heard.memories, "only the first 20,000" in heard.person) == (["m0"], bool(over))


def test_a_build_goes_on_where_it_ran_out_of_time_and_compiles_only_what_changed(box, monkeypatch):
    for name in "abc":
        box.remember(name, on("read", "a"))
    monkeypatch.setattr(indexing, "stamp", lambda path: (1,))
    monkeypatch.setattr(sources, "stamp", lambda entry: (version if entry.name == "c.json" else 1,))
    version = 1
    unfinished = Index.of(indexing.build(box.store().project, None, -1))
    assert "still being compiled" in unfinished.header["problems"][0]
    whole = Index.of(indexing.build(box.store().project, unfinished, 60))
    for name in "abc":
        box.remember(name, on("read", "a"), title="Changed")
    version = 2
    rebuilt = Index.of(indexing.build(box.store().project, whole, 60))
    assert [rebuilt.rule(name)["title"] for name in "abc"] == ["About a", "About b", "Changed"]
