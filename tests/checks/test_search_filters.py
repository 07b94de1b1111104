"""A search whose filter names a protected file."""

import json

import pytest

from tests.support.sandbox import cached_hook_command

_FILES = """.env .env.example api/.env.local api/.env.js api/prod.env src/a.js certs/site.crt
    vault/keys.json vault/a.js config/secrets.yml config/copy.py node_modules/x/.env"""


@pytest.fixture(autouse=True)
def project(box):
    globs = ["**/.env*", "api/prod.env", "**/*.crt", "vault/**", "config/secrets.yml", "config/copy.py"]
    check = {"on": "read", "if_touched": globs, "not_paths": ".env.example", "say": "Secret."}
    box.remember("env", triggers=[], check=check)
    box.commit(dict.fromkeys(_FILES.split(), "x\n"))


def paused(agent, commands):
    lines = [line.strip() for line in commands.strip().split("\n")]
    return {line: agent.intend(line).decision == "deny" for line in lines}


def test_commands_that_name_one(agent):
    commands = r"""
        grep -rn KEY --include=.env .
        grep -r KEY --include '.env*'
        grep -r KEY --include={*.js,.env} .
        grep -r KEY --include='*.env' api
        rg KEY -g .env
        rg KEY -g'*.{js,crt}'
        rg KEY --glob='**/.env.*' api
        rg KEY --iglob .ENV
        rg KEY -g '!.env*' -g .env
        rg KEY -g 'vault/**'
        rg KEY -g keys.json
        rg KEY -g 'secret*'
        rg KEY -g '.en[v]'
        cd api && rg KEY -g .env ..
        git grep KEY -- '.env*'
        git grep KEY -- '*.env.local'
        git grep KEY -- ':(glob)**/.env.local'
        cd src && git grep KEY -- :/.env
        find . -name .env -exec cat {} \;
        find api -type f -iname '.ENV*' -exec grep KEY {} +
        find . \( -name x -o -name .env \) -exec sh -c 'head "$1"' _ {} \;
        find . -path ./src -prune -o -path '*/.env' -exec cat {} +
        find . -name '.env*' -print0 | xargs -0 grep KEY
    """
    assert [line for line, is_paused in paused(agent, commands).items() if not is_paused] == []


def test_commands_that_do_not(agent):
    commands = r"""
        grep -r KEY --include='*.js' .
        grep -r KEY --include='*.py' .
        grep -r KEY --include='*.js' vault
        grep -r KEY --include='*' .
        grep -r KEY --exclude=.env .
        grep -r KEY --include='{.env,x}' .
        grep -r KEY --include=.env src
        grep -r KEY --include=.env.local --exclude-dir=api .
        grep -r KEY --include=.env.example .
        grep -rl KEY --include=.env .
        grep KEY --include=.env src/a.js
        rg KEY -g '!.env'
        rg KEY -g '.env*' -g '!.env*'
        rg KEY -g .env.local -g '!api/'
        rg KEY -g .env.local --max-depth 1
        rg KEY -g '*.{json,yml}'
        rg KEY -g '**/*' -g '.*' -g 'config/*' -g 'api/**'
        rg KEY -g .ENV
        rg -c KEY -g .env
        rg --files -g .env
        rg KEY -g .env /usr/share
        ssh host rg KEY -g .env
        git grep KEY -- '*.js'
        git grep KEY -- . ':!.env'
        git grep KEY -- '*.crt' ':(exclude)certs'
        git grep --name-only KEY -- '.env*'
        find . -name .env
        find . -name .env -exec ls -l {} \;
        find . -name .env -exec grep -l KEY {} +
        find . -name .env | xargs ls
        find . -type d -name .env -exec cat {} +
        find . ! -name .env -exec cat {} +
        find . -not \( -name x -o -name .env \) -exec cat {} +
        find . -name .env -prune -o -name '*.js' -exec cat {} +
        find . -name .env -o -name x -exec cat {} +
        find . -path './src/*' -name .env -exec cat {} +
        find . -maxdepth 1 -name .env.local -exec cat {} +
    """
    assert [line for line, is_paused in paused(agent, commands).items() if is_paused] == []


def test_each_filter_is_paused_once(agent):
    def search(glob):
        return agent.begin("Grep", pattern="KEY", glob=glob, output_mode="content")[0]

    assert search(".env").places == [".env"]
    assert search(".env").silent
    assert search("*.js,*.crt").places == ["certs/site.crt"]


@pytest.mark.parametrize(
    ("host", "tool", "key", "others", "shows_text"),
    [
        ("claude", "Grep", "glob", {"output_mode": "content"}, True),
        ("claude", "Grep", "glob", {}, False),
        ("claude", "Glob", "pattern", {}, False),
        ("copilot", "Grep", "glob", {"output_mode": "content", "paths": ["src", "."]}, True),
        ("copilot", "Grep", "glob", {"output_mode": "count"}, False),
        ("gemini", "grep_search", "include_pattern", {}, True),
        ("gemini", "grep_search", "include_pattern", {"names_only": True}, False),
        ("gemini", "read_many_files", "include", {}, True),
        ("opencode", "grep", "include", {}, True),
        ("codex", "mcp__serena__search_for_pattern", "paths_include_glob", {}, True),
        ("claude", "mcp__serena__search_for_pattern", "paths_exclude_glob", {}, False),
        ("claude", "mcp__dc__start_search", "filePattern", {"searchType": "content"}, True),
        ("claude", "mcp__dc__start_search", "filePattern", {"searchType": "files"}, False),
        ("claude", "mcp__ide__search_in_files_by_text", "fileMask", {}, True),
    ],
)
def test_the_search_tools(box, agent, host, tool, key, others, shows_text):
    def is_paused(glob):
        arguments = {"pattern": "KEY", key: [glob] if tool == "read_many_files" else glob, **others}
        event = "BeforeTool" if host == "gemini" else "PreToolUse"
        payload = agent.payload(event, tool_name=tool, tool_input=arguments)
        return '"deny"' in json.dumps(
            box.hook(json.dumps(payload).encode(), cached_hook_command(host)).answers
        )

    assert (is_paused("**/{.env,x}"), is_paused("*.js")) == (shows_text, False)
