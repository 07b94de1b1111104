"""Git's file monitor makes a look cheaper, changes nobody's blame, and is never started by us."""

import random
import signal
import time

import pytest

from dd_hooks.state.git import Git
from dd_hooks.tracking.monitored_status import _can_be_believed
from tests.support.git_spy import spy_on_git
from tests.support.gits import OLD_GIT, RECENT_GIT, monitor_running, padding, use_git
from tests.support.sandbox import no_print

VIOLATE = "echo 'print(1)' >> {}"
needs_monitor = pytest.mark.skipif(not RECENT_GIT, reason="no git with a file monitor; see .ci/run")
needs_old_git = pytest.mark.skipif(not OLD_GIT, reason="no git from before the file monitor; see .ci/run")


@pytest.fixture(autouse=True)
def large(box):
    box.remember("logging", check=no_print(paths=["src/**", "tools/run.py"]))
    files = {"src/a.py": "one\n", "src/deep/b.py": "two\n", "src/deep/er/c.py": "", ".gitignore": "cache/\n"}
    box.commit(files | padding())


@pytest.fixture
def monitor(box, agent):
    if not RECENT_GIT:
        pytest.skip("no git with a file monitor; see .ci/run")
    use_git(box, RECENT_GIT)
    with monitor_running(box) as process:
        box.sh("git config core.fsmonitor true")
        time.sleep(0.05)  # what has only just changed is never remembered
        unnamed(box, agent, "true")
        yield process
    box.run(["git", "fsmonitor--daemon", "stop"])  # the test's own git may have started another


def unnamed(box, agent, script):
    """A command that does not say what it changes. Git is asked the moment that it ends."""
    (box.home / "script").write_text(script)
    heard = agent.bash("sh ~/script")
    assert heard.person == ""
    return heard


def statuses_asked(box, agent, script):
    """The paths of each `git status` around a command."""
    asked = spy_on_git(box, agent.env)
    asked.write_text("")
    unnamed(box, agent, script)
    return [line.partition(" -- ")[2] for line in asked.read_text().splitlines() if " status " in line]


def is_running(box):
    return box.run([RECENT_GIT, "fsmonitor--daemon", "status"]).returncode == 0


def assert_blame_is_exact(box, agent, path="src/a.py"):
    box.write(path, "print('theirs')\n")
    unnamed(box, agent, VIOLATE.format(path))
    assert agent.stop().places == [f"{path}:2"]


@pytest.mark.parametrize(
    ("script", "asked"),
    [
        ("true", []),
        ("touch elsewhere", []),
        ("echo 1 > src/a.py", ["src/a.py"]),
        ("rm -r src/deep", ["src/deep"]),
        ("mkdir tools; touch tools/run.py tools/other.py", ["tools/run.py"]),
        ("git commit -q --allow-empty -m Empty", ["src tools/run.py"]),
        ("for n in $(seq 40); do touch src/$n.py; done", ["src tools/run.py"]),
    ],
)
def test_git_is_asked_only_about_what_was_touched(box, agent, monitor, script, asked):
    assert statuses_asked(box, agent, script) == asked


def test_a_build_in_an_ignored_folder_and_a_refreshed_index_ask_nothing(box, agent, monitor):
    unnamed(box, agent, "mkdir src/cache; touch src/cache/a; echo 1 > src/a.py")
    assert statuses_asked(box, agent, "touch src/cache/b; git add src/a.py") == []


@pytest.mark.parametrize("path", ["src/a.py", "src/new.py", "src/made/just/now.py", "tools/run.py"])
def test_a_file_written_in_the_instant_before_a_look_has_the_right_author(box, agent, monitor, path):
    for number in range(5):
        agent = box.agent(f"session{number}")  # nothing is reported to one agent twice
        box.write(path, f"print('theirs {number}')\n")
        _, call = agent.begin("Bash", command="make")
        box.write(path, f"print('theirs {number}')\nprint({number})\n")
        agent.send("PostToolUse", **call)
        assert agent.stop().places == [f"{path}:2"]
        box.sh("git checkout -q src; git clean -qfd")


