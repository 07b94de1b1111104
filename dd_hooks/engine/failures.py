"""Read from what a run printed whether it failed, since a pipe hides its exit status."""

import re

_ROWS = (
    ("go", r"--- FAIL: \S|FAIL(?:$|\s+\S)"),
    ("pytest", r"=* ?[1-9]\d* (?:failed|errors?)\b.* in [\d.]+s|FAILED \S+::"),
    ("unittest", r"FAILED \((?:failures|errors)="),
    ("jest, vitest", r"(?:Tests|Test Suites|Test Files):? +[1-9]\d* failed"),
    ("bun, mocha", r"[1-9]\d* fail(?:ing)?$"),
    ("cargo", r"test result: FAILED|error: could not compile "),
    ("make", r"g?make(?:\[\d+\])?: \*\*\* "),
    ("npm", r"npm (?:error|ERR!) "),
    ("mise", r"ERROR task failed"),
    ("gradle, maven", r"BUILD FAIL(?:ED|URE)"),
    ("tsc", r"\S+ (?:- )?error TS\d+: "),
    ("ruff, mypy", r"Found [1-9]\d* errors?(?:\.$| in )"),
    ("shell", r"\S*sh: .*: (?:command )?not found$"),
)
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_FAILURE = re.compile(r"(?:\[\S+\] )?(?:" + "|".join(pattern for _, pattern in _ROWS) + ")")


def failure_line(output: str) -> str:
    """The line by which a runner, linter or task runner reports that it failed, or ""."""
    if len(output) > 200_000:
        output = output[:100_000] + "\n" + output[-100_000:]
    for line in _ESCAPES.sub("", output).splitlines():
        if _FAILURE.match(line := line.strip()[:300]):
            return line
    return ""
