"""What a verify report concludes."""

import pytest

from dd_hooks.sdd.prose import verdict_in


@pytest.mark.parametrize(
    ("report", "verdict"),
    [
        ("Verdict: NOT PASSED", "fail"),
        ("Verdict: did not pass", "fail"),
        ("**Verdict:** Rejected", "fail"),
        ("## Result\n\n❌ FAILED", "fail"),
        ("Status: failed", "fail"),
        ("# Verification FAILED", "fail"),
        ("NOT PASSED: two scenarios lack tests", "fail"),
        ("Verdict: PASS\n\nVerdict: BLOCKED", "fail"),
        ("Verdict: PASS\n\nUpdate: BLOCKED by the migration", "fail"),
        ("Verdict: PASS\n\nThe release is now BLOCKED.", "fail"),
        ("Verdict: FAIL\n\n## Lint\nStatus: PASS", "fail"),
        ("## Tests\nResult: FAILED\n## Lint\nResult: PASSED", "fail"),
        ("Status: FAILED\n\nMended.\n\nVerdict: PASS", "pass"),
        ("Status: PASSED", "pass"),
        ("Verdict: PASS\n\n12 PASSED, 0 FAILED\n\nFAILED: 0\n\n### BLOCKED\nNone", "pass"),
        ("Verdict: PASS\n\n| Suite | PASSED | FAILED |\n\nFailed logins are logged.", "pass"),
        ("Verdict: PASS\n\n```\nFAILED test_old\n```", "pass"),
        ("Verdict: PASS\n\nStatus: failed logins are logged", "pass"),
        ("Result: passwords are hashed", None),
    ],
)
def test_a_failure_stands_until_a_later_verdict(report, verdict):
    assert verdict_in(report) == verdict


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("Tests FAILED: 3 of 40", "fail"),
        ("Build FAILED", "fail"),
        ("# Verification Report — FAILED", "fail"),
        ("**Tests**: 37 passed, 3 FAILED", "fail"),
        ("Tests: 40 passed, 0 FAILED", None),
        ("Build FAILED ❌  ", "fail"),
        ("E2E tests FAILED", "fail"),
        ("The unit tests FAILED.", "fail"),
        ("pytest FAILED", "fail"),
        ("Type checking FAILED", "fail"),
        ("Compilation FAILED", "fail"),
        ("The build has FAILED.", "fail"),
        ("### Step 3 — Tests FAILED (3 of 40)", "fail"),
        ("Before the fix the test FAILED.", None),
        ("- [x] Sends an alert when build FAILED", None),
        ("None of the tests FAILED.", None),
        ("Tests FAILED (0 of 40)", None),
        ("Unit tests FAILED: 3 of 40 (not fixed)", "fail"),
        ("Of those, 2 tests FAILED.", "fail"),
        ("- [x] A declined card sets the order to FAILED.", None),
        ("- Covered states: PENDING, PAID, FAILED", None),
        ("- RED: the new test FAILED", None),
        ("Tests: 40 passed, 0 tests FAILED", None),
        ("Tests: 40 passed, **0** FAILED", None),
        ("Previously 3 FAILED", None),
        ("Tests FAILED: 0", None),
        ("No test FAILED.", None),
        ("The test that FAILED now passes.", None),
    ],
)
def test_a_line_that_ends_in_failed(line, verdict):
    assert verdict_in(line) == verdict


@pytest.mark.parametrize(
    ("table", "verdict"),
    [
        ("| Step | Outcome |\n|---|---|\n| Build | PASSED |\n| Tests | FAILED |", "fail"),
        ("| Step | Outcome | Note |\n| :-- | :-: | --- |\n| Tests | ❌ **FAIL** | two of forty |", "fail"),
        ("| Step | Outcome |\n|---|---|\n| Build | BLOCKED |\n\nVerdict: PASS", "pass"),
        ("| Suite | FAILED |\n|---|---|\n| Unit | 0 |", None),
        ("| Test | Before | After |\n|---|---|---|\n| Lint | FAILED | PASSED |", None),
        ("| Scenario | State | Seen |\n|---|---|---|\n| Declined card | FAILED | ✅ |", None),
        ("| Step | Outcome |\n|---|---|\n| Tests | 0 FAILED |", None),
    ],
)
def test_a_cell_that_says_failed(table, verdict):
    assert verdict_in(table) == verdict
