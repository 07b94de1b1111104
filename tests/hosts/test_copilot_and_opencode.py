"""What the model receives in the real Copilot CLI and OpenCode."""

import json
from pathlib import Path

import pytest

from tests.client.chat_hosts import copilot, opencode
from tests.client.claude import SUBAGENT, installed, tool
from tests.client.scripted_api import filling_the_context, noting
from tests.support.sandbox import DD_HOOKS, between, lint_first, no_force, no_print, on

pytestmark = pytest.mark.client


class Copilot:
    name, drive, joint = "copilot", staticmethod(copilot), "-"
    patching_model = "gpt-5.3-codex"

    def read(self, path):
        return tool("view", path=str(path))

    def edit(self, path, old, new):
        return tool("edit", path=str(path), old_str=old, new_str=new)

    def write(self, path, content):
        return tool("create", path=str(path), file_text=content)

    def patch(self, text):
        return {"name": "apply_patch", "input": text}

    def glob(self, pattern):
        return tool("glob", pattern=pattern)

    def delegate(self):
        return tool("task", agent_type="general-purpose", prompt=SUBAGENT, description="Help", name="helper")

    def add_server(self, box, name, argv):
        box.write(".mcp.json", json.dumps({"mcpServers": {name: {"command": argv[0], "args": argv[1:]}}}))


class OpenCode:
    name, drive, joint = "opencode", staticmethod(opencode), "_"
    patching_model = "gpt-5.3"

    def read(self, path):
        return tool("read", filePath=str(path))

    def edit(self, path, old, new):
        return tool("edit", filePath=str(path), oldString=old, newString=new)

    def write(self, path, content):
        return tool("write", filePath=str(path), content=content)

    def patch(self, text):
        return tool("apply_patch", patchText=text)

    def glob(self, pattern):
        return tool("glob", pattern=pattern)

    def delegate(self):
        return tool("task", subagent_type="general", prompt=SUBAGENT, description="Help")

    def add_server(self, box, name, argv):
        servers = json.dumps({name: {"type": "local", "command": argv}})
        box.write("opencode.jsonc", f'// Ours\n{{"mcp": {servers},}}')


@pytest.fixture(params=[Copilot(), OpenCode()], ids=lambda host: host.name)
def host(request):
    return request.param


def bash(command, **arguments):
    return tool("bash", command=command, description="Run", **arguments)


def memories(context):
    return between(context, "Body<", ">")


def places(context):
    return between(context, "[CHECK] ", ": ")


def test_memories_reports_and_a_pause_come_once_however_many_registrations(box, host):
    box.put_on_path(Path(DD_HOOKS).parent)
    box.configure(guard="checks")
    box.remember("word", on("prompt", keywords=["deploy"]))
    box.remember("echo", on("prompt", keywords=["logger"]))  # only our own report has that word
    box.remember("read", on("read", "src/**"))
    box.remember("search", on("search", "docs/**"))
    box.remember("port", on("output", keywords=["address already in use"]))
    box.remember("edit", on("edit", "src/a.py", symbols=["print"]))
    box.remember("lease", check=no_force())
    box.remember("logging", check=no_print())
    make = "echo 'print(2)' > src/made.py; echo Address already in use; exit 3"
    box.commit({"src/a.py": "pass\n", "docs/a.md": "", "make.sh": make})
    for flags in ([], ["--shared"], ["--user"]):
        box.cli("init", "--host", host.name, *flags)
    box.cli("init"), box.cli("init", "--shared")
    source, push = box.root / "src/a.py", bash("echo ran >> attempts; git push --force")
    paused, shown = [], []
    steps = [
        *(host.read(source), host.read(source), host.glob("docs/*.md"), push, noting(paused, push)),
        *(bash("sh make.sh"), host.edit(source, "pass", "print(1)"), host.edit(source, "pass", "print(1)")),
        *(bash("rm .dd/memories/word.json"), tool(f"dd-hooks{host.joint}memory_recall", query="aardvark")),
        *(None, host.edit(source, "print(1)", "log(1)")),
    ]
    context = host.drive(box, "Get ready to deploy.", steps, shown=shown)
    assert memories(context) == ["word", "read", "search", "lease", "port", "edit", "logging"]
    assert places(context) == ["git push --force", "src/a.py:1", "src/made.py:1"]
    assert "repeat it unchanged" in paused[0]
    assert (box.read("attempts"), box.read("src/a.py")) == ("ran\n", "log(1)\n")
    assert "for a person to decide" in context
    assert "word" in box.stored()
    assert "No live memory has those words." in context
    assert shown[0].count("left unfixed") == 1


