"""Early delivery, output, MCP tools, other worktrees, and what is not the person's prompt."""

import json

import pytest

from tests.support.sandbox import cached_hook_command, lint_first, no_force, no_print, on


@pytest.mark.parametrize(("early", "expected"), [(True, ["plain"]), (False, [])])
def test_early_brings_only_clauses_of_paths_alone(box, agent, early, expected):
    box.configure(early=early, guard="traps")
    box.remember("plain", on("write", "src/**", not_paths=["src/b.py"]))
    box.remember("narrow", on("edit", "src/**", keywords=["a"]))
    assert agent.read("src/b.py").silent
    heard = agent.intend("cat src/a.py")
    assert (heard.memories, heard.decision) == (expected, "")
    assert ("`early` is on" in box.cli("explain", "--read", "src/a.py")) == early


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sh serve.sh 2>&1 | tail -3", ["any"]),
        ("sh serve.sh", ["any"]),
        ("cd . && cat serve.sh | head", []),
        ("sh -c 'grep in serve.sh'", []),
        ("tail serve.sh", ["named"]),
    ],
)
def test_output(box, agent, command, expected):
    box.remember("any", on("output", keywords=["address already in use"]))
    box.remember("named", on("output", symbols=["EADDRINUSE"], commands=["tail serve.sh"]))
    printed = "x" * 50_000 + "\n\x1b[31mAddress\x1b[0m already in use: EADDRINUSE"
    failed = command == "sh serve.sh"
    result = {"error": f"Exit code 1\n{printed}"} if failed else {"tool_response": {"stdout": printed}}
    assert agent.pretend(command, failed, **result).memories == expected
    assert not [file for file in box.state.rglob("*") if file.is_file() and b"xxxx" in file.read_bytes()]


def test_mcp_file_tools_are_file_actions_under_the_guard(box, agent):
    box.configure(guard="checks")
    box.remember("read", on("read", "src/**"))
    box.remember("words", on("run", keywords=["merge"]))
    box.remember("logging", check=no_print(when="edit"))
    box.write("src/a.py", "pass\n")
    assert agent.begin("mcp__fs__read_multiple_files", paths=["src/a.py"])[0].memories == ["read"]
    edits = [{"oldText": "pass", "newText": "print(1)"}]
    assert agent.begin("mcp__fs__edit_file", path="src/a.py", edits=edits, dryRun=True)[0].silent
    assert agent.begin("mcp__fs__edit_file", path="src/a.py", edits=edits)[0].decision == "deny"
    assert agent.begin("mcp__fs__write_file", path=".dd/config.json", content="{}")[0].decision == "ask"
    assert agent.begin("mcp__github__merge", path="src/a.py", title="merge")[0].silent


@pytest.mark.parametrize(
    ("host", "event", "tool"),
    [
        ("claude", "PreToolUse", "mcp__my-hub__open_pr"),
        ("codex", "PreToolUse", "mcp__my_hub__open_pr"),
        ("gemini", "BeforeTool", "mcp_my-hub_open_pr"),
    ],
)
def test_an_mcp_call_is_a_command_of_its_name_on_every_host(box, agent, host, event, tool):
    box.remember("lint", check=lint_first(before=["mcp__my-hub__open_pr"]))
    agent.write("a.go", "new")
    heard = box.hook(json.dumps(agent.payload(event, tool_name=tool)).encode(), cached_hook_command(host))
    assert "Lint first." in json.dumps(heard.answers)


@pytest.mark.parametrize("place", ["../feature", ".claude/worktrees/feature"])
def test_a_line_that_enters_another_worktree_is_judged_there(box, agent, place):
    box.remember("logging", check=no_print())
    box.remember("lease", check=no_force())
    box.remember("lint", check=lint_first(if_changed=["src/**"]))
    box.commit({"src/a.py": "pass\n", "add.sh": "echo 'print(1)' >> src/a.py"})
    box.sh(f"git worktree add -q {place}")
    agent.bash(f"cd {place} && sh add.sh")
    assert agent.stop().places == ["src/a.py:2"]
    assert agent.intend("git push --force").places == ["git push --force"]
    assert agent.intend(f"make lint && git -C {place} push").decision == "deny"
    assert agent.intend(f"rm {place}/.dd/memories/lint.json").decision == "ask"


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("<ide_selection>refund</ide_selection> Mend this.", []),
        ('<agent-message from="a">refund', []),
        ("<ide_opened_file>a</ide_opened_file> Mend the refund.", ["m"]),
        ("What is <ide_ for? And the refund?", ["m"]),
    ],
)
def test_only_the_persons_words_are_a_prompt(box, agent, prompt, expected):
    box.remember("m", on("prompt", keywords=["refund"]))
    assert agent.prompt(prompt).memories == expected


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("dd-hooks archive m --reason -h", "ask"),
        ("dd-hooks add --title --candidate", "ask"),
        ("dd-hooks archive -h", ""),
        ("""python -c "print('write' in open('.dd/config.json').read().replace('a', 'b'))" """, ""),
        ("""python -c "open('.dd/config.json', 'w')" """, "ask"),
        ("""node -e "fs.writeFileSync('.dd/config.json', '')" """, "ask"),
    ],
)
def test_the_question_about_the_store(box, agent, command, decision):
    box.remember("m", on("read", "a"))
    assert agent.intend(command).decision == decision


def test_a_block_gives_its_topic(box, agent):
    box.remember("m", on("read", "a"))
    assert "  Body<m>\n  (topic: sample/m)" in agent.read("a").text
