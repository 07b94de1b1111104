"""What a command line is understood to do."""

import os
import shlex
import sys

import pytest
import tree_sitter
import tree_sitter_bash
from hypothesis import given
from hypothesis import strategies as st

from dd_hooks.checks.form import in_sample
from dd_hooks.engine.actions import Action
from dd_hooks.engine.clauses import failing_field
from dd_hooks.memory.loading import load_fields
from dd_hooks.shell.reading import understand
from dd_hooks.shell.texts import command_texts, invocations, path_arguments
from tests.support.sandbox import memory, no_force, on

ROOT = os.path.abspath("/no/such/project")


def effects(command, root=ROOT):
    line = understand(command, root, root, {"HOME": root + "/home"})
    assert line.followed
    named = dict.fromkeys(f"{e.kind}:{os.path.relpath(e.path, root)}" for e in line.effects if e.path)
    return " ".join(named).replace(os.sep, "/")


def fires(phrase, command):
    clause = load_fields(memory("m", on("run", commands=[phrase]))).rule["clauses"][0]
    runs = [Action("run", invocations=invocations(each)) for each in understand(command, ROOT, ROOT).commands]
    return any(failing_field(clause, run) is None for run in runs)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("head -n 5 a.py b.py", "read:a.py read:b.py"),
        ("cd src; (cd db && cat a.py); cat b.py; cd -; cat c.py", "read:src/db/a.py read:src/b.py read:c.py"),
        ("cd src | true; cat a.py", "read:a.py"),
        ('cd "$UNKNOWN" && cat a.py', ""),
        ('D=src; cat "$D/a b.py" ${D}/c.py ~/d.py', "read:src/a b.py read:src/c.py read:home/d.py"),
        ('for f in a b; do wc -l < "$f.py"; done', "read:a.py read:b.py"),
        ("cat src/{a,b}.py", "read:src/a.py read:src/b.py"),
        ('if [ -f "$(cat list.txt)" ]; then tail -f x.log; fi', "read:list.txt read:x.log"),
        ('cat "$(git rev-parse --show-toplevel)/a.py"', "read:a.py"),
        ("diff <(sort a.txt) b.txt", "read:a.txt read:b.txt"),
        ("echo a.py | xargs cat", "read:a.py"),
        ("printf '%s\\n' a b | xargs -I{} cat {}.py", "read:a.py read:b.py"),
        ("cat a.py; *2>b.txt", "read:a.py write:b.txt"),
        ("git log -L1,5:a.py", "read:a.py"),
        ("cd nowhere || cd src; cat a.py", "read:src/a.py"),
        ("mkdir new && cd new || exit 1; cat a.py", "read:new/a.py"),
        ("jq -r --arg k v .name package.json", "read:package.json"),
        ("awk -F, -v n=1 '{print}' x=1 data.csv", "read:data.csv"),
        ("git -C api diff main..next -- a.py", "read:api/a.py"),
        ("cd src && git show HEAD:lib/a.py", "read:lib/a.py"),
        ("git diff origin/main; git log -- a.py", ""),
        ("grep -n -A 3 x a.py", "search:a.py read:a.py"),
        ("ls -l a.py; find b.py -newer c", "search:a.py search:b.py"),
        ("rg -g '*.py' -e x src", "search:src"),
        ("make | rg x | grep -v y", ""),
        ("find src lib -name '*.py' -exec cat notes.md {} +", "search:src search:lib read:notes.md"),
        ("sed -ne 1p a.py", "read:a.py"),
        ("sed -Ei.bak s/a/b/ a.py; sed -i '' -e s/a/b/ b.py", "edit:a.py edit:b.py"),
        ("sed -i .bak s/a/b/ a.py; sed -EI .orig -e s/a/b/ b.py", "edit:a.py edit:b.py"),
        ("sed -i -e s/a/b/ .env a.py", "edit:.env edit:a.py"),
        ("gsed -i s/a/b/ a.py; ggrep x b.py; grm c.py", "edit:a.py search:b.py read:b.py remove:c.py"),
        (
            "gcp a.py b.py; gln -s c.py d.py; gtimeout 5 gcat e.py",
            "write:b.py load:a.py write:d.py read:e.py",
        ),
        ("ditto --arch arm64 a.py gen/x.py; trash -v b.py", "write:gen/x.py load:a.py remove:b.py"),
        ("cp -cX a.py b.py; install -f uchg c.py d.py", "write:b.py load:a.py write:d.py load:c.py"),
        ("rsync -rt a.py gen/", "write:gen/a.py load:a.py"),
        ("base64 -b 64 -i a.png -o a.txt; md5 -q b.py; stat -f %m c.py", "write:a.txt read:a.png read:b.py"),
        ("echo a.py | xargs -J % -S 999 cp % gen/", "write:gen/a.py load:a.py"),
        ("find -x -s -E gen -delete", "search:gen remove:gen"),
        ("find gen -exec trash {} +", "search:gen remove:gen"),
        ("arch -arm64 rm a.py; caffeinate -t 9 xcrun --sdk macosx rm b.py", "remove:a.py remove:b.py"),
        ("perl -pi -e s/a/b/ a.py", "edit:a.py"),
        ("cd src && echo x >> a.py 2>/dev/null >&2", "edit:src/a.py"),
        ("cat <<E | tee -a a.py > b.py && cat c.py\ncat d.py\nE", "edit:a.py write:b.py read:c.py"),
        (
            "cp a.py b.py lib/; mv c.py d.py",
            "write:lib/a.py write:lib/b.py load:a.py load:b.py write:d.py remove:c.py",
        ),
        ("sort -o out.txt in.txt", "write:out.txt read:in.txt"),
        ("sudo -u app env A=1 nice -n 5 bash -ec 'cd src; cat a.py'", "read:src/a.py"),
        ("cd web && cat a.py &\ncat b.py", "read:web/a.py read:b.py"),
        ("perl -Mstrict -Ilib -ne print a.py", "read:a.py"),
        (
            "git rm -n a.py; git mv --dry-run b.py c.py; rsync -an d.py gen/; cp -n e.py f.py",
            "write:f.py load:e.py",
        ),
        ("xvfb-run -a -s '-screen 0' rm a.py; wsl -d Ubuntu rm b.py", "remove:a.py remove:b.py"),
        (
            "apply_patch <<'E'\n*** Update File: a.py\n*** Move to: b.py\n*** Add File: c.py\n+c\n"
            "*** Delete File: d.py\nE",
            "remove:a.py edit:b.py write:c.py remove:d.py",
        ),
        ("sh <<E\ncat a.py\nE", "read:a.py"),
        ("docker exec app cat a.py; ssh host 'cat b.py'", ""),
    ],
)
def test_effects(command, expected):
    assert effects(command) == expected


