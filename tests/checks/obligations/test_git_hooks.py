"""A git hook that plainly runs the settling command does the agent's work for it."""

import pytest

from tests.checks.obligations.pushing import is_paused, printing

LEFTHOOK = '#!/bin/sh\ncall_lefthook run "pre-push" "$@"\n'
PRE_COMMIT = "#!/usr/bin/env bash\nARGS=(hook-impl --hook-type=pre-push)\n"
LOCAL_HOOK = "repos:\n- repo: local\n  hooks:\n  - {id: check, entry: make lint, stages: [%s]}\n"


def install(box, script, path=".git/hooks/pre-push"):
    box.write(path, script).chmod(0o755)


@pytest.mark.parametrize(
    ("script", "counts"),
    [
        ("make lint", True),
        ("exec make lint", True),
        ("make lint && make docs", True),
        ("set -euo pipefail\nmake lint | tee log\necho done", True),
        ("make lint || exit 1\necho done", True),
        ("make lint || { echo no; exit 1; }\necho done", True),
        ("if ! make lint; then\n  echo no\n  exit 1\nfi\necho done", True),
        ("make lint\nif [ $? -ne 0 ]; then exit 1; fi\necho done", True),
        ("make lint\nexit $?", True),
        ("make lint\necho done", False),
        ("make lint\nexit 0", False),
        ("make lint || true", False),
        ("make lint || exit 0", False),
        ("make lint | tee log", False),
        ("make lint &", False),
        ("# make lint", False),
        ("echo make lint", False),
        ("exit 0\nmake lint", False),
        ("set -e\nset +e\nmake lint\necho done", False),
        ('if [ -n "$CI" ]; then make lint; fi', False),
        ('[ -n "$CI" ] && make lint', False),
        ("lint() { make lint; }", False),
    ],
)
def test_only_a_command_whose_failure_stops_git_counts(box, agent, script, counts):
    install(box, f"#!/bin/sh\n{script}\n")
    agent.write("a.go", "two\n")
    assert is_paused(agent) != counts


@pytest.mark.parametrize(
    ("shim", "path", "settings", "counts"),
    [
        (LEFTHOOK, "lefthook.yml", "pre-push:\n  commands:\n    a:\n      run: make lint\n", True),
        (LEFTHOOK, "lefthook.yml", "pre-push:\n  jobs:\n  - group:\n      jobs: [run: make lint]\n", True),
        (LEFTHOOK, "lefthook.yml", "pre-push:\n  jobs:\n  - {run: make lint, skip: true}\n", False),
        (LEFTHOOK, "lefthook.yml", "pre-commit:\n  jobs: [run: make lint]\n", False),
        (LEFTHOOK, "lefthook.yml", "pre-push: [\n", False),
        ("", "lefthook.yml", "pre-push:\n  jobs: [run: make lint]\n", False),
        (PRE_COMMIT, ".pre-commit-config.yaml", LOCAL_HOOK % "pre-push", True),
        (PRE_COMMIT, ".pre-commit-config.yaml", LOCAL_HOOK % "manual", False),
        ("npx lint-staged", "package.json", '{"lint-staged": {"*.{go,c}": ["make lint"]}}', True),
        ("npx lint-staged", "package.json", '{"scripts": {"lint": "make lint"}}', False),
    ],
)
def test_an_installed_manager_is_followed_into_its_settings(box, agent, shim, path, settings, counts):
    install(box, shim)
    box.write(path, settings)
    agent.write("a.go", "two\n")
    assert is_paused(agent) != counts


def test_husky_stops_at_the_first_failure(box, agent):
    box.write(".husky/pre-push", "make lint\r\necho done\r\n")
    box.write(".husky/_/h", "")
    install(box, '#!/usr/bin/env sh\n. "$(dirname "$0")/h"', ".husky/_/pre-push")
    agent.write("a.go", "two\n")
    assert is_paused(box.agent("one"), "git push origin")
    box.sh("git config core.hooksPath .husky/_")
    agent.write("a.go", "three\n")
    assert not is_paused(agent)


@pytest.mark.parametrize(
    "line",
    [
        "git push --no-verify",
        "HUSKY=0 git push",
        "export SKIP=lint; git push",
        "git -c core.hooksPath=/dev/null push",
        "chmod -x .git/hooks/pre-push && git push",
    ],
)
def test_a_call_that_skips_the_hook_is_paused(box, agent, line):
    install(box, "make lint")
    agent.write("a.go", "two\n")
    assert is_paused(agent, line)


def test_a_hook_that_the_agent_has_changed_does_not_count(box, agent):
    install(box, "make lint")
    agent.write("a.go", "two\n")
    agent.write(".git/hooks/pre-push", "make lint IGNORE=all")
    assert is_paused(agent)


@pytest.mark.parametrize(
    ("line", "fields", "settles"),
    [
        ("git commit -am x", {}, True),
        ("git commit -nam x", {}, False),
        ("git commit -am x", {"failed": True, "error": "Exit code 1\n"}, False),
        ("git commit -am x && git fetch", {"failed": True, "error": "Exit code 1\n[main 12ab34c] x\n"}, True),
    ],
)
def test_the_hook_of_a_commit_settles_the_debt_of_a_later_push(box, agent, line, fields, settles):
    install(box, "make lint", ".git/hooks/pre-commit")
    agent.write("a.go", "two\n")
    agent.pretend(line, **fields)
    assert is_paused(agent) != settles


def test_the_hook_of_a_commit_on_the_same_line_counts(box, agent):
    install(box, "make lint", ".git/hooks/pre-commit")
    assert not is_paused(agent, "echo two > a.go && git commit -am x && git push")
    assert is_paused(agent, "git commit -am x && echo two > a.go && git push")


@pytest.mark.parametrize(
    ("is_linted", "line", "is_owed"),
    [
        (True, "git add -A && git commit -qm x", False),
        (False, "git commit -qam x", True),
        (True, "sh fmt.sh && git commit -qam x", True),
        (True, "sed -i s/two/2/ a.go && git commit -qam x", True),
    ],
)
def test_what_a_hook_reformats_opens_and_settles_nothing(box, agent, is_linted, line, is_owed):
    install(box, "#!/bin/sh\nsed -i s/o/O/ a.go b.go && git add -u\n", ".git/hooks/pre-commit")
    agent.write("a.go", "two\n")
    if is_linted:
        printing(agent, "make lint", "")
    agent.bash(line)
    assert box.read("b.go").startswith("One")
    assert is_paused(agent) == is_owed


@pytest.mark.parametrize("stage", ["pre-commit", "pre-push"])
def test_a_hook_runs_at_the_top_wherever_git_is_started(box, agent, stage):
    box.commit({"api/go.mod": "", "web/go.mod": ""})
    install(box, "make lint", f".git/hooks/{stage}")
    agent.write("api/a.go", "two\n")
    agent.pretend("cd web && git commit -am x")
    assert not is_paused(agent, "cd web && git push")
