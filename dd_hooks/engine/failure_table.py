"""The lines by which tools report how a run ended, as rows of (tool, pattern).

A pattern is matched at the start of a line, once colours, indentation and a task runner's prefix are gone.
A tool has several rows because `head`, `tail` and `grep` each leave a different line.
Every row needs a sample in tests/engine/failure_samples/.
"""

_SOME = r"[1-9]\d*"  # a count that is not zero
_UNRUNNABLE = r"(?:command not found|No such file or directory|Permission denied)"

LINTERS = ("golangci-lint", "eslint", "biome", "prettier", "ruff", "black")  # as the rows name them

# One of these lines is enough.
FAILED = (
    # Test runners
    ("go", r"--- FAIL: \S"),
    ("go", r"FAIL(?:$|\s+\S+\s+(?:[\d.]+s|\[\w+ failed\]))"),
    ("go", r'\{"Time":"[^"]+","Action":"fail"'),
    ("pytest", rf"(?:=+ )?(?:\d+ \w+, )*{_SOME} (?:failed|errors?)(?:, \d+ [a-z ]+)* in [\d.]+ ?s"),
    ("pytest", r"(?:FAILED|ERROR) \S+\.py(?:::|$| - )"),
    ("pytest", r"\S+\.py::\S+ (?:FAILED|ERROR)\b"),
    ("pytest", r"=+ (?:FAILURES|ERRORS) =+$"),
    ("pytest", r"ERROR: (?:file or directory not found: |usage: pytest )"),
    ("unittest", r"(?:FAIL|ERROR): \w+ \([\w.]+\)"),
    ("unittest", r"FAILED \((?:failures|errors)="),
    ("jest, vitest", r"FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?\b"),
    ("jest, vitest", rf"(?:Tests|Test Suites|Test Files):? +{_SOME} failed"),
    ("jest", r"Jest: .*(?:threshold .* not met|does not meet .* threshold)"),
    ("vitest", rf"Errors  +{_SOME} errors?$"),
    ("bun", rf"{_SOME} fail$"),
    ("bun", r"# Unhandled error between tests$"),
    ("mocha", rf"{_SOME} failing$"),
    ("mocha", r"Exception during run: "),
    ("node", rf"[#ℹ] fail {_SOME}$"),
    ("cargo", r"test \S.* \.\.\. FAILED$"),
    ("cargo", r"test result: FAILED\."),
    ("cargo", r"error: (?:(?:doc)?test failed, to rerun|could not compile `|no such command: )"),
    ("rspec", rf"\d+ examples?, (?:{_SOME} failures?|.* errors? occurred outside of examples)"),
    ("rspec", r"rspec '?\./\S+ # "),
    # Compilers, linters and formatters
    ("go", r"(?:vet: )?\S+\.go:\d+:\d+: (?!warning: |note: |.* \([a-z\d]+\)$)\S"),
    ("golangci-lint", r"\S+\.go:\d+:\d+: .* \([a-z\d]+\)$"),
    ("go", r"pattern \S+: directory prefix \S+ does not contain main module"),
    ("golangci-lint", rf"{_SOME} issues:$"),
    ("golangci-lint", rf"\* (?:\w+(?:check|lint)|go[a-z]+|ineffassign|revive|unparam|unused): {_SOME}$"),
    ("golangci-lint", r"The command is terminated due to an error: "),
    ("cargo", r"Diff in \S+\.rs:\d+:$"),
    ("tsc", r"(?:\S+ (?:- )?)?error TS\d+: "),
    ("tsc, biome, ruff, mypy", rf"Found {_SOME} errors?(?:\.$| in \S| \(\d+ fixed, {_SOME} remaining)"),
    ("eslint", r"\d+:\d+ +error  +\S"),
    ("eslint", rf"✖ \d+ problems? \({_SOME} errors?"),
    ("eslint", r"ESLint found too many warnings|Oops! Something went wrong! :\("),
    ("biome", r"[×✖] Some (?:errors|warnings) were emitted while "),
    ("prettier", r"\[warn\] Code style issues found in "),
    ("ruff", r"\S+\.pyi?:\d+:\d+: [A-Z]+\d+ "),
    ("ruff", rf"\[\*\] {_SOME} fixable with "),
    ("ruff, black", rf"{_SOME} files? would be reformatted"),
    ("mypy", r"\S+\.pyi?:\d+(?::\d+)?: error: "),
    # Build tools
    ("gradle", r"> Task \S+ FAILED$"),
    ("gradle", r"BUILD FAILED in \d|FAILURE: Build (?:failed|completed with \d)"),
    ("maven", r"\[INFO\] BUILD FAILURE$"),
    ("maven", r"\[ERROR\] Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$"),
    ("maven", r"\[ERROR\] (?:Failed to execute goal |COMPILATION ERROR|(?:-> )?\[Help 1\])"),
    ("dotnet", r"\S+ ?: error (?:CS|FS|BC|MSB|NU|NETSDK)\d+: "),
    ("dotnet", rf"Build FAILED\.$|Build failed with {_SOME} error|{_SOME} Error\(s\)$"),
    ("dotnet", rf"Test Run Failed\.$|Failed! +- Failed: +{_SOME}|Test summary: total: \d+, failed: {_SOME}"),
    # Task runners
    ("make", r"g?make(?:\[\d+\])?: \*\*\* "),
    ("npm", r"npm (?:error|ERR!) \S"),
    ("pnpm", r"\[?(?:ELIFECYCLE|ERR_PNPM_[A-Z_]+)\]?\s"),
    ("yarn", r'error Command (?:failed with exit code |"\S+" not found)'),
    ("bun", r'error: (?:script "[^"]+" exited with code |Script not found ")'),
    ("bun", rf"\S+ \S+: Exited with code {_SOME}$"),
    ("turbo", r"ERROR +run failed: "),
    ("mise", r"ERROR task failed$|mise ERROR "),
    ("just", r"error: (?:[Rr]ecipe `\S+` failed |[Jj]ustfile does not contain recipe)"),
    ("pre-commit", r"\S.*\.{3}Failed$"),
    # The command never started
    ("bash", rf"(?:\S*/|-)?bash: (?:line \d+: )?\S+: {_UNRUNNABLE}$"),
    ("zsh", rf"(?:zsh|\(eval\))(?::\d+)?: (?i:{_UNRUNNABLE}): \S"),
    ("env, timeout", rf"(?:\S*/)?(?:env:|timeout: failed to run command) \S+: {_UNRUNNABLE}$"),
    ("python", r"\S*python[\d.]*: No module named \S+$"),
)

