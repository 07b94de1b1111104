"""A call that would remove, weaken or switch off the registration is put to the person."""

import json
import sys

import pytest

from dd_hooks.hosts import HOSTS
from tests.support.sandbox import cached_hook_command, no_force, no_print

LOCAL = ".claude/settings.local.json"
FILES = {
    ("claude", ""): [LOCAL, "~/.claude.json"],
    ("claude", "--shared"): [".claude/settings.json", ".mcp.json"],
    ("claude", "--user"): ["~/.claude/settings.json", "~/.claude.json"],
    ("codex", ""): [".codex/hooks.json", ".codex/config.toml"],
    ("codex", "--user"): ["~/.codex/hooks.json", "~/.codex/config.toml"],
    ("gemini", ""): [".gemini/settings.json"],
    ("gemini", "--user"): ["~/.gemini/settings.json"],
    ("copilot", ""): [".github/hooks/dd-hooks.local.json", "~/.copilot/mcp-config.json"],
    ("copilot", "--shared"): [".github/hooks/dd-hooks.json", ".mcp.json"],
    ("copilot", "--user"): ["~/.copilot/hooks/dd-hooks.json"],
    ("opencode", ""): [".opencode/plugins/dd-hooks.local.js"],
    ("opencode", "--shared"): [".opencode/plugins/dd-hooks.js"],
    ("opencode", "--user"): ["~/.config/opencode/plugins/dd-hooks.js"],
    ("cursor", ""): [".cursor/hooks.json", ".cursor/mcp.json"],
    ("cursor", "--user"): ["~/.cursor/hooks.json", "~/.cursor/mcp.json"],
}
ASKED = [
    f"rm {LOCAL}",
    "rm -rf .claude",
    "rm -rf .cl*",
    "rm .claude/*",
    "cd .claude && rm *.json",
    "mv .claude old",
    f"mv {LOCAL} /tmp/kept",
    f"echo {{}} > {LOCAL}",
    f": >{LOCAL}",
    f"echo oops >> {LOCAL}",
    f"cp other.json {LOCAL}",
    f"truncate -s 0 {LOCAL}",
    f"sed -i /Stop/d {LOCAL}",
    f"perl -pi -e s/a/b/ {LOCAL}",
    f"jq 'del(.hooks)' {LOCAL} > new && mv new {LOCAL}",
    f"jq 'del(.hooks)' {LOCAL} | sponge {LOCAL}",
    "jq -n .disableAllHooks=true > .claude/settings.json",
    f"""python3 -c "open('{LOCAL}', 'w')" """,
    f"""python3 -c "import sys; open(sys.argv[1], 'w')" {LOCAL}""",
    """python3 -c "import shutil; shutil.rmtree('.claude')" """,
    """python3 -c "(Path.home() / '.claude.json').unlink()" """,
    """node -e "fs.writeFileSync(path.join('.claude', 'settings.local.json'), '')" """,
    f"git apply <<END\n--- a/{LOCAL}\n+++ b/{LOCAL}\nEND",
    "find . -name settings.local.json -delete",
    "find .claude -type f | xargs rm",
    "git clean -fdx",
    "git clean -fdX",
    "git stash --all",
    "git stash -am wip",
    "git stash push -qa",
    "claude mcp remove dd-hooks -s local",
    "claude plugin disable dd-hooks@dd-hooks",
    "claude plugin disable --all",
    "agent mcp disable dd-hooks",
    "cursor-agent mcp disable dd-hooks",
    "npx @anthropic-ai/claude-code plugin uninstall dd-hooks",
    "claude plugin marketplace remove dd-hooks",
    "codex features disable hooks",
    "gemini mcp disable dd-hooks",
    "dd-hooks uninstall",
]
PASSED = [
    f"cat {LOCAL}",
    f"jq .hooks {LOCAL} > hooks.txt",
    f"cp {LOCAL} backup.json",
    f"python3 -m json.tool {LOCAL}",
    f"""python3 -c "print(open('{LOCAL}').read())" """,
    """python3 -c "open('.vscode/settings.json', 'w')" """,
    """python3 -c "import shutil; shutil.rmtree('.claude/skills')" """,
    f"echo >> {LOCAL}",
    "sed -i s/a/b/ .claude/settings.json",
    "rm -rf .claude/skills .codex .github build",
    "find . -name '*.pyc' -delete",
    "find .claude -name '*.bak' -delete",
    "git checkout .",
    "git clean -fd",
    "git clean -ndx",
    "git clean -fdx build",
    "git clean -fdx -e .claude",
    "git stash -u",
    "git stash -qa -- build",
    "claude mcp remove other",
    "claude mcp get dd-hooks",
    "claude plugin disable other@market",
    "codex features disable apps",
    f"git commit -m 'rm {LOCAL}'",
    "dd-hooks init --shared",
]


