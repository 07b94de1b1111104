"""A search is stopped just when the real program prints from a protected file, on generated trees."""

import os
import random
import shlex
import shutil

import pytest

from dd_hooks.checks.files.tree import WorkingTree
from dd_hooks.checks.forms.protected.searches import printed_files
from dd_hooks.checks.planned import PlannedCall
from dd_hooks.engine.call import Call
from dd_hooks.engine.compile.globs import compile_globs
from dd_hooks.shell.reading import understand

SEEDS = range(int(os.environ.get("SEARCH_SEEDS", "4")))
PROTECTED = compile_globs(["**/.env*", "**/*.key", "conf/secrets.json"])
CHECK = {"paths": PROTECTED, "touched": PROTECTED, "not_paths": []}
FOLDERS = ["", "api/", "api/deep/", ".hid/", "conf/", "out/"]
NAMES = [".env", ".env.local", "a.key", "secrets.json", "a.py"]
LINES = ["PAY_KEY=abc123", "key = 1", "a+b (c)", "", "# note", "x|y {2}", "KEY", "tab\\le ^$", "Émile"]
IGNORES = """.env .env* /.env *.key !a.key !.env.local out/ out api/deep **/deep/* /api/*.key !.hid conf/**
    .en[u-w] a.ke? !/out""".split()
GLOBS = ".env .env* *.key *.py * a.* .en? secrets.json [a-c].key".split()
PATH_GLOBS = "api/* api/** **/deep/* conf/*.json api deep/ /.env *.{key,json}".split()
PATTERNS = r"""KEY key PAY nothing ^KEY KEY$ ^$ K.Y a+b a\+b \(c\) (c) x|y x\|y [[:digit:]]{3} [0-9]\{3\}
    \bKEY\b [A-Z_]*= ^[^#] \w+=\w+ no|KEY no\|KEY abc1? [\\]l émile = . z* (a|z)bc\w \^\$""".split()
PATTERNS.append("key = 1")
GREP_PATTERNS = [*PATTERNS, r"\<KEY\>", "*KEY", "e ^", r"[\]l", r"\(.\)\1"]


def plant(box, pick):
    for folder in FOLDERS:
        box.write(folder + "b.txt", "filler\n")
        for name in pick.sample(NAMES, pick.randint(0, 2)):
            box.write(folder + name, "\n".join(pick.sample(LINES, pick.randint(1, 3))) + "\n")
    for name in (
        ".gitignore",
        ".ignore",
        "api/.gitignore",
        ".git/info/exclude",
        box.home / ".config/git/ignore",
    ):
        if pick.random() < 0.6:
            box.write(name, "\n".join(pick.sample(IGNORES, pick.randint(1, 3))) + "\n")
    box.write("patterns", "nothing\nKEY\n")
    box.commit()
    box.write(pick.choice(FOLDERS) + "late.key", "PAY_KEY=abc123\n")


def some(pick, options, most=2):
    return " ".join(pick.sample(options, pick.randint(0, most)))


def quoted(flag, globs):
    return [flag.format(shlex.quote(glob)) for glob in globs]


def wanted(pick, patterns, syntaxes):
    chosen = [f"-e {shlex.quote(each)}" for each in pick.sample(patterns, pick.choice([1, 1, 2]))]
    return f"{pick.choice(syntaxes)} {some(pick, ['-i', '-w', '-v', '-x'], 1)} {' '.join(chosen)}"


def grep(pick):
    filters = quoted("--include={}", GLOBS) + quoted("--exclude={}", [*GLOBS, "api/.env"])
    filters += quoted("--exclude-dir={}", ["deep", ".hid", "out/", "api/deep", "c*"])
    recursion = pick.choice(["-r", "-R", "-d recurse"])
    lines = pick.choice([wanted(pick, GREP_PATTERNS, ["", "-E", "-F"]), wanted(pick, PATTERNS, ["", "-P"])])
    return f"grep -H {recursion} {some(pick, filters, 3)} {lines} {pick.choice(['', '.', 'api'])}"


def rg(pick):
    globs = GLOBS + PATH_GLOBS
    filters = quoted("-g {}", globs + ["!" + each for each in globs])
    flags = "--hidden -u -uu --no-ignore --no-ignore-vcs --no-ignore-dot -tjson -Tjson -tpy --max-depth=2 -S"
    lines = wanted(pick, PATTERNS, ["", "", "-F"])
    place = pick.choice([".", ".", "api", "out", ".hid"])
    return f"rg -H {some(pick, flags.split(), 3)} {some(pick, filters)} {lines} {place}"


def git(pick):
    mode = pick.choice(["", "", "--untracked", "--no-index", "--no-index --exclude-standard"])
    paths = quoted("{}", ["api", "*.key", "*.env*", "ap*", ":!api", ":!*.key", ":(glob)**/.env", ":!out/"])
    # To git, a pattern that matches an empty text also finds a line after the last.
    patterns = [each for each in GREP_PATTERNS if each not in ("^$", "z*")]
    return f"git grep {mode} {wanted(pick, patterns, ['', '-E', '-F'])} -- {some(pick, paths)}"


def find(pick):
    tests = quoted("-name {}", GLOBS) + quoted("! -name {}", GLOBS) + ["-iname '.ENV*'"]
    tests += quoted("-path {}", ["*/deep/*", "./ap*", "api/*"]) + quoted("-not -path {}", ["*/.*", "./out/*"])
    pruning = pick.choice(["", "", "-maxdepth 2", "-name deep -prune -o", "-path ./api -prune -o"])
    search = f"grep -H {wanted(pick, PATTERNS, ['', '-E'])}"
    action = pick.choice([f"-exec {search} {{}} +", f"-print0 | xargs -0r {search}"])
    return f"find {pick.choice(['.', 'api'])} {pruning} -type f {some(pick, tests)} {action}"


def is_protected(path):
    name = os.path.basename(path)
    return name.startswith(".env") or name.endswith(".key") or path == "conf/secrets.json"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("make", [grep, rg, git, find])
def test_the_files_named_are_those_that_are_printed(box, make, seed):
    if not shutil.which(make.__name__, path=box.env["PATH"]):
        pytest.skip(f"{make.__name__} is not installed")
    pick = random.Random(seed)
    box.remember("m")
    plant(box, pick)
    project = box.store().project
    outcomes = set()
    for _ in range(60):
        command = make(pick)
        done = box.run(["bash", "-c", f"{command} | cut -d: -f1"], LC_ALL="C.UTF-8")
        if done.stderr:  # the pattern is not valid in that syntax
            continue
        paths = {line.removeprefix("./") for line in done.stdout.splitlines()}
        printed = set(filter(is_protected, paths))
        line = understand(command, project.root, project.root)
        named = set(
            printed_files(CHECK, PlannedCall(project, project.root, Call("", ""), line, WorkingTree()))
        )
        assert printed <= named or len(named) == 5, command
        # Versions of ripgrep differ on the ignore files above a relative path, so the worst is assumed.
        assert named <= printed or (make is rg and not command.endswith(" .")), command
        outcomes.add(bool(named))
    assert outcomes == {True, False}
