"""One command, in its many spellings."""

import pytest

from dd_hooks.checks.form import in_sample
from dd_hooks.engine.compile.commands import compile_phrases
from dd_hooks.engine.phrases import has_phrase
from dd_hooks.memory.loading import load_fields
from dd_hooks.shell.reading import understand
from dd_hooks.shell.runs import really_runs
from dd_hooks.shell.texts import invocations
from tests.support.sandbox import memory, no_force

HANDED_ON = """nix-shell --run 'make deploy'|cmd /c "make deploy"|su app -c 'make deploy'
    |flock f -c 'make deploy'|tmux send-keys -t a 'make deploy' Enter
    |tmux new -d -s a make deploy|screen -dmS a make deploy
    |nix develop .#a -c make deploy|concurrently 'ls' 'make deploy'|npx -c 'make deploy'|rtk make deploy
    |env -S 'make deploy'|cat <<E\n`make deploy`\nE"""
ONLY_SAID = """rtk git commit -m 'make deploy'|dd-hooks explain --run make\\ deploy
    |jira new --title make deploy
    |cat <<'E'\n`make deploy`\nE|cat <<E\n\\`make deploy\\`\nE|git apply <<E\n+make deploy\nE"""


@pytest.mark.parametrize(
    ("phrase", "matching", "others"),
    [
        ("make deploy", HANDED_ON, ONLY_SAID),
        ("git push --force", "git push -f|git -C a push -uf origin", "git push -u|git commit -f"),
        ("rm -rf", "rm --recursive --force a|rm -R -f a", "rm --force a"),
        ("release --env prod", "release --env=prod", "release --env=dev"),
        (
            "kubectl delete --namespace prod",
            "kubectl -n prod delete|kubectl delete pod a -n prod|kubectl --namespace=prod delete a",
            "kubectl -n dev delete pod a|kubectl -n prod get pods|kubectl -n dev delete pod prod",
        ),
        ("helm -n prod uninstall", "helm uninstall a --namespace prod", "helm uninstall a -n dev"),
        ("prisma migrate", "npx prisma@5.1 migrate", "npx prisma-x migrate"),
        ("clang-format", "clang-format-15 a", "clang-format-diff a"),
        ("python3 a.py", "python3.12 a.py", "python2 a.py"),
        ("cargo build", "cargo +nightly build", "cargo +nightly test"),
        ("npm install @a/b", "npm i c @a/b@^2 -D|npm add @a/b", "npm rm @a/b|npm i @a/bc"),
        ("pip install zod", "uv pip install a 'zod>=2'|python -m pip install zod[x]", "pip uninstall zod"),
        ("pnpm add", "pnpm i zod", "pnpm install"),
        ("pnpm run lock", "pnpm lock", "pnpm unlock"),
        ("npm test", "npm run test|npm t", "npm run test:e2e"),
    ],
)
def test_phrases(phrase, matching, others):
    def fires(text):
        commands = understand(text, "/", "").commands
        return any(
            has_phrase(each, *compile_phrases([phrase])) for one in commands for each in invocations(one)
        )

    matching, others = ([text.strip() for text in texts.split("|")] for texts in (matching, others))
    assert list(filter(fires, matching + others)) == matching


@pytest.mark.parametrize(
    ("pattern", "command", "expected"),
    [
        (r"git stash drop", "git -C api --no-pager stash drop", True),
        (r"docker compose down", "sudo docker --context a compose -f b.yml down", True),
        (r"terraform apply", "terraform -chdir=a apply", True),
        (r"terraform apply", "terraform plan apply", False),
        (r"npm publish", "jira new --description 'npm publish'", False),
    ],
)
def test_a_command_check_sees_past_options(pattern, command, expected):
    check = no_force(if_command=pattern, examples={"violates": pattern, "passes": "ls"})
    assert bool(in_sample(load_fields(memory("m", check=check)).rule["check"], command)) == expected


@pytest.mark.parametrize(
    ("phrase", "command", "runs"),
    [
        ("pytest", "pytest -k version", True),
        ("git push", "git push -u origin help", True),
        ("golangci-lint", "bin/golangci-lint version", False),
        ("ruff", "ruff -q version", False),
        ("pytest", "pytest -q -h", False),
        ("pytest", "pytest --co -q", False),
        ("cargo test", "cargo test --no-run", False),
    ],
)
def test_what_only_asks_about_a_step(phrase, command, runs):
    compiled = compile_phrases([phrase])[0]
    assert really_runs(understand(command, "/", "/").commands[0], compiled) == runs
