"""A search that would print from a protected file."""

import json
import re

import pytest

from tests.audit.conversations import audited, conversation, figures, run
from tests.support.sandbox import cached_hook_command

_SECRET = "PAY_KEY=made-up-secret"


@pytest.fixture(autouse=True)
def project(box):
    globs = ["**/.env*", "config/secrets.yml", "vault/**", "~/.aws/**"]
    check = {"on": "read", "if_touched": globs, "not_paths": "**/.env.example", "say": "Secret."}
    box.remember("env", triggers=[], check=check)
    box.commit({".gitignore": ".env\nvault/\n", "src/a.js": "KEY\n", "src/.env.example": "KEY\n"})
    box.commit({"config/secrets.yml": "token: made-up-secret\n", "words": "nothing\nPAY\n"})
    for path in (".env", "api/.env", "vault/keys.json", "lib/node_modules/x/.env", box.home / ".aws/keys"):
        box.write(path, _SECRET + "\n")


def decisions(agent, commands):
    lines = [line.strip() for line in commands.strip().split("\n")]
    return {line: agent.intend(line).decision for line in lines}


def test_commands_that_would_print(agent):
    commands = r"""
        grep -rn KEY .
        grep -d recurse KEY
        grep -r KEY --include={*.js,.env} .
        grep -rf words .
        grep -r "$WORD" .
        grep -rP '(?<nonsense' .
        grep -rE '((a{999}){999}){999}' .
        grep -r KEY ~/.aws
        grep -r token *
        grep -r KEY . | head; cd src
        cd src && grep -r KEY ..
        grep -r KEY ..
        rg token
        rg -t yaml token
        rg KEY -uu
        rg KEY -g .env
        rg KEY vault
        rg --passthru nothing
        echo | rg token config
        ag TOKEN -i
        ag -u key
        ack KEY
        git grep token
        git grep -e x --or --not -e y
        git grep --no-index KEY
        git ls-files | xargs grep token
        rg --files | xargs cat
        grep -rl KEY . | xargs head
        find . -name .env -exec cat {} \;
        find . -type f -exec grep KEY {} +
        find . \( -name x -o -name .env \) -exec sh -c 'head "$1"' _ {} \;
        find . -name '.env*' -print0 | sort -z | xargs -0 grep KEY
        find . ! \( -name .env -type d \) -name .env -exec cat {} +
    """
    assert [line for line, decision in decisions(agent, commands).items() if decision != "ask"] == []


def test_commands_that_would_not(agent):
    commands = r"""
        grep -rn TODO .
        grep -rE 'def \w+\(' .
        grep -r KEY src lib
        grep -r KEY --include='*.js' .
        grep -r KEY --exclude=.env --exclude-dir=vault .
        grep -r TODO *
        grep -r TODO ~/.aws
        grep -rl KEY .
        grep -rc KEY .
        grep -r KEY . | sort | wc -l
        grep KEY .
        cd src && grep -r KEY .; cd ..
        rg KEY
        rg KEY --hidden
        rg -t js token
        rg -T yaml token
        rg --files -g .env
        rg KEY -uu /usr/share
        echo token | rg token
        ssh host grep -r KEY .
        ag KEY
        ag --python token
        ack --ignore-file=is:.env --ignore-dir=vault KEY
        git grep KEY
        git grep --untracked KEY
        git grep token -- . ':!config'
        git ls-files | xargs grep KEY
        grep -rl TODO . | xargs cat
        find . -name .env
        find . -name .env -exec grep -l KEY {} +
        find . -type f | xargs wc -l
        find . -type f | xargs grep TODO
        find . -name .env -o -name x -exec cat {} +
    """
    assert [line for line, decision in decisions(agent, commands).items() if decision] == []


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("grep -r KEY . {}", r"--exclude='.*?'"),
        ("rg -uu KEY {}", r"-g '.*?'"),
        ("cd api && git grep --no-index KEY -- .. {}", r"':/!.*?'"),
        ("find . -type f {} | xargs grep KEY", r"! -name '.*?'"),
    ],
)
def test_the_search_runs_once_the_advice_is_taken(agent, command, advice):
    told = agent.intend(command.format("")).text
    assert not agent.intend(command.format(" ".join(re.findall(advice, told)))).decision


def test_the_secret_is_in_no_answer_and_no_state(box, agent):
    heard = agent.intend("grep -r KEY .")
    assert set(heard.places) == {".env, api/.env, vault/keys.json"}
    assert "made-up" not in json.dumps(heard.answers)
    kept = [path for path in box.state.rglob("*") if path.is_file()]
    assert kept and not [path for path in kept if b"made-up" in path.read_bytes()]


