"""`demo`."""

import os
import shutil
import tempfile
import textwrap
from pathlib import Path

import click

from dd_hooks.audit.auditing import audit
from dd_hooks.audit.wording import audit_lines
from dd_hooks.cli.common import echo
from dd_hooks.engine.errors import Invalid
from dd_hooks.history.reading import read_history
from dd_hooks.history.sources import Sources
from dd_hooks.hosts.command import hook_command
from dd_hooks.install.sample_transcript import SampleTranscript
from dd_hooks.install.scripted_host import Heard, HookFailed, ScriptedHost
from dd_hooks.learn.workbench import Workbench
from dd_hooks.memory.learned import Learned, learned_of, learned_rows
from dd_hooks.memory.lifecycle import changing
from dd_hooks.memory.showing import check_text
from dd_hooks.memory.store import Store
from dd_hooks.state.bundled import bundled
from dd_hooks.state.folder import state_folder
from dd_hooks.state.project import new_project

_TEST = """import test from "node:test";
import { openStore } from "../src/db/store.js";

test("a charge is retried", async (t) => {
  const store = openStore();
});
"""
_INSTRUCTIONS = "# The shop\n\nRun `npm test` before you push.\n"
_DRAFT = {
    "topic": "testing/before-push",
    "kind": "procedure",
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
# So many days ago, what the agent ran after its edit, and what the person then said.
_PAST = [
    (20, "git push", "The preview is broken. Did you run the tests?"),
    (16, "npm test && git push", "Thanks."),
    (9, "git push", "The preview is broken again."),
    (3, "git push", "Now for the refunds."),
]


@click.command()
def demo() -> None:
    """On a sample project, follow one rule from history to a pause to the audit. It uses no model."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(bundled("fixtures/shop"), Path(scratch, "shop"))).resolve()
        env = {**os.environ, "DD_HOOKS_HOME": f"{scratch}/state", "DD_HOOKS_DATA": f"{scratch}/data"}
        store, transcripts = Store(new_project(str(root), state_folder(env))), Path(scratch, "transcripts")
        _heading("1. From history to a rule, on a made-up team")
        _make_up_history(root, transcripts)
        _learn(store, transcripts, env)
        _heading("2. The next conversation, with the real hook")
        try:
            _play(ScriptedHost(hook_command("claude"), root, env), root, SampleTranscript(transcripts, root))
        except HookFailed as error:
            raise Invalid(f"the hook {error}. Reinstall dd-hooks.") from None
        _heading("3. What `dd-hooks audit` then says")
        _audit(store, transcripts, env)
    echo("\nThat was a scratch copy. In your project, run `dd-hooks init`, and then `dd-hooks learn`.")


def _heading(text: str) -> None:
    echo(f"{text}\n", bold=True)


def _make_up_history(root: Path, transcripts: Path) -> None:
    (root / "CLAUDE.md").write_text(_INSTRUCTIONS)
    for days_ago, command, answer in _PAST:
        transcript = SampleTranscript(transcripts, root, days_ago)
        transcript.prompt("Add the next feature.")
        transcript.call("Write", {"file_path": str(root / "src/feature.js"), "content": f"// {days_ago}\n"})
        transcript.call("Bash", {"command": command})
        transcript.prompt(answer)


def _learn(store: Store, transcripts: Path, env: dict[str, str]) -> None:
    with read_history(store.project, Sources((transcripts,)), env) as history:
        complaints = history.search("broken", "person")
        bench = Workbench(store, history, env, "demo")
        proposed = bench.propose(bench.drafted(_DRAFT), [each.ref for each in complaints], ("CLAUDE.md", 3))
    for complaint in complaints:
        echo(f'On {complaint.at[:10]}, somebody said: "{complaint.text}"')
    memory = proposed.outcome.memory.memory
    echo(
        "In `dd-hooks learn`, your agent would draft the rule. Here it is ready made, and dd-hooks tries it:"
    )
    lines = [check_text(memory.check), *(text for _, text in learned_rows(learned_of(memory) or Learned()))]
    echo("\n".join(map(_wrapped, lines)), colour="cyan")
    with changing(store) as lifecycle:
        lifecycle.accept(proposed.outcome.memory)
    echo("You accept it.\n")


def _audit(store: Store, transcripts: Path, env: dict[str, str]) -> None:
    with read_history(store.project, Sources((transcripts,)), env) as history:
        result = audit(store, history)
    result.checks = [each for each in result.checks if each.rule.loaded.memory.topic == _DRAFT["topic"]]
    echo("\n".join(audit_lines(result, None)[:-3]))  # without the advice to open a hit


def _play(host: ScriptedHost, root: Path, transcript: SampleTranscript) -> None:
    def shell(command: str) -> None:
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        heard = host.send("PreToolUse", **call)
        transcript.call("Bash", {"command": command}, heard.by_model if heard.paused else "")
        if not heard.paused:
            host.send("PostToolUse", **call)
        _show(f"The agent runs: {command}", heard)

    def write(path: str, content: str, caption: str) -> None:
        arguments = {"file_path": str(root / path), "content": content}
        call = {"tool_name": "Write", "tool_input": arguments}
        transcript.call("Write", arguments)
        before = host.send("PreToolUse", **call)
        (root / path).write_text(content)
        host.send("PostToolUse", **call)
        _show(caption, before)

    prompt = "Retry failed charges, and add a test."
    transcript.prompt(prompt)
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


def _wrapped(line: str) -> str:
    margin = "    " + ("  " if line.startswith(" ") else "")
    return textwrap.fill(line.strip(), 100, initial_indent=margin, subsequent_indent=margin)


def _show(caption: str, heard: Heard) -> None:
    echo(f"> {caption}", bold=True)
    if heard.paused:
        echo("    (paused)", colour="yellow")
    for line in (heard.by_model or "(nothing is said)").splitlines():
        echo(_wrapped(line), colour="cyan" if line.startswith("[") else None)
    if heard.by_person:
        echo(f"    You see: {heard.by_person}", colour="yellow")
    echo()
