"""A scratch project, home and environment, and a stand-in for Claude Code that calls the real entry point."""

import functools
import json
import os
import subprocess
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from dd_hooks.hosts.claude.events import PAYLOAD_FIELDS
from dd_hooks.hosts.command import hook_command
from dd_hooks.memory.store import Store
from dd_hooks.state.folder import state_folder
from dd_hooks.state.project import find_project
from tests.support.empty_repository import make_empty_repository
from tests.support.forking import CAN_FORK, DD_HOOKS, relay_program, run_forked
from tests.support.systems import BASH, system_variables

REPOSITORY = Path(__file__).parents[2]
cached_hook_command = functools.cache(hook_command)
# Upkeep would cost a further process after each commit, fetch and push.
_GIT_CONFIG = """\
[maintenance]
auto = false
[receive]
autogc = false
[user]
name = {name}
email = {email}
"""


def memory(name, trigger=None, **fields):
    return {
        "schema_version": 8,
        "id": name,
        "project_id": "sample",
        "topic": f"sample/{name}",
        "kind": "trap",
        "status": "active",
        "title": f"About {name}",
        "body": f"Body<{name}>",
        "not_derivable": "Only production showed it.",
        "triggers": [trigger or {"on": ["prompt"], "keywords": [f"never {name}"]}],
        "evidence": [{"type": "note", "summary": "An incident"}],
        "origin": "user_explicit",
        "replaces": None,
        "revisit_when": [],
        "review": {"migrated": False, "issues": []},
        "created": "2026-01-05T09:00:00.000Z",
        "updated": "2026-01-05T09:00:00.000Z",
        **fields,
    }


def on(events, *paths, **fields):
    return {"on": events.split(), **({"paths": list(paths)} if paths else {}), **fields}


def no_print(**fields):
    return {
        "on": ["edit", "write"],
        "paths": ["src/**"],
        "if_content": r"\bprint\(",
        "say": "Use the logger.",
        "examples": {"violates": "print(1)", "passes": "log(1)"},
        **fields,
    }


def no_force(**fields):
    return {
        "on": ["run"],
        "if_command": "git push.*--force",
        "unless_command": "--force-with-lease",
        "say": "Use a lease.",
        "examples": {"violates": "git push --force", "passes": "git push --force-with-lease"},
        **fields,
    }


def lint_first(**fields):
    check = {
        "if_changed": ["**/*.go"],
        "unless_ran": ["make lint"],
        "before": ["git push"],
        "say": "Lint first.",
    }
    return {key: value for key, value in (check | fields).items() if value is not None}


def between(text, opening, closing):
    return [piece.partition(closing)[0] for piece in text.split(opening)[1:]]


@dataclass
class Heard:
    """What came of one or more events."""

    answers: list = field(default_factory=list)

    def __add__(self, other):
        return Heard(self.answers + other.answers)

    def _specific(self, *keys):
        outputs = [answer.get("hookSpecificOutput", {}) for answer in self.answers]
        return [output[key] for output in outputs for key in keys if key in output]

    @property
    def text(self):
        return "\n".join(self._specific("additionalContext", "permissionDecisionReason"))

    @property
    def memories(self):
        return between(self.text, "Body<", ">")

    @property
    def places(self):
        return between(self.text, "[CHECK] ", ": ")

    @property
    def decision(self):
        return "".join(self._specific("permissionDecision"))

    @property
    def person(self):
        return "\n".join(answer["systemMessage"] for answer in self.answers if "systemMessage" in answer)

    @property
    def silent(self):
        return not any(self.answers)


