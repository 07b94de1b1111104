"""`skip`, `if_syntax`, waivers and `enforce`."""

import pytest

from dd_hooks.checks.form import in_sample
from dd_hooks.checks.searching.languages import LANGUAGES
from dd_hooks.checks.searching.syntax_trees import find_pattern, regions_at
from dd_hooks.memory.loading import load_fields
from tests.support.sandbox import lint_first, memory, no_force, no_print

SYNTAX = {"if_content": None, "paths": ["src/*.py"], "if_syntax": "print($A)"}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("python", "é😀 = 'X' # X\nf'{X} X'; X", "strings comments code strings code"),
        ("typescript", "/* X */ let a: X = `X ${X}`", "comments code strings code"),
        ("go", "package a\nvar a, b = `X`, X // X", "strings code comments"),
        ("bash", 'echo "X $(X)" # X', "strings code comments"),
        ("rust", '/// X\nfn X() { r#"X"#; }', "comments code strings"),
        ("yaml", "X: 'X' # X", "code strings comments"),
    ],
)
def test_regions(language, text, expected):
    positions = [at for at, char in enumerate(text) if char == "X"]
    assert list(regions_at(text, language, positions).values()) == expected.split()


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_its_grammar(language):
    assert list(regions_at("", language, [0]).values()) == ["code"]


@pytest.mark.parametrize(
    ("language", "pattern", "text"),
    [
        ("go", "fmt.Println($A)", "package a\nfunc f() { fmt.Println(\n1,\n) }"),
        ("go", "fmt.Println($$$)", "package a\nfunc f() { fmt.Println(1, 2) }"),
        ("go", "func init() { $$$ }", "package a\nfunc init() { f() }"),
        ("c", "gets($A)", "int f() { return gets(b); }"),
        ("tsx", "useState($A)", "const [a] = useState(<b/>)"),
    ],
)
def test_patterns_need_no_wrapping(language, pattern, text):
    assert len(find_pattern(text, language, pattern)) == 1


@pytest.mark.parametrize(
    ("language", "pattern", "sample", "lines"),
    [
        ("go", "fmt.Println($A)", "fmt.Println(1)", [1]),
        ("go", "fmt.Println($A)", "x := 1\nfmt.Println(x)\nfmt.Println(1, 2)\nfmt.Println(x)", [2, 4]),
        ("go", "fmt.Println($A)", "package a\nfunc f() { fmt.Println(1) }", [2]),
        ("go", "func $F() { $$$ }", "f()", []),
        ("c", "gets($A)", "gets(b)", [1]),
        ("cpp", "gets($A)", "gets(b); // why", [1]),
    ],
)
def test_a_sample_may_be_a_fragment(language, pattern, sample, lines):
    examples = {"violates": "func g() { f() }" if "$F" in pattern else sample, "passes": "x"}
    source = no_print(**SYNTAX | {"if_syntax": pattern, "language": language, "examples": examples})
    check = load_fields(memory("m", check=source)).rule["check"]
    assert [finding.line for finding in in_sample(check, sample)] == lines


def test_a_syntax_violation_that_is_only_laid_out_anew_is_old(box, agent):
    box.remember("logging", check=no_print(**SYNTAX))
    box.write("src/a.py", "print(1)\n")
    agent.write("src/a.py", "print(\n  1\n)\nprint(1, 2)\n# print(3)\nprint(4)\n")
    assert agent.stop().places == ["src/a.py:6"]


def test_files_too_large_to_parse_do_not_use_up_the_checks_time(box, agent):
    box.remember("logging", check=no_print(**SYNTAX))
    box.commit({"large.txt": "print(1)\n" + "# filler\n" * 112_000, "src/z.py": ""})
    agent.bash("for n in a b c d; do cp large.txt src/$n.py; done; echo 'print(2)' > src/z.py")
    assert agent.stop().places == ["src/z.py:1"]


@pytest.mark.parametrize(
    ("after", "places"),
    [
        ("print(\n    f('a', [1]),\n)\n", []),
        ('print(\n  f(\n    "a",\n    [\n      1,\n    ],\n  ),\n)\n', []),
        ("print(\n    f('b', [1]),\n)\n", ["src/a.py:1"]),
    ],
)
def test_a_formatters_commas_and_quotes_make_no_new_violation(box, agent, after, places):
    box.remember("logging", check=no_print(**SYNTAX))
    box.commit({"src/a.py": "print(f('a', [1]))\n"})
    agent.write("src/a.py", after)
    assert agent.stop().places == places


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("print(1)  # dd-allow sample/m: why\nprint(2)", [2]),
        ("<!-- dd-allow sample/m-->\nprint(1)\nprint(2)", [3]),
        ("x = 1  # dd-allow sample/m\nprint(1)", [2]),
        ("print(1)  # dd-allow sample/m2", [1]),
    ],
)
def test_what_a_waiver_excuses(text, lines):
    check = load_fields(memory("m", check=no_print())).rule["check"]
    assert [finding.line for finding in in_sample(check, text)] == lines