def test_obligations_protected_paths_and_patches_from_a_subfolder(box, host):
    box.remember("lint", triggers=[], check=lint_first(unless_ran=["sh lint.sh"], before=["sh push.sh"]))
    docs = lint_first(
        if_changed=["app/api.md"], unless_ran=["sh docs.sh"], before=None, say="Build the docs."
    )
    box.remember("docs", triggers=[], check=docs)
    box.remember("env", triggers=[], check={"on": ["read"], "if_touched": ["**/.env"], "say": "Secret."})
    scripts = {
        "lint.sh": "! grep bad a.go",
        "push.sh": "cat a.go >> pushed",
        "docs.sh": "sleep 6; touch built",
    }
    box.commit(
        {f"app/{name}": text for name, text in (scripts | {"a.go": "old\n", ".env": "hunter"}).items()}
    )
    box.cli("init", "--host", host.name)
    patch = (
        "*** Begin Patch\n*** Update File: a.go\n@@\n-old\n+bad\n*** Add File: api.md\n+New\n*** End Patch"
    )
    lint, push = bash("sh lint.sh"), bash("sh push.sh")
    steps = [bash("cat .env"), host.patch(patch), lint, push, bash("echo good > a.go"), lint, push]
    shown = []
    context = host.drive(
        box, "Go.", [*steps, None, bash("sh docs.sh")], model=host.patching_model, cwd="app", shown=shown
    )
    assert ("Secret." in context, "hunter" in context) == (True, False)
    assert ("You changed app/a.go" in context, box.read("app/pushed")) == (True, "good\n")
    assert (context.count("You changed app/api.md"), (box.root / "app/built").exists()) == (1, True)
    assert "left undone" not in shown[0]


def test_subagents_other_servers_and_compaction(box, host):
    box.remember("read", on("read", "src/**"))
    box.remember("docs", on("write", "docs/**"))
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "pass\n", "docs/a.md": ""})
    server = installed("@modelcontextprotocol/server-filesystem/dist/index.js")
    host.add_server(box, "my-files", ["node", server, str(box.root)])
    box.cli("init", "--host", host.name)
    read, made = host.read(box.root / "src/a.py"), box.root / "src/b.py"
    early, helper = [], []
    subagent = [read, host.write(made, "print(1)"), None, noting(helper, host.edit(made, "print", "log"))]
    steps = [
        tool(f"dd-hooks{host.joint}mem_save", topic_key="sdd/dark/proposal", content="Dark mode"),
        *(read, host.delegate(), read),
        tool(f"my-files{host.joint}write_file", path=str(box.root / "docs/b.md"), content="New"),
        *(noting(early, filling_the_context(bash("true"))), bash("sleep 1"), read),
    ]
    context = host.drive(box, "Go.", steps, subagent)
    assert memories(early[0]) == ["read", "docs"]
    assert (memories(helper[0]), places(helper[0])) == (["read", "logging"], ["src/b.py:1"])
    assert box.read("src/b.py") == "log(1)"
    assert memories(context) == ["read"]
    assert context.count("[SDD] Change in progress: dark") == 1


@pytest.mark.parametrize("scope", ["local", "shared"])
def test_without_dd_hooks_calls_run_and_the_person_hears_once(box, host, scope):
    box.cli("init", "--host", host.name, *(["--shared"] if scope == "shared" else []))
    for file in [*box.root.glob(".github/hooks/*"), *box.root.glob(".opencode/plugins/*")]:
        file.write_text(file.read_text().replace("/bin/python", "/gone/python"))
    shown = []
    host.drive(box, "Go.", [bash("touch ran")], shown=shown)
    assert (box.root / "ran").exists()
    hint = "Install dd-hooks" if scope == "shared" else "dd-hooks is no longer installed"
    assert shown[0].count(hint) == 1


def test_copilot_follows_a_debt_through_nested_subagents_and_background_commands(box):
    box.remember("lint", triggers=[], check=lint_first(unless_ran=["sh lint.sh"], before=["sh push.sh"]))
    box.commit({"a.go": "old\n", "lint.sh": "sleep 1; ! grep bad a.go", "push.sh": "cat a.go >> pushed"})
    box.cli("init", "--host", "copilot")
    # The notice of its end follows the first sleep. The second waits for our hook, as the client does not.
    lint = [bash("sh lint.sh", mode="async"), bash("sleep 4"), bash("sleep 2")]
    push = bash("sh push.sh")
    delegate = Copilot().delegate()
    steps = [delegate, *lint, push, bash("echo good > a.go"), *lint, push]
    context = copilot(box, "Go.", steps, [delegate, bash("echo bad > a.go")])
    assert (context.count("You changed a.go"), box.read("pushed")) == (1, "good\n")