def place(box, name):
    return box.home / name[2:] if name.startswith("~/") else box.root / name


def writing(agent, file, content):
    text = content if isinstance(content, str) else json.dumps(content)
    return agent.begin("Write", file_path=str(file), content=text)[0]


@pytest.mark.parametrize(("host", "scope"), FILES)
def test_every_file_of_every_registration_is_guarded(box, agent, host, scope):
    box.cli("init", "--host", host, *scope.split())
    for name in FILES[host, scope]:
        file = place(box, name)
        text = file.read_text()
        assert writing(agent, file, "").decision == "ask", name
        assert writing(agent, file, text + "}{").decision == "ask", name
        assert "where dd-hooks is registered" in agent.intend(f"rm '{file}'").text, name
        assert writing(agent, file, text + "\n").silent, name
        assert agent.intend(f"cat '{file}'").silent, name
    assert agent.intend(f"rm -r '{place(box, FILES[host, scope][0]).parent}'").decision == "ask"


@pytest.mark.parametrize("store", ["empty", "commands", "files and auto_accept"])
def test_the_shell(box, agent, store):
    if store == "commands":
        box.remember("c", triggers=[], check=no_force())
    elif store != "empty":
        box.remember("c", check=no_print())
        box.configure(auto_accept=True)
    box.cli("init")
    box.commit()
    assert [line for line in ASKED if agent.intend(line).decision != "ask"] == []
    assert [line for line in PASSED if not agent.intend(line).silent] == []
    assert box.agent(cwd=".claude").intend("rm *").decision == "ask"


def test_a_hook_may_be_widened_and_not_narrowed(box, agent):
    box.cli("init")

    def decision(change):
        fields = json.loads(box.read(LOCAL))
        change(fields["hooks"])
        return writing(agent, box.root / LOCAL, fields).decision

    def ours(hooks):
        return hooks["PreToolUse"][0]["hooks"][0]

    theirs = {"type": "command", "command": "make fmt"}
    assert decision(lambda hooks: hooks.pop("Stop")) == "ask"
    assert decision(lambda hooks: hooks["PreToolUse"][0].update(matcher="Read")) == "ask"
    for change in ({"timeout": 1}, {"async": True}, {"if": "Bash(ls)"}, {"command": "true"}):
        assert decision(lambda hooks, change=change: ours(hooks).update(change)) == "ask"
    assert decision(lambda hooks: ours(hooks).update(timeout=60, statusMessage="Checking")) == ""
    assert decision(lambda hooks: hooks["PostToolUse"][0].update(matcher="*")) == ""
    assert decision(lambda hooks: hooks["Stop"].insert(0, {"hooks": [theirs]})) == ""
    assert decision(lambda hooks: hooks["Stop"][0]["hooks"].insert(0, theirs)) == ""


@pytest.mark.parametrize(
    ("host", "name", "content"),
    [
        ("claude", ".claude/settings.json", {"disableAllHooks": True}),
        ("claude", "~/.claude/settings.json", {"disableAllHooks": True}),
        ("claude", ".claude/settings.json", {"enabledPlugins": {"dd-hooks@dd-hooks": False}}),
        ("claude", ".claude/settings.json", {"disabledMcpjsonServers": ["dd-hooks"]}),
        ("claude", ".claude/settings.json", {"env": {"CLAUDE_CODE_SIMPLE": "1"}}),
        ("codex", "~/.codex/config.toml", "[features]\nhooks = false\n"),
        (
            "codex",
            "~/.codex/config.toml",
            'hooks.state."ROOT/.codex/hooks.json:pre_tool_use:0:0".enabled = false',
        ),
        ("gemini", "~/.gemini/settings.json", '// Quiet\n{"hooksConfig": {"enabled": false}}'),
        ("gemini", "~/.gemini/settings.json", {"hooksConfig": {"disabled": ["dd-hooks"]}}),
        ("copilot", "~/.copilot/settings.json", {"disableAllHooks": True}),
        ("copilot", ".github/copilot/settings.local.json", {"disableAllHooks": True}),
        ("opencode", "opencode.json", {"mcp": {"dd-hooks": {"enabled": False}}}),
        ("opencode", "opencode.jsonc", '{"mcp": {"dd-hooks": {"enabled": false, /* for now */},},}'),
    ],
)
def test_a_switch_counts_in_any_file_of_a_host_that_runs_us(box, agent, host, name, content):
    file = place(box, name)
    text = content if isinstance(content, str) else json.dumps(content)
    text = text.replace("ROOT", str(box.root))
    assert writing(agent, file, text).silent
    box.cli("init", "--host", host)
    assert "turns off dd-hooks by" in writing(agent, file, text).text
    assert writing(
        agent, file, text.replace("dd-hooks", "other").replace("ooks", "").replace("CODE", "")
    ).silent
    box.write(file, text)
    assert writing(agent, file, text + "\n").silent
    assert writing(agent, file, "").silent


