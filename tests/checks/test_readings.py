"""How a written check is read."""

import pytest

from dd_hooks.checks.form import forms_of, in_sample
from dd_hooks.memory.compile.check import compile_check
from dd_hooks.memory.format.schema import WrittenCheck
from tests.support.sandbox import no_force, no_print


def test_a_check_may_have_every_key_of_schema_8(box, agent):
    examples = {"violates": "git push --force 'print(1)'", "passes": "git push"}
    both = no_force() | no_print(on=["write", "run"], unless_content="legacy", when="edit", examples=examples)
    box.remember("m", check=both)
    assert agent.write("src/a.py", "print(1)\n").places == ["src/a.py:1"]
    assert agent.pretend("git push --force").places == ["git push --force"]


def test_examples_can_keep_the_order_of_options_and_still_see_through_a_wrapper(box):
    examples = {"violates": "git stash drop", "passes": "git -C scratch stash drop"}
    box.remember("m", check=no_force(if_command="^git stash drop", examples=examples))
    assert box.agent("wrapped").pretend("nice git stash drop").places == ["nice git stash drop"]
    assert box.agent("reordered").pretend("git -C scratch stash drop").silent


def test_examples_that_fail_for_want_of_a_grammar_ask_for_a_language(box):
    check = no_print(skip=["comments"], examples={"violates": "print(1)", "passes": "# print(1)"})
    box.remember("m", check=check)
    box.commit()
    assert "set `language`" in box.cli("check", code=2)


def command_check(pattern, violates, passes="true", **more):
    examples = {"violates": violates, "passes": passes}
    written = WrittenCheck(on=["run"], if_command=pattern, say="No.", examples=examples, **more)
    return compile_check(written)


LONG = "\"$(cat <<'EOF'\nRound totals\n\nBan --no-verify, as SHOP-1 says.\nEOF\n)\""


@pytest.mark.parametrize(
    ("pattern", "violating", "passing"),
    [
        (
            r"^git commit\b.* (--no-verify|-[aqs]*n)",
            [
                "git commit -n",
                f"git commit -m {LONG} --no-verify",
                "git commit -nm'a b'",
                "git commit -m x -n",
            ],
            ["git commit -m 'a --no-verify'", "git commit -m -n", f"git commit --message={LONG}"],
        ),
        (r"^git commit.* -n", ["git commit -n | tail"], ["git commit -m x 2>&1 | tee log | tail -n 3"]),
        (r"git commit.*WIP", ["git commit -m WIP", "git commit -m 'a WIP'"], ["git commit --dry-run -m WIP"]),
        (r"^git commit(?!.*SHOP-)", ["git commit -m x"], ["git commit -m 'As SHOP-1 says'"]),
        (
            r"^gh pr (create|merge).*--admin",
            ["gh pr merge --admin", "gh pr merge -d --admin", "gh pr merge -m --admin"],
            ["gh pr create -d -t 'Ban --admin'", "gh pr merge --admin --help"],
        ),
        (
            r"^git (commit|push|merge|rebase)\b",
            ["git push", "git push -n; git push", "git commit -n", "git merge -n x", "git push origin help"],
            ["git push -n | tail", "git commit -h", "git commit-graph write", "git -C a merge-base a b"],
        ),
        (r"^git (merge|merge-base)\b", ["git merge x", "git merge-base a b"], ["git merge-tree a b"]),
        (r"^git push\b", ["git push --dry-run"], []),
        (r"^(rm|python|npm run) ", ["rm a", "npm run x --dry-run", "python x.py --help", "rm -- --help"], []),
        (r"^rm |npm test.*\| tail", ["rm a", "npm test | tail"], []),
        (r"npm test.*tail", ["npm test | tail"], []),
    ],
)
def test_a_pattern_is_about_what_a_command_does_unless_its_example_shows_more(pattern, violating, passing):
    check = command_check(pattern, violating[0])
    assert [line for line in violating + passing if in_sample(check, line)] == violating


@pytest.mark.parametrize(
    ("pattern", "violates", "passes", "commands"),
    [
        ("--force", "git -C api push origin x --force", "ls", ["git push"]),
        ("--no-verify", ["git push --no-verify", "git commit --no-verify"], "ls", ["git push", "git commit"]),
        ("^rm -rf", "sudo rm -rf a", "rm a", ["rm"]),
        ("^git stash drop", "git stash drop", "git stash pop", ["git stash"]),
        ("^git commit(?!.* -s)", "git commit -m x", "git commit -s", ["git commit"]),
        (r"curl .*\| sh", "curl x | sh", "curl x", ["curl"]),
        ("^npm publish", "npm publish", "npm test", []),
        ("^npm install", "npm install", "pnpm install", []),
    ],
)
def test_the_examples_show_which_command_is_an_occasion(pattern, violates, passes, commands):
    [form] = forms_of(command_check(pattern, violates, passes))
    assert [phrase["text"] for phrase in form.keys["occasions"]] == commands
    assert form.has_occasions == bool(commands)