def test_a_cd_that_can_succeed_has_no_use_for_its_fallback(tmp_path):
    (tmp_path / "src").mkdir()
    assert effects("cd src || cd lib; cat a.py", str(tmp_path)) == "read:src/a.py"


def test_each_heredoc_of_a_line_has_its_own_text():
    line = understand("cat > a <<'E' && true && cat > b <<'E'\none\nE\ntwo\nE", ROOT, ROOT)
    assert [effect.content for effect in line.effects] == ["one\n", "two\n"]


@pytest.mark.parametrize(
    ("command", "written"),
    [
        ("cp -r old/gen src/", "write:src/gen/a.py"),
        ("cp -r old/gen/. src", "write:src/a.py"),
        ("cp -r old new", ""),
        ("rsync -a old/ host:src/", ""),
        ("rsync -a old/ src/", "write:src/gen/a.py"),
        ("rsync -a old src/", "write:src/old/gen/a.py"),
        ("rsync -a --exclude gen old/ src/", ""),
        ("ln -s old/gen src/", ""),
    ],
)
def test_copying_a_folder_names_the_files_that_it_overwrites(box, command, written):
    for folder in ("old/gen", "src", "src/gen", "src/old/gen"):
        box.write(f"{folder}/a.py", "")
    assert " ".join(each for each in effects(command, str(box.root)).split() if ".py" in each) == written