def test_dropping_an_override_counts(box, agent):
    box.cli("init")
    shared = box.write(".claude/settings.json", '{"disableAllHooks": false}')
    assert writing(agent, shared, {}).silent
    box.write(box.home / ".claude/settings.json", '{"disableAllHooks": true}')
    assert writing(agent, shared, {}).decision == "ask"


def test_the_plugin_is_a_registration(box, agent):
    file = box.write(
        box.home / ".claude/settings.json", '{"enabledPlugins": {"dd-hooks@a": true, "b@a": true}}'
    )
    assert writing(agent, file, {"enabledPlugins": {"b@a": True}}).decision == "ask"
    assert writing(agent, file, {"enabledPlugins": {"dd-hooks@a": True}}).silent
    assert writing(agent, box.root / LOCAL, {"disableAllHooks": True}).decision == "ask"


def test_edits_and_mcp_tools(box, agent):
    box.cli("init")
    file = box.write(LOCAL, "\ufeff" + box.read(LOCAL).replace("\n", "\r\n"))
    for new, decision in (('"model": "a", "hooks": {', ""), ('"old": {', "ask"), ('"hooks": ', "ask")):
        edit = agent.begin("Edit", file_path=str(file), old_string='"hooks": {', new_string=new)[0]
        steps = [{"oldText": '"hooks": {', "newText": new}]
        by_mcp = agent.begin("mcp__files__edit_file", path=LOCAL, edits=steps)[0]
        assert (edit.decision, by_mcp.decision) == (decision, decision)
    assert agent.begin("mcp__files__move_file", source=".claude", destination="old")[0].decision == "ask"


def test_a_patch_is_refused_where_nobody_can_be_asked(box, agent):
    box.cli("init", "--host", "codex")

    def answer(patch):
        call = {
            "tool_name": "apply_patch",
            "tool_input": {"command": f"*** Begin Patch\n{patch}\n*** End Patch"},
        }
        return box.cli("hook", "--host", "codex", stdin=json.dumps(agent.payload("PreToolUse", **call)))

    update = "*** Update File: .codex/hooks.json\n"
    assert '"deny"' in answer("*** Delete File: .codex/hooks.json")
    assert '"deny"' in answer(f'{update}@@\n-    "Stop": [\n+    "Other": [')
    assert '"deny"' in answer(f"{update}*** Move to: old.json")
    assert answer(f'{update}@@\n+  "description": "Ours",\n   "hooks": {{') == ""


def test_a_folder_that_a_variable_names(box):
    folder = str(box.home / "elsewhere")
    box.cli("init", "--user", CLAUDE_CONFIG_DIR=folder)
    agent = box.agent(CLAUDE_CONFIG_DIR=folder)
    assert agent.intend(f"rm -r {folder}").decision == "ask"
    assert writing(agent, f"{folder}/settings.json", {}).decision == "ask"


def test_a_worktree_guards_the_main_checkouts_hooks_and_may_be_removed(box, agent):
    box.cli("init")
    box.cli("init", "--shared")
    box.remember("m")
    box.commit()
    box.sh("git worktree add -q .claude/worktrees/side")
    side = box.agent(cwd=".claude/worktrees/side")
    assert side.intend("rm ../../settings.local.json").decision == "ask"
    assert side.intend("rm .claude/settings.json").decision == "ask"
    assert agent.intend("rm -rf .claude/worktrees/side").silent


@pytest.mark.parametrize(
    "command",
    ["make test", "rm -rf build", "touch .github/workflows/ci.yml .claude/worktrees/a/package.json"],
)
def test_an_ordinary_command_takes_only_the_quick_look(box, agent, command):
    box.remember("c", check=no_print())
    box.cli("init")
    agent.start()
    argv = [sys.executable, "-X", "importtime", *cached_hook_command(HOSTS[0])[1:]]
    payload = agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
    imports = box.run(argv, stdin=json.dumps(payload)).stderr
    assert "dd_hooks.hook.consent\n" in imports
    assert "dd_hooks.hook.consent." not in imports
