"""Steps, branches, replies and `deny` in the real clients."""

import json
import time

import pytest

from tests.client.chat_hosts import ChatApi, copilot, copilot_command, opencode, opencode_program
from tests.client.claude import SUBAGENT, Claude, delegate, installed, tool
from tests.client.other_hosts import GeminiApi, codex, codex_call, gemini, gemini_call, gemini_command
from tests.client.terminal import Terminal
from tests.support.sandbox import lint_first

pytestmark = pytest.mark.client

SKILL = "---\nname: tidy\ndescription: Tidy up\n---\nTidy up.\n"
REVIEWER = "---\nname: reviewer\ndescription: Reviews\n---\nReview.\n"
TASK = f"{SUBAGENT} Review."
SHELL = {
    "claude": lambda command: tool("Bash", command=command),
    "codex": lambda command: codex_call("exec_command", cmd=command, login=False),
    "gemini": lambda command: gemini_call("run_shell_command", command=command),
    "copilot": lambda command: tool("bash", command=command, description="Run"),
    "opencode": lambda command: tool("bash", command=command, description="Run"),
}


def drive(box, host, steps, subagent=(), prompt="Go."):
    """One turn, in which a step that is a list is a command. Gives all that the model was sent."""
    steps, subagent = (
        [SHELL[host](*step) if isinstance(step, list) else step for step in script]
        for script in (steps, subagent)
    )
    if host == "claude":
        with Claude(box, tools="Skill") as claude:
            return claude.turn(prompt, *steps, subagent=subagent)
    driver = {"codex": codex, "gemini": gemini, "copilot": copilot, "opencode": opencode}[host]
    return driver(box, prompt, steps, subagent)


def work(word):
    return [f"echo {word} > a.go"]


PUSH = ["sh push.sh"]


def replayed(box):
    box.write("a.go", "old\n")  # `replay` takes a command to find a file as it is today
    return box.json("replay")["memories"]


def owe(box, *steps):
    check = lint_first(unless_ran=list(steps), before=["sh push.sh"], enforce="deny")
    box.remember("review", triggers=[], check=check)
    box.commit()


@pytest.fixture(autouse=True)
def project(box):
    for folder in (".claude", ".agents"):
        box.write(f"{folder}/skills/tidy/SKILL.md", SKILL)
    box.write(".claude/agents/reviewer.md", REVIEWER)
    box.write(".opencode/agents/reviewer.md", REVIEWER.replace("name: reviewer", "mode: subagent"))
    box.write(
        ".codex/agents/reviewer.toml", 'name="reviewer"\ndescription="Reviews"\ndeveloper_instructions="Go."'
    )
    box.write("wait.sh", "for _ in $(seq 600); do [ -e go ] || sleep 0.1; done")
    box.commit({"a.go": "old\n", "push.sh": "cat a.go >> pushed", "pushed": "", "test.sh": ""})


@pytest.mark.parametrize("registration", [*SHELL, "claude --resident"])
def test_deny_holds_a_branch_decides_and_an_unfounded_claim_continues_the_turn_once(box, registration):
    host, *flags = registration.split()
    box.cli("init", "--host", host, *flags)
    not_on_main = {"on": ["run"], "if_command": r"\bgit commit\b", "branches": ["main"], "enforce": "deny"}
    not_on_main |= {"say": "Use a branch.", "examples": {"violates": "git commit", "passes": "git log"}}
    box.remember("branch", triggers=[], check=not_on_main)
    claim = lint_first(unless_ran=["sh test.sh"], before=[{"reply": "tests pass"}], say="Run them.")
    box.remember("claim", triggers=[], check=claim)
    box.commit()
    commit = ["git commit -qam Mine"]
    steps = [work("one"), commit, commit, commit, ["git switch -qc fix"], commit]
    context = drive(box, host, [*steps, "All tests pass.", ["echo continued >> pushed"], "The tests pass."])
    assert ("Mine" in box.sh("git log main"), "Mine" in box.sh("git log fix")) == (False, True)
    assert ("Use a branch." in context, context.count("Run them.")) == (True, 1)
    assert box.read("pushed") == "continued\n"
    if host in ("claude", "codex"):
        counts = replayed(box)
        assert counts["claim"]["reported"] >= 1 and counts["branch"]["paused"] >= 3


