"""Reading needs no write, as in an agent's sandbox."""

import json
import shutil
import subprocess

import pytest

from tests.support.sandbox import DD_HOOKS, no_print

MINE = ("--title", "Mine", "--body", "Body<mine>", "--not-derivable", "Taste.", "--keyword", "aardvark")
READ_ONLY = 'mount --bind "$HOME" "$HOME" && mount -o remount,ro,bind "$HOME" && exec "$@"'


def sandboxed(box, *arguments, **options):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("needs a mount namespace")
    argv = ["unshare", "-rm", "sh", "-c", READ_ONLY, "-", DD_HOOKS, *arguments]
    done = box.run(argv, **options, DD_HOOKS_HOME=str(box.home / "state"))
    assert done.returncode == 0, (arguments, done.stdout + done.stderr)
    return done.stdout


@pytest.mark.parametrize("cwd", [".", "../clone"])
def test_personal_memories_count_and_nothing_fails(box, cwd):
    box.remember("m", check=no_print())
    box.commit({"src/a.py": "", ".dd/artifacts/sdd/cart/spec.md": "# Spec"})
    box.cli("add", *MINE, "--personal")
    box.write(box.home / ".local/share/dd-hooks/projects/my-project/notes/a.md", "Not yet copied")
    box.sh("git clone -q . ../clone")
    for command in ("check --staged", "health --strict", "diff HEAD", "sdd list"):
        sandboxed(box, *command.split(), cwd=cwd)
    assert "Mine" in sandboxed(box, "list", cwd=cwd)
    event = box.agent(cwd=cwd).payload("UserPromptSubmit", prompt="An aardvark")
    assert "Body<mine>" in sandboxed(box, "hook", cwd=cwd, stdin=json.dumps(event))
