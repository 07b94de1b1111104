"""What the model really receives in Claude Code."""

import json

import pytest

from tests.client.claude import Claude, delegate, tool
from tests.support.sandbox import no_force, no_print, on

pytestmark = pytest.mark.client


def test_a_trap_arrives_once_for_each_agent_and_epoch(box):
    box.remember("pool", on("read", "src/**"))
    box.commit({f"src/{name}.py": "x = 1\n" for name in "abcde"})
    box.cli("init")
    a, b, c, d, e = (tool("Read", file_path=str(box.root / f"src/{name}.py")) for name in "abcde")
    with Claude(box) as claude:
        assert claude.turn("Look.", a, b).count("[TRAP] About pool\n  Body<pool>") == 1
        assert claude.turn("Delegate.", delegate("look"), subagent=[c]).count("Body<pool>") == 1
        assert claude.subagent_context.count("Body<pool>") == 1
        claude.turn("/compact")
        assert "Body<pool>" not in claude.turn("Think.")
        assert claude.turn("Look again.", d).count("Body<pool>") == 1
        claude.turn("/clear")
        assert "Body<pool>" not in claude.turn("Think.")
        assert claude.turn("And again.", e, a).count("Body<pool>") == 1


def test_a_stop_report_continues_the_turn_once_and_the_person_hears_what_is_left(box):
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "print(0)\npass\n"})
    box.cli("init")
    with Claude(box) as claude:
        edit = tool("Edit", file_path=str(box.root / "src/a.py"), old_string="pass", new_string="print(1)")
        context = claude.turn("Edit.", edit)
        assert context.count("[CHECK]") == 1
        assert "[CHECK] src/a.py:2: Use the logger." in context
        assert len(claude.api.requests) == 3
        assert "left unfixed: src/a.py:2" in claude.hook_output


def test_a_pause_stops_the_call_and_its_retry_goes_through(box):
    box.configure(guard="checks")
    box.remember("lease", check=no_force())
    box.commit()
    box.cli("init")
    push = tool("Bash", command="echo ran >> attempts; git push --force")
    with Claude(box) as claude:
        assert "[CHECK] git push --force: Use a lease." in claude.turn("Push.", push)
        assert not (box.root / "attempts").exists()
        assert claude.turn("Push anyway.", push).count("[CHECK]") == 1
    assert box.read("attempts") == "ran\n"


def test_work_done_through_the_shell(box):
    box.remember("seen", on("read", "src/a.py"))
    box.remember("edited", on("edit", "src/b.py", symbols=["commit"]))
    box.remember("written", on("write", "docs/**"))
    box.remember("logging", check=no_print())
    script = "echo 'print(1)' > src/made.py; exit 3\n"
    box.commit({"src/a.py": "x = 1\n", "src/b.py": "flush()\n", "make.sh": script, "docs/index.md": ""})
    box.cli("init")
    with Claude(box) as claude:
        assert "Body<seen>" in claude.turn("Read.", tool("Bash", command="cd src && cat a.py; cd .."))
        assert "Body<edited>" in claude.turn("Edit.", tool("Bash", command="sed -i s/flush/commit/ src/b.py"))
        assert "Body<written>" in claude.turn(
            "Write.", tool("Bash", command="cat > docs/a.md <<'E'\nText\nE")
        )
        context = claude.turn("Generate.", tool("Bash", command="sh make.sh"))
        assert "Exit code 3" in context
        assert "[CHECK] src/made.py:1: Use the logger." in context


def test_a_removed_install_blocks_nothing(box):
    box.commit({"a.txt": "the file's text\n"})
    box.cli("init")
    settings = json.loads(box.read(".claude/settings.local.json"))
    for event, groups in settings["hooks"].items():
        hook = groups[0]["hooks"][0]
        hook["args"] = [argument.replace("claude.py", "gone.py") for argument in hook["args"]]
        if event == "PreToolUse":
            groups[0]["hooks"].append({**hook, "command": str(box.home / "gone/python")})
    box.write(".claude/settings.local.json", json.dumps(settings))
    with Claude(box) as claude:
        assert "the file's text" in claude.turn("Read.", tool("Bash", command="cat a.txt"))
        assert claude.hook_output.count("Run dd-hooks init again") == 1
