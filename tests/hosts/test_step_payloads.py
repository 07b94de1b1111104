"""What the adapters make of skills, subagents, other tools and replies."""

import json
import re

import pytest

from dd_hooks.hosts import HOSTS, host_named
from dd_hooks.hosts.codex.skills import skill_named_in, skill_read_by
from dd_hooks.hosts.copilot import replies
from tests.support.sandbox import cached_hook_command, lint_first


def event_of(host, name, **fields):
    return host_named(host).read_event({"hook_event_name": name, "cwd": "/", **fields}, {})


@pytest.mark.parametrize(("prompt", "skill"), [("/tidy now", "tidy"), ("/etc/hosts", ""), ("a /b", "")])
def test_a_skill_typed_in_claude(prompt, skill):
    assert event_of("claude", "UserPromptSubmit", prompt=prompt).skill == skill


@pytest.mark.parametrize("prompt", ["Use $tidy.", "For $5, in $HOME: $tidy", "[$tidy](/a/SKILL.md) now"])
def test_a_skill_typed_in_codex(prompt):
    assert skill_named_in(prompt) == "tidy"


@pytest.mark.parametrize(
    ("command", "skill"),
    [
        ("pwd && cat '/my skills/tidy/SKILL.md'", "tidy"),
        ("git add skills/tidy/SKILL.md", ""),
        ("cat > skills/tidy/SKILL.md", ""),
        ("sed -i s/a/b/ skills/tidy/SKILL.md", ""),
    ],
)
def test_a_skill_read_in_codex(command, skill):
    assert skill_read_by(command) == skill


def test_old_claudes_task_is_the_agent_tool():
    call = event_of("claude", "PreToolUse", tool_name="Task", tool_input={"subagent_type": "reviewer"}).call
    assert (call.standard_name, call.agent_type) == ("Agent", "reviewer")


@pytest.mark.parametrize("host", HOSTS)
def test_only_a_real_repeat_of_any_tool_has_the_same_identity(host):
    before = host_named(host).setup().before_shell[0]
    calls = [event_of(host, before, tool_name="fetch", tool_input={"url": url}).call for url in "aab"]
    assert calls[0].identity == calls[1].identity != calls[2].identity


@pytest.mark.parametrize(("host", "read"), [("claude", "Read"), ("copilot", "Grep"), ("opencode", "glob")])
def test_every_tool_but_a_read_has_an_event_after_it(host, read):
    (matcher,) = host_named(host).setup().matchers["PostToolUse"]
    assert [bool(re.fullmatch(matcher, name)) for name in (read, f"{read}er", "Any")] == [False, True, True]


def test_copilots_earlier_message_is_not_taken_for_its_reply(tmp_path, monkeypatch):
    def turn(words, at):
        stop = {"type": "hook.start", "data": {"hookType": "agentStop"}, "timestamp": at}
        message = {"type": "assistant.message", "data": {"content": words}}
        return f"{json.dumps(message)}\n{json.dumps(stop)}\n"

    monkeypatch.setattr(replies, "_SECONDS_TO_WAIT", 0)
    transcript = tmp_path / "events.jsonl"
    transcript.write_text(turn("First", "1"))
    assert replies.last_reply(str(transcript), "2") is None
    transcript.write_text(turn("First", "1") + turn("Second", "2") + '{"type": "hook')
    assert replies.last_reply(str(transcript), "2") == "Second"


def test_a_reply_that_copilot_never_writes_is_not_passed_in_silence(box, agent):
    check = {"on": ["reply"], "if_content": "bad", "examples": {"violates": "bad", "passes": "good"}}
    stop = json.dumps(agent.payload("Stop"))
    assert box.run(cached_hook_command("copilot"), stdin=stop).stdout == ""
    box.remember("reply", triggers=[], check=check | {"say": "Be kind."})
    assert "was not checked" in box.run(cached_hook_command("copilot"), stdin=stop).stdout


def test_health_names_a_tool_that_a_registered_host_lacks(box):
    box.cli("init")
    box.cli("init", "--host", "codex")
    box.remember(
        "docs", triggers=[], check=lint_first(unless_ran=[{"tool": "WebFetch"}, {"tool": "mcp__a*"}])
    )
    unseen = [each for each in box.json("health")["findings"] if each["code"] == "step_unseen"]
    assert [(each["value"], "Codex" in each["problem"]) for each in unseen] == [("tool:WebFetch", True)]
