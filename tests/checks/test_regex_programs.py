"""A pattern's stored program matches as the pattern does, without the `regex` package being imported."""

import ast
import sys

import pytest

from dd_hooks.checks.defining.keys import compile_pattern
from dd_hooks.checks.searching.patterns import spans
from tests.support.sandbox import cached_hook_command

TEXT = "print(1)\nÉté aab PRINT(x) 😀 foo foo\n"
SCRIPT = """
import sys
sys.path += sys.argv[1:]
from dd_hooks.checks.searching.patterns import Undecided, spans
pattern, text = eval(sys.stdin.read())
try:
    found = list(spans(pattern, text, overlapped=True))
except Undecided:
    found = None
print((found, "regex" in sys.modules))
import regex
assert regex.match("a", "a")
"""


def in_a_hook(box, pattern, text=TEXT):
    """The matches, and whether the package was needed."""
    argv = [sys.executable, "-I", "-S", "-c", SCRIPT, *cached_hook_command("claude")[7:]]
    done = box.run(argv, stdin=ascii((pattern, text)))
    assert done.stderr == ""
    return ast.literal_eval(done.stdout)


@pytest.mark.parametrize(
    "source", [r"\bprint\(", r"(?<word>\w+) \k<word>", r"(?<=a)a*b|É.", r"[^\x00-\x7f]+"]
)
def test_the_same_matches(box, source):
    pattern = compile_pattern(source)
    expected = list(spans(pattern, TEXT, overlapped=True))
    assert expected
    assert in_a_hook(box, pattern) == (expected, False)


def test_a_runaway_program_is_stopped(box):
    assert in_a_hook(box, compile_pattern(r"(a|aa)+\1b$"), "a" * 200 + "b!") == (None, False)


def test_another_builds_program_is_not_run(box):
    _, other_program = compile_pattern("foo")["program"]
    pattern = compile_pattern("print") | {"program": ("another build", other_program)}
    assert in_a_hook(box, pattern) == ([(0, 5)], True)