def test_a_file_written_as_git_ends_its_look_is_not_lost(box, agent, monitor):
    spy_on_git(box, agent.env)
    late = "case \"$*\" in *' status '*) echo \"print('theirs')\" > src/late.py;; esac"
    spy = (box.home / "git").read_text()
    (box.home / "git").write_text(f'#!/bin/sh\n{RECENT_GIT} "$@" || exit\n{late}\n')
    box.write("src/a.py", "")
    agent.intend("make")
    (box.home / "git").write_text(spy)
    unnamed(box, agent, VIOLATE.format("src/late.py"))
    assert agent.stop().places == ["src/late.py:2"]


@pytest.mark.parametrize("then", ["true", "cp -r src/moved src/deep"])
def test_a_file_deep_in_a_renamed_folder_is_still_seen(box, agent, monitor, then):
    box.sh(f"git mv src/deep src/moved; {then}; git add -A; git commit -qm Move; sleep 0.05")
    unnamed(box, agent, "true")
    assert_blame_is_exact(box, agent, "src/moved/er/c.py")


@pytest.mark.parametrize(
    ("hide", "show"),
    [
        ("echo gen/ > .gitignore", ": > .gitignore"),
        ("echo gen/ > .git/info/exclude", ": > .git/info/exclude"),
        ("echo gen/ > ~/.config/git/ignore", ": > ~/.config/git/ignore"),
        ("echo gen/ > .gitignore", "git add -f src/gen/a.py"),
        ("git init -q src/gen", "rm -rf src/gen/.git"),
        (
            "git add src; git commit -qm Add; git update-index --assume-unchanged src/gen/a.py",
            "git update-index --no-assume-unchanged src/gen/a.py",
        ),
    ],
)
def test_a_file_that_comes_into_view_untouched_keeps_its_author(box, agent, monitor, hide, show):
    box.sh(f"mkdir -p src/gen/ .git/info ~/.config/git; touch src/gen/a.py; {hide}")
    box.write("src/gen/a.py", "print('theirs')\n")
    time.sleep(0.05)
    unnamed(box, agent, "true")
    box.sh(show)
    unnamed(box, agent, VIOLATE.format("src/gen/a.py"))
    assert agent.stop().places == ["src/gen/a.py:2"]


def test_a_commit_that_the_person_takes_back_is_still_theirs(box, agent, monitor):
    box.commit({"src/a.py": "print('theirs')\n"})
    unnamed(box, agent, "true")
    box.sh("git reset -q --soft HEAD~")
    unnamed(box, agent, VIOLATE.format("src/a.py"))
    assert agent.stop().places == ["src/a.py:2"]


def test_a_path_that_shows_no_change_is_taken_for_a_wrong_name(box):
    time.sleep(0.05)
    checkout, since = box.store().project.checkout, time.time_ns()
    box.sh("touch src/a.py; rm .gitignore")
    assert _can_be_believed(checkout, ["src/a.py", ".gitignore"], since)
    for path in ("src/deep/b.py", "src/deep/gone.py", "src/renamed/b.py"):
        assert not _can_be_believed(checkout, [path], since)


def test_a_stash_that_the_person_made_is_theirs(box, agent, monitor):
    box.sh(f"{VIOLATE.format('src/a.py')}; git stash -q")
    unnamed(box, agent, "true")
    unnamed(box, agent, "git stash pop -q")
    assert agent.stop().silent


@pytest.mark.parametrize("seed", range(4))
def test_after_any_changes_the_remembered_status_is_gits_own(box, agent, monitor, seed):
    chance = random.Random(seed)
    folders = ["src", "src/deep", "src/deep/er", "src/cache", "src/new/cache/in", "src/new", "tools", "lib"]
    scripts = [
        *["mkdir -p {folder}; echo $$ >> {folder}/{name}"] * 6,
        "rm -f {folder}/{name}",
        "rm -rf {folder}",
        "mv {folder} {other}",
        "mv {folder}/{name} {other}",
        "rm -rf {folder}; ln -s ../lib {folder}",
        "echo {name} > {folder}/.gitignore",
        "git checkout -q -- {folder}",
        "git add -A; git commit -qm Work",
    ]
    project = box.store().project
    for _ in range(30):
        name = chance.choice(["a.py", "run.py", "'*:x'"])
        script = chance.choice(scripts).format(
            folder=chance.choice(folders), other=chance.choice(folders), name=name
        )
        box.run(["sh", "-c", script])
        time.sleep(0.03)
        agent.pretend("make")
        look = project.state.load("monitored-1")
        status = Git(project, box.env, 10).status(look["scope"])
        assert monitor.poll() is None
        assert sorted(look["changed"]) == sorted(status.changed), script
        assert sorted(look["ignored"]) == sorted(status.ignored), script


