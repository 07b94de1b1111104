"""`demo`."""

import os
import shutil
import tempfile
import textwrap
from pathlib import Path

import click

from dd_hooks.cli.common import echo
from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts.command import hook_command
from dd_hooks.install.scripted_host import Heard, HookFailed, ScriptedHost
from dd_hooks.state.bundled import bundled
from dd_hooks.state.json_files import serialise
from dd_hooks.state.project import MEMORIES

_TEST = """import test from "node:test";
import { openStore } from "../src/db/store.js";

test("a charge is retried", async (t) => {
  const store = openStore();
});
"""
_OBLIGATION = {
    "schema_version": 8,
    "id": "test-first",
    "topic": "testing/before-push",
    "kind": "procedure",
    "status": "active",
    "title": "Run the tests before pushing",
    "body": "Every push deploys a preview that the support team uses. CI reports only afterwards.",
    "not_derivable": "Previews are deployed from outside this repository.",
    "check": {
        "if_changed": ["src/**", "tests/**"],
        "unless_ran": ["npm test"],
        "before": ["git push"],
        "say": "Run npm test first.",
    },
}


@click.command()
def demo() -> None:
    """Play a short agent turn on a sample project, and show what the model is told."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(bundled("fixtures/shop"), Path(scratch, "shop")))
        env = {**os.environ, "DD_HOOKS_HOME": str(Path(scratch, "state"))}
        (root / MEMORIES / "test-first.json").write_bytes(serialise(_OBLIGATION))
        try:
            _play(ScriptedHost(hook_command("claude"), root, env), root)
        except HookFailed as error:
            raise Invalid(f"the hook {error}. Reinstall dd-hooks.") from None
    echo("That was the real hook, on a scratch copy. To use it in your project, run `dd-hooks init` there.")


def _play(host: ScriptedHost, root: Path) -> None:
    def shell(command: str) -> None:
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        heard = host.send("PreToolUse", **call)
        if not heard.paused:
            host.send("PostToolUse", **call)
        _show(f"The agent runs: {command}", heard)

    def write(path: str, content: str, caption: str) -> None:
        call = {"tool_name": "Write", "tool_input": {"file_path": str(root / path), "content": content}}
        before = host.send("PreToolUse", **call)
        (root / path).write_text(content)
        host.send("PostToolUse", **call)
        _show(caption, before)

    prompt = "Retry failed charges, and add a test."
    host.send("SessionStart", source="startup")
    _show(f"You ask: {prompt}", host.send("UserPromptSubmit", prompt=prompt))
    shell("cd src && sed -n 1,40p payments/charge.js")
    shell("cat src/payments/gateway.js")
    write("tests/charge.test.js", _TEST, "The agent writes tests/charge.test.js, and leaves a store open")
    _show("The agent tries to end its turn", host.send("Stop"))
    mended = _TEST.replace("openStore();\n", "openStore();\n  t.after(() => store.close());\n")
    write("tests/charge.test.js", mended, "The agent closes the store")
    shell('git commit -am "Retry charges; no need to git push --force"')
    shell("git push --force")
    shell("npm test | tail -5 && git push --force-with-lease")
    _show("The turn ends", host.send("Stop", stop_hook_active=True))


def _show(caption: str, heard: Heard) -> None:
    echo(f"> {caption}", bold=True)
    if heard.paused:
        echo("    (paused)", colour="yellow")
    for line in (heard.by_model or "(nothing is said)").splitlines():
        margin = "    " + ("  " if line.startswith(" ") else "")
        wrapped = textwrap.fill(line.strip(), 100, initial_indent=margin, subsequent_indent=margin)
        echo(wrapped, colour="cyan" if line.startswith("[") else None)
    if heard.by_person:
        echo(f"    You see: {heard.by_person}", colour="yellow")
    echo()