class Sandbox:
    seconds_to_run = 120
    starts_processes = not CAN_FORK  # for the hook, the commands and the servers; see `real_process`

    def __init__(self, folder, git=True):
        self.home, self.root, self.state = folder / "home", folder / "my project", folder / "state"
        self.home.mkdir(parents=True)
        (self.root / ".dd/memories").mkdir(parents=True)
        self.env = {
            **system_variables(self.home),
            "HOME": str(self.home),
            "DD_HOOKS_HOME": str(self.state),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.tell_git_who("Test", "test@example.com")
        if git:
            make_empty_repository(self.root)

    @property
    def program(self):
        """The `dd-hooks` for a shell or a client to start."""
        return DD_HOOKS if self.starts_processes else relay_program()

    def tell_git_who(self, name, email):
        (self.home / ".gitconfig").write_text(_GIT_CONFIG.format(name=name, email=email))

    def put_on_path(self, folder):
        self.env["PATH"] += f"{os.pathsep}{folder}"

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def remember(self, name, trigger=None, **fields):
        return self.write(
            f".dd/memories/{name}.json", json.dumps(memory(name, trigger, **fields), indent=2) + "\n"
        )

    def stored(self):
        memories = [json.loads(path.read_bytes()) for path in (self.root / ".dd/memories").glob("*.json")]
        return {each["id"]: each for each in memories}

    def configure(self, **settings):
        self.write(".dd/config.json", json.dumps(settings))

    def commit(self, files=None):
        for path, content in (files or {}).items():
            self.write(path, content)
        self.sh("git add -A && git commit -q --allow-empty -m Work")

    def run(self, argv, cwd=".", stdin="", **env):
        done = subprocess.run(
            argv,
            cwd=self.root / cwd,
            env=self.env | env,
            input=stdin.encode(),  # as text, Windows would turn each LF into CRLF
            capture_output=True,
            timeout=self.seconds_to_run,
        )
        done.stdout = done.stdout.decode().replace("\r\n", "\n")
        done.stderr = done.stderr.decode().replace("\r\n", "\n")
        return done

    def sh(self, script, cwd="."):
        done = self.run([BASH, "-c", script], cwd)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def _dd_hooks(self, arguments, cwd, stdin, env):
        arguments = list(map(str, arguments))
        if self.starts_processes:
            return self.run([DD_HOOKS, *arguments], cwd, stdin, **env)
        done = run_forked(arguments, self.root / cwd, self.env | env, stdin.encode())
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def cli(self, *arguments, code=0, cwd=".", stdin="", **env):
        done = self._dd_hooks(arguments, cwd, stdin, env)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def json(self, *arguments, code=0, stdin=""):
        done = self._dd_hooks([*arguments, "--json"], ".", stdin, {})
        assert done.returncode == code, done.stdout + done.stderr
        return json.loads(done.stdout)

    def hook(self, stdin, argv=None, **env):
        """The raw entry point, held to its promises."""
        env = self.env | {"CLAUDE_PROJECT_DIR": str(self.root)} | env
        if argv or self.starts_processes:
            argv = argv or cached_hook_command("claude")
            done = subprocess.run(
                argv, input=stdin, cwd=self.root, env=env, capture_output=True, timeout=self.seconds_to_run
            )
        else:
            done = run_forked(["hook"], self.root, env, stdin)
        assert (done.returncode, done.stderr) == (0, b"")
        return Heard([json.loads(done.stdout or "{}")])

    def store(self):
        return Store(find_project(str(self.root), state_folder(self.env)))

    def agent(self, session="one", subagent=None, cwd=".", **env):
        return Agent(self, session, subagent, self.root / cwd, env)


class Agent:
    def __init__(self, sandbox, session, subagent, cwd, env):
        self.sandbox, self.session, self.subagent, self.cwd, self.env = sandbox, session, subagent, cwd, env

    def payload(self, event, **fields):
        who = {"agent_id": self.subagent, "agent_type": "general-purpose"} if self.subagent else {}
        return {"session_id": self.session, "cwd": str(self.cwd), "hook_event_name": event, **who, **fields}

    def send(self, event, **fields):
        heard = self.sandbox.hook(json.dumps(self.payload(event, **fields)).encode(), **self.env)
        assert "failed with" not in heard.person, heard.person
        return heard

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def prompt(self, text="Go on."):
        return self.send("UserPromptSubmit", prompt=text)

    def leave_the_index_fresh(self):
        """An index is built again for as long as its files have only just been written."""
        time.sleep(0.05)
        self.prompt()

    def stop(self, reply=""):
        said = {"last_assistant_message": reply} if reply else {}
        return self.send("SubagentStop" if self.subagent else "Stop", **said)

    def call(self, tool, failed=False, **arguments):
        """Both events of a tool that changes nothing."""
        heard, call = self.begin(tool, **arguments)
        if heard.decision:
            return heard
        return heard + self.send("PostToolUseFailure" if failed else "PostToolUse", **call)

    def begin(self, tool, **arguments):
        """PreToolUse, and the fields that the call's PostToolUse must carry."""
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": uuid.uuid4().hex}
        return self.send("PreToolUse", **call), call

    def read(self, path):
        return self.begin("Read", file_path=str(self.cwd / path))[0]

    def intend(self, command):
        return self.begin("Bash", command=command)[0]

    def bash(self, command, **arguments):
        heard, call = self.begin("Bash", command=command, **arguments)
        if heard.decision:
            return heard
        failed = self.sandbox.run([BASH, "-c", command], self.cwd).returncode
        return heard + self.send("PostToolUseFailure" if failed else "PostToolUse", **call)

    def pretend(self, command, failed=False, **fields):
        """Both events of a command that is not really run."""
        heard, call = self.begin("Bash", command=command)
        if heard.decision:
            return heard
        return heard + self.send("PostToolUseFailure" if failed else "PostToolUse", **call, **fields)

    def edit(self, path, old, new):
        return self._change(
            "Edit", path, lambda text: text.replace(old, new, 1), old_string=old, new_string=new
        )

    def write(self, path, content):
        return self._change("Write", path, lambda _: content, content=content)

    def _change(self, tool, path, rewrite, **arguments):
        file = self.cwd / path
        heard, call = self.begin(tool, file_path=str(file), **arguments)
        if heard.decision:
            return heard
        original = file.read_bytes().decode() if file.exists() else None
        self.sandbox.write(file, rewrite(original))
        return heard + self.send("PostToolUse", **call, tool_response={"originalFile": original})


def proposal(name, trigger=None, **fields):
    whole = memory(name, trigger or on("write", "src/**"), **fields)
    return {
        key: whole[key] for key in ("topic", "kind", "title", "body", "not_derivable", "triggers", *fields)
    }


def as_resident_call(payload):
    """What Claude Code makes of a payload for an `mcp_tool` hook."""
    values = {name: payload.get(name, "") for name in PAYLOAD_FIELDS}
    return {name: value if isinstance(value, str) else json.dumps(value) for name, value in values.items()}