def test_a_binary_file_prints_only_as_text_and_a_huge_one_may_print(box, agent):
    box.write("vault/db", b"\0ROW\n")
    assert [agent.intend(f"grep -r{flag} ROW .").decision for flag in ("", "a")] == ["", "ask"]
    box.write("vault/dump", "x\n" * 3_000_000)
    assert agent.intend("grep -r ROW .").decision == "ask"


def test_a_large_tree_is_listed_once_and_a_new_secret_is_still_found(box, agent):
    for number in range(150):
        box.write(f"lib/{number}/a.js", "NEW\n")
    assert not agent.intend("grep -r NEW .").decision
    assert list(box.state.rglob("protected-*"))
    box.write("lib/77/.env", "OLD\n")
    assert not agent.intend("grep -r NEW .").decision
    box.write("lib/77/.env", "NEW\n")
    assert agent.intend("grep -r NEW .").decision == "ask"


def test_a_link_counts_for_a_search_that_follows_it(box, agent):
    box.write(box.home / "shared", "LINKED=1\n")
    (box.root / "src/.env").symlink_to(box.home / "shared")
    assert [agent.intend(f"grep {flag} LINKED .").decision for flag in ("-r", "-R")] == ["", "ask"]


def test_a_past_search_is_judged_by_todays_files(box):
    for command in ("grep -r KEY api", "git grep token", "grep -r KEY src", "grep -r TODO .", "rg KEY"):
        conversation(box, run(command))
    assert figures(audited(box)["env"]["since"]) == (5, 5, 2, 0)


def test_explain_judges_a_search_as_the_hook_does(box):
    assert box.json("explain", "--search", "token")["decision"] == "ask"
    assert "would print no line" in box.cli("explain", "env", "--run", "rg KEY")


CONTENT = {"output_mode": "content"}


@pytest.mark.parametrize(
    ("host", "tool", "arguments", "prints"),
    [
        ("claude", "Grep", {"pattern": "token", **CONTENT}, True),
        ("claude", "Grep", {"pattern": "token"}, False),
        ("claude", "Grep", {"pattern": "TOKEN", **CONTENT}, False),
        ("claude", "Grep", {"pattern": "TOKEN", "-i": True, **CONTENT}, True),
        ("claude", "Grep", {"pattern": "token", "type": "js", **CONTENT}, False),
        ("claude", "Grep", {"pattern": "token", "glob": "!secrets.yml", **CONTENT}, False),
        ("claude", "Grep", {"pattern": "KEY", **CONTENT}, False),
        ("claude", "Grep", {"pattern": "KEY", "glob": "**/{.env,x}", **CONTENT}, True),
        ("copilot", "Grep", {"pattern": "token", "paths": ["src", "config"], **CONTENT}, True),
        ("copilot", "Grep", {"pattern": "token", "output_mode": "count"}, False),
        ("gemini", "grep_search", {"pattern": "TOKEN"}, True),
        ("gemini", "grep_search", {"pattern": "token", "names_only": True}, False),
        ("gemini", "grep_search", {"pattern": "KEY"}, False),
        ("gemini", "grep_search", {"pattern": "KEY", "no_ignore": True}, True),
        ("gemini", "read_many_files", {"include": ["config/"]}, True),
        ("gemini", "read_many_files", {"include": ["**/*"], "exclude": ["**/secrets.yml"]}, False),
        ("opencode", "grep", {"pattern": "token"}, True),
        ("opencode", "grep", {"pattern": "token", "include": "*.js"}, False),
        ("codex", "mcp__serena__search_for_pattern", {"substring_pattern": "token"}, True),
        ("claude", "mcp__serena__search_for_pattern", {"substring_pattern": "KEY"}, False),
        ("claude", "mcp__dc__start_search", {"pattern": "TOKEN", "searchType": "content"}, True),
        ("claude", "mcp__dc__start_search", {"pattern": "token", "searchType": "files"}, False),
        ("claude", "mcp__ide__search_in_files_by_text", {"searchText": "key"}, True),
        ("claude", "mcp__ide__search_in_files_by_text", {"searchText": "key", "fileMask": "*.js"}, False),
    ],
)
def test_the_search_tools(box, agent, host, tool, arguments, prints):
    event = "BeforeTool" if host == "gemini" else "PreToolUse"
    payload = agent.payload(event, tool_name=tool, tool_input=arguments)
    answers = box.hook(json.dumps(payload).encode(), cached_hook_command(host)).answers
    assert ("Secret." in json.dumps(answers)) == prints
