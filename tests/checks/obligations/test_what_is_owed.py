"""Changes and commands for which nothing is owed."""

import pytest

from dd_hooks.checks.searching.comments import changes_only_comments
from tests.checks.obligations.pushing import is_paused, printing
from tests.support.sandbox import lint_first


@pytest.mark.parametrize(
    ("earlier", "line", "waits"),
    [
        ("true", "git commit -am x", True),
        ("true", "git add -A && git commit -m x", True),
        ("true", "git add . && git commit -m x", True),
        ("true", "git add '*.go' && git commit -m x", True),
        ("true", "git add $(cat list) && git commit -m x", True),
        ("git add a.go", "git add notes.md && git commit -m x", True),
        ("git add a.go", "git commit -i fmt.sh -m x", True),
        ("git commit -qam x", "git add notes.md && git commit --amend -m x", True),
        ("true", "git add notes.md && git commit -m x && git push", True),
        ("true", "git add notes.md && git commit -m a.go", False),
        ("git add notes.md", "git commit -m x", False),
        ("git add -A", "git commit notes.md -m x", False),
        ("git add -A", "git restore --staged a.go && git commit -m x", False),
        ("git commit -qam x", "git add -A && git commit -m x", False),
    ],
)
def test_a_commit_waits_only_for_the_files_that_it_holds(box, agent, earlier, line, waits):
    box.remember("lint", triggers=[], check=lint_first() | {"before": ["git commit", "git push"]})
    agent.edit("a.go", "one", "two")
    (box.root / "notes.md").write_text("Notes\n")
    box.sh(earlier)
    assert is_paused(agent, line) == waits


def test_a_command_that_settles_the_debt_does_not_wait_for_it(box, agent):
    steps = {"unless_ran": ["make deploy staging"], "before": ["make deploy"]}
    box.remember("lint", triggers=[], check=lint_first() | steps)
    agent.edit("a.go", "one", "two")
    assert not is_paused(agent, "make deploy staging")
    assert is_paused(agent, "make deploy live")


def test_a_change_of_comments_neither_opens_a_debt_nor_closes_one(box, agent):
    box.remember("lint", triggers=[], check=lint_first() | {"skip": ["comments"], "enforce": "deny"})
    agent.edit("a.go", "one", "one // first")
    assert not is_paused(agent, "echo '// last' >> b.go && git push")
    agent.edit("a.go", "one", "two")
    agent.edit("a.go", "first", "second")
    assert is_paused(agent)
    agent.pretend("make lint")
    agent.edit("a.go", "second", "third")
    assert not is_paused(agent)


@pytest.mark.parametrize(
    ("path", "before", "after", "is_skipped"),
    [
        ("a.py", "# é\nx = 1\n", "x = 1  # b\n\n", True),
        ("a.go", "package a\r\n/* a\r\n b */\r\n", "package a\r\n// c\r\n", True),
        ("a.rs", "/// a\nfn f() {}\n", "fn f() {} // b\n", True),
        ("a.ts", "f(a /* b */, c)\n", "/** @param a d */\nf(a, c)\n", True),
        ("a.py", 'x = "# a"\n', 'x = "# b"\n', False),
        ("a.py", 'x = """a\nb"""\n', 'x = """a\n\nb"""\n', False),
        ("a.py", "if a:\n  b\n  c\n", "if a:\n  b\nc\n", False),
        ("a.py", "x = 1\n", "# x = 1\n", False),
        ("a.py", "x = 1\n", "x = 1  # type: ignore\n", False),
        ("a.sh", "#!/bin/sh\n", "#!/bin/bash\n", False),
        ("a.go", "//go:build linux\npackage a\n", "package a\n", False),
        ("a.go", "func E() {\n// Output:\n// 1\n}\n", "func E() {\n// Output:\n// 2\n}\n", False),
        ("a.rs", "/// ```\n/// f()\n/// ```\nfn f() {}", "/// ```\n/// g()\n/// ```\nfn f() {}", False),
        ("a.ts", "f()\n", "// @ts-expect-error\nf()\n", False),
        ("a.ts", "f()\n", "// biome-ignore lint/x: y\nf()\n", True),
        ("a.go", "package a\n", "package a //nolint:all\n", True),
        ("a.ts", "f(a, g(b))\n", "f(\n\ta,\n\tg(b),\n)\n", True),
        (
            "a.go",
            "package a\nvar (\n\ta = 1\n\tbb = 2\n)\n",
            "package a\nvar (\n\ta  = 1\n\tbb = 2\n)\n",
            True,
        ),
        ("a.js", "function f() { return 1 }\n", "function f() { return\n1 }\n", False),
        ("a.js", "f('a b')\n", "f('ab')\n", False),
        ("a.js", "f(/a b/)\n", "f(/ab/)\n", False),
        ("a.js", "a - -b\n", "a-- b\n", False),
        ("a.rs", "const A: T = (1,);\n", "const A: T = (1);\n", False),
        ("a.md", "# a\n", "# b\n", False),
        ("a.py", None, "# a\n", False),
    ],
)
def test_what_counts_as_a_change_of_comments(path, before, after, is_skipped):
    assert changes_only_comments(path, before, after) == is_skipped


@pytest.mark.parametrize(
    ("line", "waits"),
    [
        ("make test | tail; mise run lint | tail", False),
        ("npm run lint:go | tail; make test | tail", False),
        ("make test | grep lint", True),
        ("echo lint; make test | tail", True),
    ],
)
def test_what_a_lint_task_prints_does_not_fail_the_tests_beside_it(box, agent, line, waits):
    box.remember("lint", triggers=[], check=lint_first() | {"unless_ran": ["make test"]})
    agent.edit("a.go", "one", "two")
    printed = "ok  \tshop\t3.0s\na.go:8:8: string `a` has 6 occurrences (goconst)\n1 issues:\n"
    printing(agent, line, printed)
    assert is_paused(agent) == waits