def test_globs_expand_unless_quoted(tmp_path):
    for name in ("a.py", "b.py", "[id].ts", "i.ts"):
        (tmp_path / name).touch()
    assert effects("cat *.py '[id].ts'", str(tmp_path)) == "read:a.py read:b.py read:[id].ts"


@pytest.mark.parametrize(
    ("command", "may_write"),
    [
        ("git status && cat a | sort | head; ls > /dev/null 2>&1", False),
        ("git pull", False),
        ("find . -delete", True),
        ("awk '{system(\"make\")}' a", True),
        ("echo $(make)", True),
        ('echo x > "$OUT"', True),
        ("find . | xargs sed -i s/a/b/", True),
        ("git commit -m x", True),
    ],
)
def test_which_commands_may_write(command, may_write):
    assert understand(command, ROOT, ROOT).may_write() == may_write


@pytest.mark.parametrize(
    ("phrase", "command", "expected"),
    [
        ("git push --force", "git -c a=b push --force origin", True),
        ("git push --force", "git push; rm --force x", False),
        ("git push", "git --no-pager stash push", False),
        ("rm -rf", "rm -f -r x", True),
        ("rm -rf", "rm -r x", False),
        ("deploy --env=prod", "deploy --env prod", True),
        ("pytest", "/opt/venv/bin/pytest", True),
        ("pytest", "cat docs/pytest; which pytest", False),
        ("manage.py migrate", "python3 ./app/manage.py migrate", True),
        ("npm test", "gh pr create --title 'npm test' --body \"$(cat <<E\nnpm test\nE\n)\"", False),
        ("npm test", "git commit -am npm # npm test", False),
        ("npm test", "printf 'npm test\\n' > run.sh", False),
        ("npm test", "echo npm test | sh", True),
        ("npm test", 'C="npm test"; $C', True),
        ("npm test", 'echo "$(npm test)"', True),
        ("npm test", "ssh -p 22 host 'cd app && npm test'", True),
        ("npm test", "python3 - <<E\nos.system('npm test')\nE", True),
        ("npm test", "npm test )( '", True),
    ],
)
def test_command_phrases(phrase, command, expected):
    assert fires(phrase, command) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git push --force # not --force-with-lease", True),
        ("git push \\\n  --force", True),
        ("sudo /usr/bin/git 'push' --force", True),
        ("git push && rm --force x", False),
        ("git push origin $(pick-branch --force)", False),
        ("git push origin $(pick-branch --all) --force", True),
        ("echo $(git push --force)", True),
        ("docker compose --env-file .e exec app git push --force", True),
        ("bash -c \"git commit -m 'git push --force'\"", False),
        ("M='never git push --force'; git commit -m \"$M\"", False),
        ("cat > notes.md <<E\ngit push --force\nE", False),
        ("cat <<E | python3\nrun('git push --force')\nE", True),
    ],
)
def test_command_checks(command, expected):
    assert bool(in_sample(load_fields(memory("m", check=no_force())).rule["check"], command)) == expected


def test_a_pattern_sees_the_operands_in_a_substitution():
    check = no_force(
        if_command=r"^rm .*\.env", unless_command=None, examples={"violates": "rm .env", "passes": "rm a"}
    )
    assert in_sample(load_fields(memory("m", check=check)).rule["check"], "rm $(find . -name .env)")


def test_examples_decide_whether_a_pattern_sees_the_flags_in_a_substitution():
    examples = {"violates": "kill $(lsof -t -i :80)", "passes": "kill 12"}
    check = no_force(if_command=r"^kill .*lsof -t", unless_command=None, examples=examples)
    assert in_sample(load_fields(memory("m", check=check)).rule["check"], "kill -9 `lsof -t -i :443`")