def test_the_person_hears_of_a_new_waiver_which_hides_nothing_else(box, agent):
    box.remember("m", check=no_print())
    box.commit({"src/a.py": "print(1)\n"})
    heard = agent.write("src/a.py", "print(1)  # dd-allow sample/m\nprint(2)\n")
    assert 'waived "About m" at src/a.py:1' in heard.person
    assert agent.stop().places == ["src/a.py:2"]
    assert box.cli("check", code=1).splitlines() == [
        "src/a.py:2: Use the logger.",
        'notice: src/a.py:1: This change waives the check of "About m".',
    ]


@pytest.mark.parametrize(("enforce", "decisions"), [("pause", ["deny", ""]), ("ask", ["ask", "ask"])])
@pytest.mark.parametrize("text", ["print(1)", "print(1)  # dd-allow sample/m"])
def test_a_firm_file_check_stops_a_violation_and_its_waiver(box, agent, enforce, decisions, text):
    box.remember("m", check=no_print(enforce=enforce))
    assert [agent.write("src/a.py", text).decision for _ in range(2)] == decisions


def test_what_cannot_be_foreseen_is_reported_at_once_and_outside_the_cap(box, agent):
    box.remember("m", check=no_print(enforce="pause"))
    box.commit({"src/a.py": "", "add.sh": "echo 'print(1)' >> src/a.py"})
    assert [len(agent.bash("sh add.sh").places) for _ in range(3)] == [1, 1, 1]
    assert not agent.stop().text


def test_report_is_never_paused_by_the_guard(box, agent):
    box.configure(guard="checks")
    box.remember("lease", check=no_force(enforce="report"))
    box.remember("logging", check=no_print(enforce="report"))
    heard = agent.write("src/a.py", "print(1)") + agent.intend("git push --force")
    assert (heard.decision, heard.places) == ("", ["git push --force"])


@pytest.mark.parametrize("command", ["git commit -am x", "git push", "gh pr create --fill"])
def test_violations_pause_publishing_once(box, agent, command):
    box.configure(guard="checks")
    box.remember("logging", check=no_print())
    agent.write("src/a.py", "print(1)")
    assert agent.intend("git log --grep commit").silent
    heard = agent.intend(command)
    assert (heard.decision, heard.places) == ("deny", ["src/a.py:1"])
    assert agent.intend(command + " --quiet").silent
    assert "left unfixed" in agent.stop().person


@pytest.mark.parametrize(
    ("check", "field"),
    [
        (lint_first(unless_ran=None), "check.if_changed"),
        (lint_first(before=None, enforce="pause"), "check.enforce"),
        (lint_first(before=["make lint"]), "check.unless_ran"),
        (lint_first(before=["make  'lint'"]), "check.unless_ran"),
        (lint_first(unless_ran=["make lint && make test"]), "check.unless_ran"),
        (lint_first(unless_ran=["make lint", "make lint 2>&1"]), "check.unless_ran"),
        (lint_first(before=["git commit; git push"]), "check.before"),
        (lint_first(unless_changed=["./**/*.go"]), "check.unless_changed"),
        ({"if_touched": ["./gen/**"], "not_paths": ["gen/**"], "say": "No."}, "check.not_paths"),
        (no_print(paths=["a/", "b/**"], not_paths=["{a,b}/**"]), "check.not_paths"),
        (lint_first(on=["edit"]), "check.on"),
        (lint_first(if_touched=["a"]), "check.if_touched"),
        (no_force(skip=["comments"]), "check.skip"),
        (no_print(enforce="ask", when="turn"), "check.when"),
        (no_print(skip="strings", language="cobol"), "check.language"),
        (no_print(**SYNTAX | {"paths": ["src/**"]}), "check.language"),
        (no_print(**SYNTAX | {"if_syntax": "a\nb"}), "check.if_syntax"),
        ({"if_touched": ["a"], "on": ["run"], "say": "No."}, "check.on"),
    ],
)
def test_a_wrong_check_is_left_out_with_its_field_and_a_remedy(check, field):
    (problem,) = load_fields(memory("m", check=check)).check_problems
    assert (problem.field, bool(problem.remedy)) == (field, True)


@pytest.mark.parametrize(
    "check",
    [
        lint_first(unless_ran=["go test -run 'A|B'"]),
        lint_first(unless_ran=["make lint"], before=["make lint --fix"]),
        {"if_touched": ["./gen/**", "dist/**"], "not_paths": ["gen/**"], "say": "No."},
    ],
)
def test_a_check_that_only_looks_wrong_is_kept(check):
    assert not load_fields(memory("m", check=check)).check_problems


def test_health_knows_each_form(box):
    box.remember("dead", triggers=[], check=lint_first())
    box.remember("broken", triggers=[], check=lint_first(unless_ran=None))
    box.remember("secret", triggers=[], check={"if_touched": [".env*"], "say": "No."})
    box.remember("sql", check=no_print(skip=["comments"], language="py"))
    box.commit({".gitignore": ".env", "src/a.sql": "-- dd-allow sample/sql\n-- dd-allow sample/gone"})
    found = [(each["code"], each["value"]) for each in box.json("health")["findings"]]
    assert found == [
        ("check_left_out", ""),
        ("dead_glob", "**/*.go"),
        ("no_grammar", ".sql"),
        ("unknown_waiver", "sample/gone"),
    ]
