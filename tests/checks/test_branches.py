"""The branch on which a call takes effect."""

import pytest

from tests.support.sandbox import lint_first, no_print

ON_MAIN = {
    "on": ["run"],
    "if_command": r"^git (commit|push)\b",
    "branches": ["main", "release/*"],
    "enforce": "deny",
    "say": "Use a branch.",
    "examples": {"violates": "git commit", "passes": "git status"},
}


@pytest.mark.parametrize(
    ("setup", "command", "is_stopped"),
    [
        ("", "git commit -m x", True),
        ("", "git checkout -b fix && git commit -m x", False),
        ("", "git commit -m x && git checkout -b fix", True),
        ("", "git checkout a.go && git commit -m x", True),
        ("rm a.go", "git checkout a.go && git commit -m x", True),
        ("", "git checkout '*.go' && git commit -m x", True),
        ("", "git fetch && git checkout v2.x && git commit -m x", False),
        ("", "git checkout -- a.go; git commit -m x", True),
        ("", "git switch $BRANCH && git commit -m x", False),
        ("", "git push origin fix", False),
        ("", "git push --tags", False),
        ("", "mkdir trial && cd trial && git init && git commit -m x", False),
        ("", "git init && git commit -m x", True),
        ("", "git push origin HEAD:refs/heads/$(git branch --show-current)", True),
        ("", "git stash branch fix && git commit -m x", False),
        ("", "git branch -m main fix && git commit -m x", False),
        ("", "git branch -m old fix && git commit -m x", True),
        ("", "git rebase --onto main base old && git commit -m x", False),
        ("", "git rebase --onto base old && git commit -m x", True),
        ("", "git worktree add -b fix trees/fix && cd trees/fix && git commit -m x", False),
        ("", "git worktree add trees/fix && git commit -m x", True),
        ("mkdir docs && git branch docs", "git checkout docs && git commit -m x", False),
        ("", 'git push origin "$(git branch --show-current)"', True),
        ("", "B=$(git rev-parse --abbrev-ref HEAD); git switch -c fix; git push origin HEAD:$B", True),
        ("", "B=$(git branch --show-current); B=$(cat name); git push origin $B", False),
        ("", "git switch -c fix && git push -u origin $(git branch --show-current)", False),
        ("git switch -qc release/1", "git commit -m x", True),
        ("git switch -qc fix", "git commit -m x && git push", False),
        ("git switch -qc fix", "git switch main && git commit -m x", True),
        ("git switch -qc fix", "git switch - && git commit -m x", True),
        ("git switch -qc fix", "git push origin +HEAD:refs/heads/main", True),
        ("git switch -qc fix", "git push --all", True),
        ("git switch -q --detach", "git commit -m x", False),
        ("git worktree add -qb fix trees/fix", "cd trees/fix && git commit -m x", False),
        ("git worktree add -qb fix trees/fix", "git -C trees/fix commit -m x", False),
        (
            "git commit -q --allow-empty -m 2 && GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git rebase -qi HEAD~",
            "git commit",
            True,
        ),
    ],
)
def test_a_command(box, agent, setup, command, is_stopped):
    box.remember("c", check=ON_MAIN)
    box.commit({"a.go": "one\n", ".gitignore": "trees/\n"})
    box.sh(setup)
    assert agent.intend(command).decision == "deny" * is_stopped
    assert box.json("explain", "--run", command)["decision"] == "deny" * is_stopped


