"""The agent answers for its own changes and no others, on real repositories."""

import shlex

import pytest

from tests.support.git_spy import spy_on_git
from tests.support.sandbox import Sandbox, no_print, on

OLD = "import os\nimport sys\nprint('old')\n"


@pytest.fixture(autouse=True)
def repository(box):
    box.remember("logging", check=no_print())
    box.commit({"src/a.py": "one\ntwo\n", "src/old.py": OLD, "scripts/tool.py": OLD + "tool()\n"})
    box.sh("git checkout -qb team; echo \"print('team')\" | tee src/team.py >> src/a.py")
    box.commit()
    box.sh("git checkout -q main")


def hidden(command):
    """The same command, in a form that no parser can see into."""
    return f"python3 -c 'import os, sys; os.system(sys.argv[1])' {shlex.quote(command)}"


@pytest.mark.parametrize("disguise", [str, hidden])
@pytest.mark.parametrize(
    ("command", "places"),
    [
        ("echo 'print(1)' >> src/a.py", ["src/a.py:3"]),
        ("echo 'print(1)' >> src/a.py; false", ["src/a.py:3"]),
        ("echo 'print(1)' > src/new.py && git add -A && git commit -qm x", ["src/new.py:1"]),
        ("sed -i 's/^print/    print/' src/old.py", []),
        ("git mv src/old.py src/new.py", []),
        ("mv src/old.py src/new.py && echo 'print(2)' >> src/new.py", ["src/new.py:4"]),
        ("mv scripts/tool.py src/", []),
        ("mv scripts src/scripts", []),
        ("cp src/old.py src/copy.py", ["src/copy.py:3"]),
        ("git merge -q team", []),
        ("git checkout -q team", []),
        ("git cherry-pick team", []),
        ("git merge -q team && sed -i 's/one/print(1)/' src/a.py", ["src/a.py:1"]),
        ("echo 'print(1)' > src/b.py; git add -A; git commit -qm x; git rebase -q team", ["src/b.py:1"]),
    ],
)
def test_changes_by_any_program(agent, disguise, command, places):
    assert (agent.bash(disguise(command)) + agent.stop()).places == places


@pytest.mark.parametrize(
    "command", ["git checkout team -- src", "git merge --squash team", "git restore -s team src"]
)
def test_files_taken_from_another_commit(agent, command):
    agent.bash(f"{command} && sed -i 's/one/print(1)/' src/a.py")
    assert agent.stop().places == ["src/a.py:1"]


@pytest.mark.parametrize(
    "command",
    [
        "git merge --squash team",
        "git checkout team -- src",
        "git cherry-pick -n team",
        "git show team:src/a.py > src/a.py",
        "git checkout -qb feature && git checkout team -- src",
    ],
)
def test_files_taken_from_another_commit_and_committed_at_once(agent, command):
    agent.bash(f"{command} && sed -i 's/one/print(1)/' src/a.py && git commit -qam x")
    assert agent.stop().places == ["src/a.py:1"]


def test_head_means_where_the_command_started(box, agent):
    box.commit({"src/old.py": "mended\n"})
    agent.bash("git checkout HEAD~1 -- src/old.py && git commit -qm Back")
    assert (box.read("src/old.py"), agent.stop().silent) == (OLD, True)


@pytest.mark.parametrize(
    ("command", "places"),
    [
        ("make serve & echo 'print(1)' >> src/a.py; sleep 0.2", ["src/a.py:3"]),
        ("echo 'print(1)' >> src/a.py && true & echo 'print(1)' > src/b.py; sleep 0.2", ["src/b.py:1"]),
        ("echo 'print(1)' >> src/a.py & wait", ["src/a.py:3"]),
    ],
)
def test_a_job_on_the_line_does_not_hide_what_the_rest_of_it_does(agent, command, places):
    assert (agent.bash(command) + agent.stop()).places == places


def test_a_merge_in_conflict(box, agent):
    box.commit({"src/a.py": "one\ntwo\nmine\n"})
    agent.bash(hidden("git merge team"))
    assert "<<<<<<<" in box.read("src/a.py")
    agent.bash("sed -i '/^[<=>]/d; s/mine/print(1)/' src/a.py && git commit -qam Merge")
    assert agent.stop().places == ["src/a.py:3"]


def test_uncommitted_work_that_was_found_is_not_blamed(box, agent):
    box.sh("echo 'print(1)' | tee src/untracked.py >> src/a.py")
    agent.bash(hidden("sed -i '1i first' src/*.py"))
    assert agent.stop().silent


@pytest.mark.parametrize("disguise", [str, hidden])
def test_the_persons_stash_is_not_blamed_and_the_agents_own_still_is(box, agent, disguise):
    box.sh("echo 'print(1)' | tee src/stashed.py >> src/old.py; git stash -qu")
    agent.bash(disguise("git stash pop"))
    agent.edit("src/a.py", "one", "print(2)")
    agent.bash(disguise("git stash -q"))
    agent.bash(disguise("git stash pop"))
    assert agent.stop().places == ["src/a.py:1"]


def test_the_persons_lines_between_calls_and_after_them(box, agent):
    agent.edit("src/a.py", "one", "print('agent')")
    box.sh("sed -i '1i print(\"person\")' src/a.py")
    agent.bash("sed -i s/two/three/ src/a.py")
    box.sh("echo 'print(\"later\")' >> src/a.py")
    assert agent.stop().places == ["src/a.py:2"]


