"""What spares a command line an import, or a look at the checkout, changes no answer."""

import glob
import itertools
import sys

import pytest

from dd_hooks.shell.reading import understand
from dd_hooks.shell.wildcards import matching_names
from tests.support.sandbox import cached_hook_command

PARTS = ["*", "**", "a*", "*.py", "*a*a*", "a*a", ".*", "aa", "link", "gone", "..", ".", "", "?a", "[ab]*"]


def test_globs_expand_as_the_standard_library_has_it(tmp_path):
    top = tmp_path / "top"
    for name in ("a", "a.py", ".a.py", "aa/aa", "aa/b.py", "aa/.hidden/a", ".git/a.py", "aba/x y.py"):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).touch()
    (top / "link").symlink_to("aa")
    (top / "aa/gone").symlink_to("nowhere")
    relative = [*PARTS, *map("/".join, itertools.product(filter(None, PARTS), PARTS))]
    for pattern in (*relative, *(f"{top}/{each}" for each in relative)):
        expected = sorted(glob.iglob(pattern, root_dir=top))
        assert sorted(matching_names(pattern, str(top))) == expected, pattern


@pytest.mark.parametrize(
    ("command", "may_write"),
    [
        ("gofmt -l . && gofmt -s -d a.go | head", False),
        ("gofmt -s -w .", True),
        ("goimports -local a -w=true .", True),
        ("gofumpt --w .", True),
        ("gofmt $FLAGS .", True),
        ("gofmt a.go > b.go", True),
        ("go mod why a; docker ps -a; golangci-lint version", False),
        ("go mod tidy", True),
        ("golangci-lint run", True),  # its config may say to fix
        ("go build ./...", True),  # of one main package, it writes the program
    ],
)
def test_programs_that_write_only_sometimes(command, may_write):
    assert understand(command, "/no/such/project", "").may_write() == may_write


def test_the_grammar_loads_without_re_and_leaves_it_whole(box):
    script = (
        "import sys; sys.path += sys.argv[1:]; from dd_hooks.shell.grammar import parse;"
        "tree = parse(b'(a) | b', 1e18);"
        "print('re' in sys.modules, 'enum' in sys.modules, tree.child(0).type);"
        "import re; print(re.compile('a', re.I).flags)"
    )
    done = box.run([sys.executable, "-I", "-S", "-c", script, *cached_hook_command("claude")[7:]])
    assert done.stdout == "False False pipeline\n34\n"