@needs_monitor
def test_a_project_below_the_top_of_a_linked_worktree(box):
    use_git(box, RECENT_GIT)
    box.sh("mkdir app; git mv .dd src app; git commit -qm Move; git worktree add -q ../w")
    box.root = box.root.parent / "w/app"
    agent = box.agent()
    with monitor_running(box):
        box.sh("git config core.fsmonitor true; sleep 0.05")
        unnamed(box, agent, "true")
        assert statuses_asked(box, agent, "touch ../a.py; echo 1 > src/a.py") == ["src/a.py"]
        assert_blame_is_exact(box, agent)


def test_names_can_be_asked_about_in_any_case(box):
    box.sh("echo 1 > src/a.py; touch 'src/*' src/other")
    status = Git(box.store().project, box.env, 10).status(["SRC/A.py", "src/*"], ignore_case=True)
    assert status.changed == ["src/a.py", "src/*"]


@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_stuck_monitor_is_done_without_and_not_replaced(box, agent, monitor, end):
    monitor.send_signal(end)
    assert_blame_is_exact(box, agent)
    monitor.kill()
    monitor.wait()
    assert not is_running(box)


def test_what_changed_while_no_monitor_ran_is_seen(box, agent, monitor):
    monitor.kill()
    monitor.wait()
    box.write("src/a.py", "print('theirs')\n")
    with monitor_running(box):
        unnamed(box, agent, VIOLATE.format("src/a.py"))
        assert agent.stop().places == ["src/a.py:2"]


@needs_monitor
def test_no_monitor_is_started(box, agent):
    use_git(box, RECENT_GIT)
    box.sh("git config core.fsmonitor true")
    assert_blame_is_exact(box, agent)
    assert "`git status` starts it" in box.cli("doctor", code=1)
    assert box.run(["git", "fsmonitor--daemon", "stop"]).returncode, "there was one to stop"


@pytest.mark.parametrize("setting", ["false", "./watch"])
def test_a_monitor_that_the_setting_does_not_ask_for_is_not_used(box, agent, monitor, setting):
    box.sh(f"git config core.fsmonitor {setting}")
    assert statuses_asked(box, agent, "true") == ["src tools/run.py"] * 2


@pytest.mark.parametrize("setting", ["~/watch", "true", "false"])
@pytest.mark.parametrize(
    "git", [None, pytest.param(RECENT_GIT, marks=needs_monitor), pytest.param(OLD_GIT, marks=needs_old_git)]
)
def test_no_program_is_run_for_the_setting(box, agent, git, setting):
    """To an old git, `true` and `false` are programs too."""
    if git:
        use_git(box, git)
    for name in ("watch", "true", "false"):
        box.write(box.home / name, "#!/bin/sh\ntouch ~/ran\nexit 1\n").chmod(0o755)
    box.env["PATH"] = f"{box.home}:{box.env['PATH']}"
    box.sh(f"git config core.fsmonitor {setting}")
    assert_blame_is_exact(box, agent)
    box.cli("doctor", code=1)
    assert not (box.home / "ran").exists()


@needs_old_git
def test_an_old_git_beside_a_running_monitor(box, agent, monitor):
    use_git(box, OLD_GIT)
    assert_blame_is_exact(box, agent)


def advice(box):
    return [each for each in box.json("doctor", code=1) if "monitor" in each["message"].split("/")[-1]]


@needs_monitor
def test_doctor_recommends_the_monitor_until_it_runs(box):
    use_git(box, RECENT_GIT)
    [verdict] = advice(box)
    assert verdict["level"] == "warning" and "`git config core.fsmonitor true`" in verdict["message"]
    with monitor_running(box):
        box.sh("git config core.fsmonitor true")
        assert [verdict["level"] for verdict in advice(box)] == ["ok"]


@needs_old_git
def test_doctor_does_not_tell_an_old_git_to_run_a_program_named_true(box):
    use_git(box, OLD_GIT)
    [verdict] = advice(box)
    assert "A newer git" in verdict["message"] and "core.fsmonitor" not in verdict["message"]


def test_doctor_says_nothing_of_it_in_a_small_repository(box):
    box.sh("git rm -qr padding*")
    assert advice(box) == []