def test_a_formatter_does_not_launder_a_violation_and_the_person_can_take_it_over(box, agent):
    agent.write("src/b.py", "print('agent')\n")
    agent.write("src/c.py", "print('agent')\n")
    box.write("src/b.py", 'print(\n    "agent"\n)\n')
    box.write("src/c.py", "log('agent')\nprint('mine')\n")
    assert agent.stop().places == ["src/b.py:1"]


def test_a_line_without_letters_is_no_rewording_of_the_agents(box, agent):
    box.remember(
        "debris", check=no_print(if_content=r"debugger|;;", examples={"violates": ";;", "passes": "x"})
    )
    agent.write("src/b.py", "debugger\n")
    box.write("src/b.py", ";;\n")
    assert agent.stop().silent


def test_a_violation_follows_its_file_through_a_rename(agent):
    agent.edit("src/old.py", "import os", "print(0)")
    agent.bash("git mv src/old.py src/new.py")
    assert agent.stop().places == ["src/new.py:1"]


def test_a_rename_in_two_calls(agent):
    agent.write("src/new.py", OLD)
    agent.bash("rm src/old.py")
    assert agent.stop().silent


def test_two_agents_at_once(box, agent):
    other = box.agent("two")
    _, call = agent.begin("Bash", command="make")
    other.edit("src/a.py", "one", "print(2)")
    other.bash("echo 'print(2)' > src/theirs.py")
    box.write("src/made.py", "print(1)\n")
    agent.send("PostToolUse", **call)
    assert agent.stop().places == ["src/made.py:1"]
    assert other.stop().places == ["src/a.py:1", "src/theirs.py:1"]


def test_nobody_is_blamed_when_two_unknown_programs_overlap(box, agent):
    _, call = agent.begin("Bash", command="make")
    box.agent("two").bash(hidden("echo 'print(2)' > src/b.py"))
    agent.send("PostToolUse", **call)
    assert (agent.stop() + box.agent("two").stop()).silent


def test_a_background_command_clouds_blame_until_it_ends(box, agent):
    _, call = agent.begin("Bash", command="make watch", run_in_background=True)
    agent.send("PostToolUse", **call, tool_response={"backgroundTaskId": "b1"})
    agent.bash(hidden("echo 'print(1)' > src/b.py"))
    agent.prompt(f"<task-notification><tool-use-id>{call['tool_use_id']}</tool-use-id></task-notification>")
    agent.bash(hidden("echo 'print(1)' > src/c.py"))
    assert agent.stop().places == ["src/c.py:1"]


def test_a_refused_call_is_not_blamed_for_what_the_person_then_does(box, agent):
    agent.intend("make")
    box.write("src/b.py", "print(1)\n")
    assert (agent.prompt() + agent.stop()).silent


def test_a_worktree(box, agent):
    box.sh("git worktree add -q .claude/worktrees/w")
    helper = box.agent(subagent="helper", cwd=".claude/worktrees/w")
    helper.bash(hidden("echo 'print(1)' >> src/a.py"))
    assert agent.stop().silent
    assert box.agent(subagent="helper").stop().places == ["src/a.py:3"]


def test_a_project_below_the_top_of_its_repository(box):
    box.sh("mkdir app && git mv .dd src app && git commit -qm Move")
    agent = box.agent(cwd="app", CLAUDE_PROJECT_DIR=str(box.root / "app"))
    agent.bash(hidden("echo 'print(1)' >> src/old.py && git commit -qam x; echo 'print(1)' > src/b.py"))
    assert agent.stop().places == ["src/b.py:1", "src/old.py:4"]


@pytest.mark.parametrize("setting", ["no first commit", "no repository", "no git program"])
def test_without_commits_or_git(tmp_path, setting):
    box = Sandbox(tmp_path / "bare", git=setting != "no repository")
    box.remember("logging", check=no_print())
    box.write("src/old.py", OLD)
    agent = box.agent(**({"PATH": str(box.home)} if setting == "no git program" else {}))
    agent.bash(hidden("mv src/old.py src/moved.py; echo 'print(1)' > src/b.py"))
    assert agent.stop().places == ["src/b.py:1"]


def test_ignored_files_count_only_where_a_glob_points_at_them(box, agent):
    box.remember("env", on("edit", ".env", symbols=["PORT"]))
    box.remember("built", on("write", "dist/api/**"))
    box.commit({".gitignore": ".env\ndist/\nnode_modules/\n", ".env": "HOST=a\n"})
    script = "echo PORT=1 >> .env; mkdir -p dist/api src/node_modules; "
    script += "echo 'print(1)' | tee dist/api/a src/node_modules/a"
    assert sorted(agent.bash(hidden(script)).memories) == ["built", "env"]
    assert agent.stop().silent


def test_triggers_see_the_changed_lines_only(box, agent):
    box.remember("kept", on("edit", "src/**", symbols=["two"]))
    box.remember("changed", on("edit", "src/**", symbols=["one"]))
    assert agent.bash(hidden("sed -i s/one/1/ src/a.py")).memories == ["changed"]


def test_the_repository_is_left_alone_and_a_read_only_command_runs_no_git(box, agent):
    calls = spy_on_git(box, agent.env, "$GIT_OPTIONAL_LOCKS")
    box.sh("touch src/a.py .git/index.lock")
    before = {path: path.read_bytes() for path in (box.root / ".git").rglob("*") if path.is_file()}
    agent.bash("cat src/a.py | grep one; ls")
    assert not calls.exists()
    agent.bash(hidden("echo 'print(1)' >> src/a.py"))
    assert agent.stop().places == ["src/a.py:3"]
    assert set(calls.read_text().split()) == {"0"}
    assert before == {path: path.read_bytes() for path in (box.root / ".git").rglob("*") if path.is_file()}
