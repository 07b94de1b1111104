"""Commit messages, pull requests and replies."""

import json

import pytest

from dd_hooks.engine.claims import claims
from dd_hooks.engine.compile.plurals import word_forms
from tests.support.sandbox import cached_hook_command, no_force

TYPED = {
    "on": ["commit"],
    "unless_content": "^fix: ",
    "say": "Start with a type.",
    "examples": {"violates": "stuff", "passes": "fix: stuff"},
}
NO_EXCUSE = {
    "on": ["reply"],
    "if_content": "flaky",
    "say": "Find the cause.",
    "examples": {"violates": "It is flaky.", "passes": "Done."},
}


@pytest.mark.parametrize(
    "command",
    [
        "git commit -m '{}'",
        "git -C . commit -qam'{}'",
        "git commit --message='{}' -m 'More.'",
        "git commit -F - <<'END'\n{}\nEND",
        "git commit -m \"$(cat <<'END'\n{}\n\nMore.\nEND\n)\"",
        "echo '{}' > note.txt && git commit -F note.txt",
    ],
)
def test_however_a_message_is_given(box, agent, command):
    box.remember("c", check=TYPED)
    box.commit()
    assert agent.intend(command.format("fix: totals")).silent
    assert agent.intend(command.format("totals")).decision == "deny"


@pytest.mark.parametrize(
    "command",
    [
        "git commit",
        'git commit -m "$MESSAGE"',
        'git commit -m "$(make-message)"',
        "git commit --amend --no-edit",
        "git commit -F missing.txt",
        "git commit --dry-run -m stuff",
        "git commit --fixup HEAD",
        "echo git commit -m stuff",
    ],
)
def test_a_message_that_the_line_does_not_show_is_not_judged(box, agent, command):
    box.remember("c", check=TYPED)
    box.commit()
    assert agent.intend(command).silent


def test_a_pull_request_is_its_title_and_its_body(box, agent):
    examples = {"violates": "Fix", "passes": "Fix\n\nWhy: a"}
    box.remember(
        "c", check=TYPED | {"on": ["pull_request"], "unless_content": r"^Fix\n\nWhy:", "examples": examples}
    )
    box.commit({"good.md": "Why: a\n", "bad.md": "No.\n"})
    assert agent.intend("gh pr create -t Fix --body-file good.md").silent
    assert agent.intend("gh pr create --fill").silent
    assert agent.intend("gh pr create -t Fix --body-file bad.md").decision == "deny"


def test_the_gate_judges_each_commit_but_merges(box):
    box.remember("c", check=TYPED)
    box.commit()
    commit = "git commit -q --allow-empty -m"
    box.sh(f"git switch -qc side && {commit} 'fix: a' && git switch -qc work main && {commit} stuff")
    bad = box.sh("git rev-parse HEAD")
    box.sh("git merge -q --no-edit side")
    (violation,) = box.json("check", "--base", "main", code=1)["violations"]
    assert bad.startswith(violation["path"].removeprefix("commit "))


def test_a_reply_continues_the_main_agents_turn_once(box, agent):
    box.remember("c", check=NO_EXCUSE)
    assert box.agent(subagent="helper").stop("It is flaky.").silent
    assert len(agent.stop("It is flaky.").places) == 1
    assert agent.stop("It is still flaky.").places == []


def test_a_command_check_that_looks_for_a_message_is_pointed_to_the_right_form(box):
    examples = {"violates": "git commit -m stuff", "passes": "git commit -m 'fix: stuff'"}
    check = no_force(if_command="git commit", unless_command="fix: ", examples=examples)
    box.remember("c", check=check)
    assert '"commit"' in box.cli("health")


@pytest.mark.parametrize(
    ("reply", "is_claimed"),
    [
        ("All tests pass.", True),
        ("All 42 tests are passing.", True),
        ("The test suite still passed.", True),
        ("42/42 tests pass, and none fail.", True),
        ("I mended 3 failing tests, and the tests now pass.", True),
        ("The tests are not passing.", False),
        ("Next I will get the tests passing.", False),
        ("The tests passed before my change.", False),
        ("3 of the 7 tests pass.", False),
        ("38 tests pass, and four still fail.", False),
        ("Most tests pass.", False),
        ("All tests pass except the slow one.", False),
        ("Done. The test passes, and I did not touch the docs.", False),
        ("I did not touch the docs, and the tests pass.", True),
        ("- **Tests pass**\n- Lint is clean", True),
        ("I have not checked that the tests pass.", False),
        ("I don't know whether the tests pass.", False),
        ("If the tests pass, merge it.", False),
        ("Merge it once the tests pass.", False),
        ("Do the tests pass?", False),
        ("Run them to make sure that the tests pass.", False),
        ('You asked me to say "tests pass".', False),
    ],
)
def test_what_counts_as_a_claim(reply, is_claimed):
    assert claims(reply, [word_forms("tests"), ("pass",)]) == is_claimed


