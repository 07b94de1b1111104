"""python -m tests.fuzz TARGET [-max_total_time=180]: our parsers under atheris. Not part of CI."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["dd_hooks"]):
    from dd_hooks.checks.defining.keys import compile_pattern
    from dd_hooks.engine import globs
    from dd_hooks.engine.compile.globs import compile_globs
    from dd_hooks.engine.errors import Invalid
    from dd_hooks.hook.entry import answer
    from dd_hooks.hosts import HOSTS, mcp_files, patches  # noqa: F401  (as for the shell's, below)
    from dd_hooks.hosts.copilot import servers  # noqa: F401
    from dd_hooks.hosts.registration import SETUPS, Registration
    from dd_hooks.importers import front_matter, sections
    from dd_hooks.memory.loading import load_fields
    from dd_hooks.sdd import document
    from dd_hooks.shell import reading, texts, walker  # noqa: F401  (loaded here so that it is instrumented)
    from dd_hooks.state.json_files import parse_object

from tests.support.sandbox import Sandbox, memory, no_force, no_print, on

scratch = tempfile.TemporaryDirectory()
box = Sandbox(Path(scratch.name), git=False)
box.configure(guard="traps")
box.remember("a", on("prompt read edit search run", "src/**", keywords=["a"]), check=no_print(when="edit"))
box.remember("b", check=no_force())


def payloads(data):
    for host in HOSTS:
        message = answer(data, host, box.env | {"CLAUDE_PROJECT_DIR": str(box.root)}).get("systemMessage", "")
        assert "failed with" not in message, message


def registration_files(data):
    """Whatever a file of ours or a list of servers holds, `init` and `uninstall` work or say why not."""
    for host, file in REGISTRATION_FILES:
        box.write(file, data)
        with suppress(Invalid):
            registration = Registration(SETUPS[host], box.store().project, "shared")
            if registration.scope_in_file():
                assert registration.is_current in (True, False)
            registration.add(resident=None, engram=False)
            registration.save()
            registration = Registration(SETUPS[host], box.store().project, "shared")
            registration.remove()
            registration.save()
        (box.root / file).unlink(missing_ok=True)


def registered():
    for host in ("copilot", "opencode"):
        box.cli("init", "--shared", "--host", host)
    seeds = [
        box.read(file)[:1800] if host == "opencode" else box.read(file) for host, file in REGISTRATION_FILES
    ]
    box.cli("uninstall", "--shared")
    return seeds


def memories(data):
    load_fields(parse_object(data)).summary()


def glob_patterns(data):
    glob, _, path = data.decode(errors="replace").partition("\n")
    globs.matches_any(compile_globs([glob]), path)


def patterns(data):
    compile_pattern(data.decode(errors="replace"))


def shell(data):
    line = reading.understand(
        data.decode(errors="replace"), str(box.root), str(box.root), powershell=len(data) % 9 == 0
    )
    texts.command_texts(line)
    for command in line.commands:
        texts.invocations(command), texts.path_arguments(command)


def front_matters(data):
    with suppress(Invalid):
        parsed = document.parse(data, "sdd/a/spec.md")
        assert document.parse(parsed.serialise(), "sdd/a/spec.md").content == parsed.content
    fields, body = front_matter.split(data.decode(errors="replace"))
    list(map(front_matter.globs, fields.values())), sections.pieces(body, 20)


REGISTRATION_FILES = [
    ("copilot", ".github/hooks/dd-hooks.json"),
    ("copilot", ".mcp.json"),
    ("opencode", ".opencode/plugins/dd-hooks.js"),
]
CALLS = {
    "Edit": {"file_path": "src/a", "old_string": "", "new_string": "print(1)"},
    "Bash": {"command": "cat src/a > b"},
    "Glob": {"pattern": "src/*", "path": "."},
    "apply_patch": {"command": "*** Update File: src/a\n*** Move to: b\n@@\n-a\n+b"},
    "Grep": {"pattern": "a", "paths": ["src", "b"]},
    "Write": "*** Add File: src/a\n+print(1)",
    "a-b-write_file": {"path": "src/a", "content": "b"},
    "read_bash": {},
    "edit": {"filePath": "src/a", "oldString": "", "newString": "print(1)"},
    "bash": {"command": "cat a > b", "workdir": "src"},
}
OTHER_FIELDS = {
    "prompt": "a @src/a",
    "parent_agent_id": "p",
    "message": "(shellId: 1) has exited with exit code 2.",
    "tool_result": {"text_result_for_llm": "<shellId: 1 completed with exit code 0>"},
    "tool_response": {"output": "a", "exit": 1},
}
SEEDS = {
    payloads: [
        json.dumps(box.agent().payload(event, tool_name=name, tool_input=given, **OTHER_FIELDS))
        for event in ("PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "BeforeTool", "Notification")
        for name, given in CALLS.items()
    ],
    registration_files: registered(),
    memories: [
        json.dumps(memory("m", on("run", "a/{b,c}/**", commands=["a -b"]), check=c))
        for c in (no_print(), no_force())
    ],
    glob_patterns: ["src/**/{a,b}?[c]*.py\nsrc/x/a1[c].py"],
    patterns: [r"(?i)^(?<a>[^\w-]+?|\u00e9){2,3}\k<a>(?<!\b.)$"],
    shell: [
        'cd a && for f in *.py {b,c}; do sed -i "s/$f/`ls`/" ${f:-x} 2>&1; done # c',
        "cat <<E | sudo xargs -I{} sh -c 'git -C a show b:c > {}'\n$(printf '%s\\n' a)\nE",
        "A=$'b' find . -exec perl -pi -e x {} + <<< ~/a; case a in b) mv c d;; esac; [[ -f $(pwd) ]]",
    ],
    front_matters: [
        "+++\nid = 1\ntitle = 'a'\n+++\nText",
        "---\nglobs: [*.a, '{b,c}']\npaths:\n  - a\n---\n# A\n```\nb",
    ],
}


def main(name, *options):
    (target,) = [each for each in SEEDS if each.__name__ == name]
    corpus = Path(scratch.name, "corpus")
    for number, seed in enumerate(SEEDS[target]):
        box.write(corpus / str(number), seed)

    def attempt(data):
        with suppress(Invalid):
            target(data)

    atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *options], attempt)
    atheris.Fuzz()


main(*sys.argv[1:])
