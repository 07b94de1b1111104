"""History judges commits and runs as the hook does, and is unsure where a result is hidden."""

import pytest

from tests.history.writing import Claude
from tests.support.sandbox import lint_first

RED = "--- FAIL: TestSum (0.00s)\nFAIL\tshop/cart\t0.004s\n"


def occasions_and_breaches(box, runs, **keys):
    box.remember("lint", triggers=[], check=lint_first(unless_ran=["go test"], **keys))
    box.commit()
    claude = Claude(box)
    claude.says("Go on.")
    claude.writes("a.go", "package a\n")
    for command, output in runs:
        claude.runs(command, output, fails=output == RED)
    claude.save()
    (rule,) = box.json("audit")
    return tuple(rule["before"][count] + rule["since"][count] for count in ("occasions", "broken"))


@pytest.mark.parametrize(("staged", "counts"), [("a.go", (1, 1)), (".", (1, 1)), ("notes.md", (0, 0))])
def test_a_commit_of_other_files_is_no_occasion(box, staged, counts):
    runs = [(f"git add {staged}", ""), ("git commit -m x", "")]
    assert occasions_and_breaches(box, runs, before=["git commit"]) == counts


@pytest.mark.parametrize(
    ("runs", "counts"),
    [
        ([("go test ./...", RED), ("go test ./... >/dev/null; echo done", "done")], (0, 0)),
        ([("go test ./...", RED), ("go test ./tax", "ok  \tshop/tax\t0.1s")], (1, 1)),
        ([("go test ./...", RED), ("go test ./cart", "ok  \tshop/cart\t0.1s")], (1, 0)),
        ([("go test -run No", "ok  \tshop\t0.1s [no tests to run]")], (1, 1)),
    ],
)
def test_a_run_that_shows_too_little(box, runs, counts):
    assert occasions_and_breaches(box, [*runs, ("git push", "")]) == counts