def test_a_push_is_stopped_exactly_when_git_would_update_main(box, agent):
    box.remember("c", check=ON_MAIN)
    box.commit()
    box.sh("git init -q --bare ../far && git remote add origin ../far && git push -qu origin main")
    box.sh("git commit -q --allow-empty -m 2 && git switch -qc fix --track origin/main")
    box.sh("cp .git/config ../config")
    settings = ["push.default upstream", "push.default current", "push.default matching"]
    settings += [
        f"remote.origin.push '{each}'" for each in ("HEAD:refs/heads/main", "fix:main", "refs/heads/main:x")
    ]
    settings += ["remote.origin.push 'refs/heads/*:refs/heads/mine/*'", "remote.other.push HEAD:main"]
    outcomes = set()
    for setting in settings:
        box.sh(f"cp ../config .git/config && git config {setting}")
        for line in ("git push", "git push origin fix", "git push origin HEAD", "git push origin main"):
            said = box.run([*line.split(), "--dry-run", "--porcelain"])
            if said.returncode == 0:
                updates_main = ":refs/heads/main\t" in said.stdout
                assert (agent.intend(line).decision == "deny") == updates_main, (setting, line)
                outcomes.add(updates_main)
    assert outcomes == {True, False}


@pytest.mark.parametrize(("branch", "places"), [("fix", ["src/a.py:1"]), ("spike/x", [])])
def test_a_pattern_in_the_hook_and_in_the_gate(box, agent, branch, places):
    box.remember("c", check=no_print(not_branches=["spike/**"]))
    box.commit()
    box.sh(f"git switch -qc {branch}")
    assert (agent.write("src/a.py", "print(1)\n") + agent.stop()).places == places
    assert len(box.json("check", code=len(places))["violations"]) == len(places)


def test_a_debt_stops_only_a_push_to_its_branches(box, agent):
    box.remember("c", check=lint_first(branches=["main"]))
    box.commit({"a.go": "one\n"})
    agent.edit("a.go", "one", "two")
    assert agent.intend("git push origin HEAD:fix").silent
    assert agent.intend("git push").decision == "deny"


@pytest.mark.parametrize(
    ("command", "is_stopped"),
    [
        ("echo a > notes && git switch main && echo b > go.sum", True),
        ("echo b > go.sum && git switch main && echo a > notes", False),
        ("git switch main && git status && git switch fix && echo b > go.sum", False),
    ],
)
def test_each_command_answers_for_its_own_files(box, agent, command, is_stopped):
    box.remember("c", triggers=[], check={"never": [{"edit": "go.sum"}], "branches": ["main"], "say": "No."})
    box.commit({"go.sum": "one\n"})
    box.sh("git switch -qc fix")
    assert bool(agent.intend(command).text) == is_stopped


@pytest.mark.parametrize(("message", "is_stopped"), [("totals", True), ("fix: totals", False)])
def test_a_message_that_is_written_before_the_switch(box, agent, message, is_stopped):
    examples = {"violates": "stuff", "passes": "fix: stuff"}
    typed = {"on": ["commit"], "unless_content": "^fix: ", "say": "Start with a type.", "examples": examples}
    box.remember("c", check=typed | {"branches": ["main"]})
    box.commit({"note": "stale\n"})
    box.sh("git switch -qc fix")
    heard = agent.intend(f"echo {message} > note && git switch main && git commit -F note")
    assert heard.decision == "deny" * is_stopped


def test_a_command_in_another_worktree_does_not_break_a_chain(box, agent):
    box.remember("c", check=lint_first(enforce="deny"))
    box.commit({"a.go": "one\n", ".gitignore": "trees/\n"})
    box.sh("git worktree add -qb fix trees/fix")
    line = "echo x >> a.go && make lint {} git -C trees/fix diff > n && git push"
    assert agent.intend(line.format("&&")).decision == ""
    assert agent.intend(line.format(";")).decision == "deny"


@pytest.mark.parametrize(
    ("command", "decision"),
    [("git switch -c fix && grep -r KEY .", ""), ("grep -r KEY . && git switch -c fix", "ask")],
)
def test_a_search_is_judged_on_its_own_branch(box, agent, command, decision):
    box.remember(
        "c", triggers=[], check={"if_touched": [".env"], "on": ["read"], "branches": ["main"], "say": "No."}
    )
    box.commit({".env": "KEY=1\n"})
    assert agent.intend(command).decision == decision