@pytest.mark.parametrize("flags", [[], ["--resident"]], ids=str)
def test_claudes_skills_subagents_and_tools_settle_a_debt_and_replay_agrees(box, flags):
    box.cli("init", *flags)
    owe(box, {"skill": "tidy"}, {"agent": "reviewer"}, {"tool": "List*"})
    push = tool("Bash", command="sh push.sh")

    def refused(word):
        return [tool("Bash", command=f"echo {word} > a.go"), push]

    with Claude(box, tools="Skill,ListAgents") as claude:
        claude.turn("Go.", *refused("one"), tool("Skill", skill="tidy"), push, *refused("two"))
        claude.turn("/tidy now", push, *refused("three"), delegate("Go.", "nobody"), delegate("Go."), push)
        claude.turn("Go.", delegate("Go.", "reviewer"), push, *refused("four"), tool("ListAgents"), push)
        background = delegate("Go.", "reviewer", background=True)
        claude.start_turn(
            "Go.", *refused("five"), background, push, subagent=[tool("Bash", command="sh wait.sh")]
        )
        claude.read_until(lambda event: event.get("hook_event") == "Stop" and not claude.api.script)
        assert box.read("pushed") == "one\ntwo\nthree\nfour\n"
        claude.api.script = [push]
        box.write("go", "")
        claude.read_until(lambda _: "five" in box.read("pushed"))
    assert replayed(box)["review"]["paused"] == 7
    assert box.json("log")["memories"]["review"]["paused"] == 7


@pytest.mark.parametrize("tools", ["multi_agent_v1", "collaboration"])
def test_a_codex_subagent_settles_a_debt_when_it_has_ended(box, tools):
    box.cli("init", "--host", "codex")
    arguments = {"message": TASK, "agent_type": "reviewer"}
    if tools == "collaboration":
        box.write(".codex/config.toml", "features.multi_agent_v2 = true\n" + box.read(".codex/config.toml"))
        arguments |= {"task_name": "review", "fork_turns": "none"}
    owe(box, {"agent": "reviewer"})
    spawn = codex_call("spawn_agent", tools, **arguments)
    drive(box, "codex", [work("one"), spawn, PUSH, ["touch go; sleep 4"], PUSH], [["sh wait.sh"]])
    assert box.read("pushed") == "one\n"
    assert box.json("log")["memories"]["review"]["paused"] == 1
    assert replayed(box)["review"]["paused"] == 1


def test_a_codex_skill_counts_when_it_is_typed_or_read_and_deny_is_only_a_pause(box):
    box.cli("init", "--host", "codex")
    check = {"before": ["sh push.sh"], "unless_ran": [{"skill": "tidy"}], "enforce": "deny", "say": "Tidy."}
    box.remember("tidy", triggers=[], check=check)
    assert "[CHECK]" not in drive(box, "codex", [PUSH], prompt="Use $tidy, please.")
    assert "[CHECK]" not in drive(box, "codex", [["sed -n 1,200p .agents/skills/tidy/SKILL.md"], PUSH])
    assert "[CHECK]" in drive(box, "codex", [PUSH, PUSH])
    assert box.read("pushed") == "old\n" * 3
    assert len({hit["transcript"] for hit in box.json("replay")["hits"]}) == 1


def test_geminis_skills_and_subagents_settle_a_debt(box):
    box.cli("init", "--host", "gemini")
    owe(box, {"skill": "tidy"}, {"agent": "generalist"}, {"tool": "TodoWrite"})
    helper = gemini_call("invoke_agent", agent_name="generalist", prompt=TASK)
    steps = [work("one"), PUSH, gemini_call("activate_skill", name="tidy"), PUSH]
    steps += [work("two"), helper, PUSH, work("three"), helper, PUSH]  # the second one gives up
    steps += [work("four"), gemini_call("write_todos", todos=[]), PUSH]
    drive(box, "gemini", steps, [gemini_call("complete_task", result={"response": "Fine."})])
    assert box.read("pushed") == "one\ntwo\nfour\n"


def test_only_geminis_last_message_is_its_reply(box):
    class Talkative(GeminiApi):
        def respond(self, path, request):
            kind, body = super().respond(path, request)
            return kind, body.replace(b'[{"functionCall"', b'[{"text": "The tests pass."}, {"functionCall"')

    box.cli("init", "--host", "gemini")
    box.remember("claim", triggers=[], check=lint_first(before=[{"reply": "tests pass"}]))
    api = Talkative([SHELL["gemini"]("echo one > a.go"), "I have changed it."])
    context = api.finish(box.run([*gemini_command(box, api), "-p", "Go."]))
    assert ("The tests pass." in context, "Lint first." in context) == (True, False)