@pytest.mark.parametrize(
    "message",
    ['-m stuff -m "$WHY"', '-m "$SUBJECT" -m stuff', '-m "stuff $(cat why.txt)"', "-m stuff -F gone.txt"],
)
def test_what_a_message_must_have_may_be_in_the_part_that_is_unknown(box, agent, message):
    examples = {"violates": "stuff", "passes": "stuff\n\nWhy: a"}
    box.remember("c", check=TYPED | {"unless_content": "Why:", "examples": examples})
    box.commit()
    assert agent.intend(f"git commit {message}").silent
    assert agent.intend("git commit -m stuff -m more").decision == "deny"


@pytest.mark.parametrize(
    ("pattern", "violates", "message", "decision"),
    [
        ("Bot:.*", "Bot: a", '-m "Release $V" -m "Bot: $NAME"', "deny"),
        ("Bot:", "Bot: a", '-m "$(cat <<END\nRelease $V\n\nBot: a\nEND\n)"', "deny"),
        ("Bot:", "Bot: a", "--amend --no-edit --trailer Bot=a", "deny"),
        ("Bot:", "Bot: a", "-m \"$(echo 'Bot: a' | sed s/Bot/Fix/)\"", ""),
        ("^[a-z]", "a", '-m "${V}th release"', ""),
        ("^.{0,9}$", "a", '-m "Do $V"', ""),
        (r"^(?![\s\S]*Fix)", "a", '-m "Do $V"', ""),
    ],
)
def test_a_part_of_a_message_counts_if_the_rest_cannot_matter(
    box, agent, pattern, violates, message, decision
):
    examples = {"violates": violates, "passes": "Fix the totals"}
    box.remember("c", check=TYPED | {"if_content": pattern, "unless_content": None, "examples": examples})
    box.commit()
    assert agent.intend(f"git commit {message}").decision == decision


def test_a_sign_off_is_the_committers(box, agent):
    examples = {"violates": "a", "passes": "Signed-off-by: A <a@example.org>"}
    box.remember("c", check=TYPED | {"unless_content": "Signed-off-by: .*@example.org", "examples": examples})
    box.commit()
    box.env.pop("GIT_COMMITTER_EMAIL", None)
    box.sh("git config user.email a@elsewhere.example")
    assert agent.intend("git commit -s -m one").decision == "deny"
    assert agent.intend("git -c user.email=a@example.org commit -s -m two").silent
    box.sh("git config user.email a@example.org")
    assert agent.intend("git commit -s -m three").silent


@pytest.mark.parametrize("message", ["fixup! a", 'Revert "a"'])
@pytest.mark.parametrize("is_an_example", [False, True])
def test_gits_own_wording_is_spared_unless_an_example_says_otherwise(box, agent, message, is_an_example):
    examples = {"violates": message if is_an_example else "Revert it", "passes": "fix: a"}
    box.remember("c", check=TYPED | {"examples": examples})
    box.commit()
    assert agent.intend(f"git commit -m '{message}'").decision == "deny" * is_an_example


@pytest.mark.parametrize(("last", "is_reported"), [("Done.", False), ("", True), (None, True)])
def test_gemini_clis_reply_is_its_last_message_or_else_all_that_it_said(box, last, is_reported):
    box.remember("c", triggers=[], check=NO_EXCUSE)
    transcript = box.home / "chat.jsonl"
    transcript.write_text(json.dumps({"type": "gemini", "content": last}) + "\n")
    payload = {"hook_event_name": "AfterAgent", "session_id": "one", "cwd": str(box.root)}
    payload |= {"transcript_path": str(transcript), "prompt_response": "It is flaky. Done."}
    heard = box.hook(json.dumps(payload).encode(), cached_hook_command("gemini"))
    assert ("Find the cause." in str(heard.answers)) == is_reported


@pytest.mark.parametrize(("message", "decision"), [("totals", "deny"), ("fix: totals", "")])
def test_a_message_that_is_written_outside_the_worktree(box, agent, message, decision):
    box.remember("c", check=TYPED)
    box.commit({".gitignore": "trees/\n"})
    box.sh("git worktree add -qb fix trees/fix")
    note = box.home / "note"
    note.write_text("stale" if decision == "" else "fix: stale")
    heard = agent.intend(f"echo {message} > '{note}' && cd trees/fix && git commit -F '{note}'")
    assert heard.decision == decision