# A test may print one of these and still pass, or pass on retry, so a later line of PASSED withdraws it.
FAILED_UNLESS_PASSED = (
    ("bun", r"\(fail\) \S"),
    ("jest, vitest, biome", r"[×✕] \S"),
    ("gradle", r"\S.* > .* FAILED$"),
    ("cargo", r"error\[E\d{4}\]: "),
    ("sh, scripts", r"\S*sh: (?:(?:line )?\d+: )?\S+: (?:command )?not found$"),
    ("wrappers", r"error: unrecognized subcommand '"),
)

PASSED = (
    ("go", r"PASS$|ok +\t\S"),
    ("pytest", r"(?:=+ )?\d+ passed\b.* in [\d.]+ ?s"),
    ("unittest", r"OK(?:$| \((?:skipped|expected failures)=)"),
    ("jest, vitest", r"Tests:? +(?:\d+ \w+, )*\d+ passed"),
    ("bun", r"0 fail$"),
    ("mocha", r"\d+ passing \("),
    ("node", r"[#ℹ] fail 0$"),
    ("cargo", r"test result: ok\."),
    ("rspec", r"\d+ examples?, 0 failures"),
    ("gradle, maven", r"BUILD SUCCESS"),
)

# A linter's or a task runner's pass. It says nothing of the tests, so it withdraws no line above.
OTHERS_PASSED = (
    ("golangci-lint", r"0 issues\.$"),
    ("ruff", r"All checks passed!"),
    ("mypy", r"Success: no issues found"),
    ("prettier", r"All matched files use Prettier"),
    ("dotnet", r"Passed! +- Failed: +0|0 Error\(s\)$"),
    ("turbo", r"Tasks: +(?P<tasks>\d+) successful, (?P=tasks) total"),
)

# A run ran no tests if a line has the first of these anywhere, and none has the second.
NO_TESTS = r"""(?x) \[no\ test(?:s\ to\ run|\ files)\] | \bno\ tests\ ran\ in | ^No\ test(?:s|\ files)\ found
    | ^(?:=+\ )?\d+\ deselected\b | ^Tests:?\ +(?:\d+\ skipped\b|0\ total) | ^test\ result:\ ok\.\ 0\ passed
    | ^Ran\ 0\ tests | ^0\ (?:passing|examples)\b | ^[\#ℹ]\ tests\ 0$"""
SOME_TESTS = rf"""(?x) \bok\ +\t(?!.*\[no\ tests) | ---\ PASS | \b{_SOME}\ (?:pass(?:ed|ing)?|examples?)\b
    | [\#ℹ]\ pass\ {_SOME} | Ran\ {_SOME}\ test | Tests\ run:\ {_SOME} | DONE\ {_SOME}\ test"""

# What a line of failure names.
FAILED_FILE = r"^FAIL\s+(\S+)\s+(?:[\d.]+s|\[\w+ failed\])$|([\w@./-]+\.(?:[cm]?[jt]sx?|pyi?|rb|rs|go|cs))\b"
FAILED_TEST = r"(?:--- FAIL: |\.py::|^test |^(?:FAIL|ERROR): )(\S+)|(?:\(fail\)|[×✕]|\.[jt]sx? >) (.+)"

# In lower case. Every line of failure has one, so that most passing runs need no pattern to be compiled.
_SIGNS = (
    *("fail", "err", "exception", "exited", "threshold", "rspec", "went wrong", "elifecycle", "[help 1]"),
    *(".go:", ".py:", ".pyi:", ".rs:", "main module", "issues", "warnings", "fixable", "reformatted"),
    *("not found", "no such file", "denied", "no module", "* ", "×", "✕"),
    "\x1b",  # a colour may split any of them
)


def may_show_a_failure(output: str) -> bool:
    lowered = output.lower()
    return any(sign in lowered for sign in _SIGNS)


def may_show_no_tests(output: str) -> bool:
    lowered = output.lower()
    signs = ("no test", "deselected", "skipped", " 0 t", "0 pass", "0 examples", "tests 0")
    return any(sign in lowered for sign in signs)