@pytest.mark.parametrize("host", ["copilot", "opencode"])
def test_the_chat_hosts_skills_and_subagents_settle_a_debt(box, host):
    box.cli("init", "--host", host)
    box.env["OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS"] = "true"
    owe(
        box,
        {"skill": "tidy"},
        {"agent": "reviewer"},
        {"tool": "Glob"},
        {"tool": "TodoWrite"},
        {"tool": "list_*"},
    )
    skill, task = tool("skill", name="tidy"), {"subagent_type": "reviewer"}
    in_background, other = {"background": True}, tool("todowrite", todos=[])
    if host == "copilot":
        skill, task = tool("skill", skill="tidy"), {"agent_type": "reviewer", "name": "review"}
        in_background, other = {"mode": "background"}, tool("list_agents")
    task |= {"description": "Review", "prompt": TASK}
    steps = [work("one"), PUSH, skill, PUSH, work("two"), PUSH, tool("task", **task), PUSH]
    steps += [work("three"), tool("task", **task, **in_background), PUSH, ["touch go; sleep 4"], PUSH]
    steps += [work("four"), other, PUSH, work("five"), tool("glob", pattern="*.go"), PUSH]
    drive(box, host, steps, [None, ["sh wait.sh"]])
    assert box.read("pushed") == "one\ntwo\nthree\nfour\nfive\n"
    assert box.json("log")["memories"]["review"]["paused"] == 3


@pytest.mark.parametrize("host", ["gemini", "copilot", "opencode"])
def test_a_typed_skill_counts(box, host):
    box.cli("init", "--host", host)
    check = {"before": ["sh push.sh"], "unless_ran": [{"skill": "tidy"}], "enforce": "deny", "say": "Tidy."}
    box.remember("tidy", triggers=[], check=check)
    with (GeminiApi if host == "gemini" else ChatApi)([SHELL[host]("sh push.sh"), "Goodbye."]) as api:
        if host == "opencode":
            box.run([opencode_program(box, api), "run", "--command", "tidy", "now"])
        else:  # neither expands it with -p
            argv = gemini_command(box, api) if host == "gemini" else copilot_command(box, api)
            with Terminal(box, argv) as terminal:
                terminal.wait_for("Type your message" if host == "gemini" else "commands")
                time.sleep(3)  # skills are loaded after the prompt is shown
                terminal.enter("/tidy now")
                terminal.wait_for("Goodbye.")
    assert box.read("pushed") == "old\n"


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_a_forbidden_skill_and_a_tool_with_a_forbidden_input_are_refused_and_replay_agrees(box, host):
    writing = {"tool": "mcp__files__write_file", "input": {"content": "(?i)drop"}}
    for name, step in (("skill", {"skill": "tidy"}), ("tool", writing)):
        box.remember(name, triggers=[], check={"never": [step], "enforce": "deny", "say": f"No such {name}."})
    box.commit()
    server = [installed("@modelcontextprotocol/server-filesystem/dist/index.js"), str(box.root)]
    inputs = [{"path": str(box.root / name), "content": name} for name in ("DROP", "select")]
    if host == "claude":
        box.cli("init")
        servers = json.dumps({"mcpServers": {"files": {"command": "node", "args": server}}})
        calls = [tool("mcp__files__write_file", **each) for each in inputs]
        with Claude(box, "--mcp-config", servers, tools="Skill,mcp__files") as claude:
            context = claude.turn("Go.", tool("Skill", skill="tidy"), *calls)
    else:
        settings = f"command = 'node'\nargs = {json.dumps(server)}\nrequired = true\n"
        box.write(
            ".codex/config.toml", f"[mcp_servers.files]\n{settings}default_tools_approval_mode = 'approve'\n"
        )
        box.cli("init", "--host", "codex")
        calls = [codex_call("write_file", "mcp__files", **each) for each in inputs]
        context = codex(box, "Go.", [SHELL[host]("cat .agents/skills/tidy/SKILL.md"), *calls])
    assert "No such skill." in context
    assert "No such tool." in context
    assert "Tidy up." not in context
    assert [(box.root / name).exists() for name in ("DROP", "select")] == [False, True]
    assert len(box.json("replay")["hits"]) == 2