def test_examples_decide_whether_a_wrapper_excuses_a_command():
    source = no_force(
        if_command="^pytest", unless_command="", examples={"violates": "pytest", "passes": "uv run pytest"}
    )
    check = load_fields(memory("m", check=source)).rule["check"]
    assert [bool(in_sample(check, line)) for line in ("cd a && pytest", "uv run pytest -q")] == [True, False]


COMMANDS = st.sampled_from(
    ["cat a.py", "sed -i s/a/b/ src/a.py", "grep -rn x src", "cp a.py b.py", "npm test"]
)
QUOTES = st.sampled_from(["{}", "'{}'", '"{}"', "''{}", "$'{}'"])
WRAPPERS = st.lists(
    st.sampled_from(["sudo", "env A=1", "timeout 5", "uv run", "npx -y", "time", "sh -c"]), max_size=4
)
PROSE = st.lists(
    st.sampled_from(["cat z.py", "npm test", "> z.py", ";", "|", "'", '"', "$(", "é", "#"]), max_size=6
)


@given(COMMANDS, st.data(), WRAPPERS, PROSE.map(" ".join))
def test_quoting_wrappers_and_prose_change_nothing(command, data, wrappers, prose):
    dressed = " ".join(data.draw(QUOTES).format(word) for word in command.split())
    for wrapper in wrappers:
        dressed = f"{wrapper} {shlex.quote(dressed) if wrapper == 'sh -c' else dressed}"
    dressed = f"echo {shlex.quote(prose)}; {dressed} && git commit -m {shlex.quote(prose)} # {prose}"
    assert effects(dressed) == effects(command)
    assert fires("npm test", dressed) == (command == "npm test")


FRAGMENTS = [*"\"'`\\$(){}[]|&;<>#*~= \né\ud800\0", "<<E", "\nE\n", "$(", "${", "2>", "a=", "-c", "-i", "--"]
PROGRAMS = "cat sed sh git show cd for in do done xargs -I find -exec mv printf %s"
FRAGMENTS += [f" {word} " for word in PROGRAMS.split()]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), st.booleans())
def test_no_input_raises(text, powershell):
    line = understand(text, ROOT, ROOT, powershell=powershell)
    assert command_texts(line).lines
    assert all(invocations(command) and path_arguments(command) is not None for command in line.commands)


@pytest.mark.parametrize(
    "noise",
    [
        "$(" * 5000 + "a" + ")" * 5000,
        "(" * 100_000,
        "a && " * 200_000 + "a",
        "echo " + "x" * 1_000_000,
        "echo" + " x" * 500_000,
        "a=x;" + "a=$a$a;" * 100 + "true",
        "for a in {1..50}; do " * 8 + "x; " + "done; " * 8 + "true",
        "cat" + " <<E" * 3000 + "\n",
        "$(cat <<E\n" * 2000,
        "sudo " * 10_000,
    ],
    ids=lambda noise: noise[:12],
)
def test_huge_and_deep_lines_end_and_still_count_as_runs(box, agent, noise):
    box.remember("m", on("run", commands=["npm publish"]))
    assert agent.intend(f"npm publish; {noise}").memories == ["m"]


def test_the_directly_loaded_grammar_gives_the_public_ones_trees(box):
    source = "cd a && cat <<E | sh\n" + "echo $(ls) é\n" * 900 + "E\n"
    script = (
        "from dd_hooks.shell.grammar import parse; import sys; print(parse(sys.stdin.buffer.read(), 1e18))"
    )
    direct = box.run([sys.executable, "-c", script], stdin=source).stdout
    public = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language())).parse(source.encode())
    assert direct.strip() == str(public.root_node)


@pytest.mark.parametrize("between", ["\n", " # why\n", "\n\n# why\n"])
def test_the_lines_after_a_long_pipeline_are_commands_of_their_own(between):
    line = understand(f"a 2>&1 | b | tail -8{between}echo c\nlint 2>&1 | d", None, "")
    assert [command.words[0].value for command in line.commands] == ["a", "b", "tail", "echo", "lint", "d"]
