"""The life of a memory, by command line."""

import hashlib
import json

import jsonschema
import pytest

from tests.support.sandbox import memory, no_force, no_print, on, proposal


def statuses(box):
    return {name: fields["status"] for name, fields in box.stored().items()}


def editor(box, *scripts):
    """An editor that runs the next sed script each time that it is opened, and keeps what it was shown."""
    program = box.home / "editor"
    cases = "".join(f"{number}) sed -i '{script}' \"$1\";;\n" for number, script in enumerate(scripts))
    program.write_text(f'#!/bin/sh\nn=$(ls ~ | grep -c shown)\ncp "$1" ~/shown$n\ncase $n in\n{cases}esac\n')
    program.chmod(0o755)
    return str(program)


def test_add_from_flags_is_live_and_valid(box, agent):
    box.write("src/a.py", "one\r\n")
    flags = ["--title", "Größe", "--body", "Body<m>", "--not-derivable", "Why", "--path", "src/**"]
    added = box.json("add", *flags, "--evidence", "src/a.py")["memory"]
    jsonschema.validate(added, box.json("schema"))
    assert (added["topic"], added["review"]["accepted"]["by"]) == ("fact/grosse", "person")
    assert added["evidence"][0]["sha256"] == hashlib.sha256(b"one\n").hexdigest()
    assert "check" not in added
    assert agent.read("src/a.py").memories == ["m"]


def test_add_from_stdin_puts_spelling_right_and_supersedes_the_topic(box):
    box.remember("old", topic="sample/m")
    given = proposal("m", {"on": "Write", "paths": "src/**"}, kind="Trap")
    added = box.json("add", stdin=json.dumps(given))["memory"]
    assert (added["kind"], added["triggers"], added["replaces"]) == ("trap", [on("write", "src/**")], "old")
    assert statuses(box) == {"old": "superseded", added["id"]: "active"}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"not_derivable": ""}, "not_derivable: a live memory must"),
        ({"triggers": [on("read", *"abcdefghijklm")]}, "triggers[0].paths: has 13 entries"),
        ({"triggers": [on("read", "a", not_path=["b"])]}, "triggers[0].not_path: is not a field"),
        ({"id": "../escape"}, "id: '../escape' should be"),
        ({"body": "token ghp_" + "a1" * 18}, "body: line 1 looks like a credential"),
        (
            {"evidence": [{"type": "file", "path": "../home/.gitconfig", "summary": "s"}]},
            "outside the project",
        ),
    ],
)
def test_what_cannot_be_written_is_refused_by_field(box, fault, message):
    assert message in box.cli("add", "-", stdin=json.dumps(proposal("m") | fault), code=2)
    assert box.stored() == {}


def test_a_revision_shows_as_a_diff_and_accepting_it_supersedes(box):
    box.remember("old", topic="db/pool")
    box.remember("new", topic="db/pool", status="candidate", replaces="old")
    assert '-body = "Body<old>"\n+title = "About new"\n+body = "Body<new>"' in box.cli("show", "ne")
    box.cli("accept", "db/pool")
    assert statuses(box) == {"old": "superseded", "new": "active"}
    assert "archive new first" in box.cli("restore", "old", code=2)


def test_restore_returns_to_the_earlier_status(box):
    for status in ("candidate", "active", "contested"):
        box.remember(status, status=status)
        box.cli("reject" if status == "candidate" else "archive", status)
    assert set(statuses(box).values()) == {"archived"}
    assert box.json("list") == []
    for name in statuses(box):
        assert box.json("restore", name)["memory"]["status"] == name


def test_a_dispute_is_delivered_as_such_until_it_is_settled(box):
    box.remember("m", on("read", "a"))
    box.cli("dispute", "m", "--reason", "Not since the upgrade")
    assert "Not since the upgrade" in box.cli("show", "m")
    assert "[DISPUTED]" in box.agent("one").read("a").text
    box.cli("accept", "m")
    assert "[DISPUTED]" not in box.agent("two").read("a").text


def test_a_rewrite_keeps_unknown_keys_and_layout(box):
    fields = memory("m", on("read", "a", mine=1), owner={"team": None}, origin="model_initiated")
    box.commit({".dd/memories/m.json": json.dumps(fields, indent=4).replace("\n", "\r\n") + "\r\n"})
    box.cli("edit", "m", "--title", "New")
    changed = [line.split('"')[1] for line in box.sh("git diff -U0").splitlines() if line.startswith("+ ")]
    assert changed == ["title", "origin"]


def test_the_editor_reopens_with_the_error(box):
    box.remember("m", check=no_print())
    box.cli("edit", "m", EDITOR=editor(box, 's/"trap"/"tip"/; s/About m/Typed/', 's/"tip"/"fact"/'))
    assert (box.home / "shown1").read_text().startswith("# ERROR: kind: should be")
    assert box.stored()["m"] | {"updated": ""} == memory(
        "m", check=no_print(), kind="fact", title="Typed", updated=""
    )


def test_giving_up_in_the_editor_keeps_the_text(box):
    box.remember("m")
    draft = box.cli("edit", "m", code=2, EDITOR=editor(box, 's/"About m"/"Typed/')).split()[-1]
    box.sh(f'sed -i \'s/"Typed/"Typed"/\' {draft}')
    assert box.json("edit", "m", draft)["memory"]["title"] == "Typed"


def test_merge(box):
    box.remember("a", on("read", "a"))
    box.remember("b", on("read", "b"), check=no_print())
    merged = box.json("merge", "a", "b")["memory"]
    assert (merged["triggers"], merged["check"]) == ([on("read", "a"), on("read", "b")], no_print())
    assert statuses(box) == {"a": "active", "b": "archived"}


def test_finding_memories(box):
    box.remember("ab1", title="Pool size", body="Retries wait.")
    box.remember("ab2", title="Retry policy")
    box.write(".dd/memories/bad.json", "{")
    assert [found["id"] for found in box.json("recall", "retry")] == ["ab2", "ab1"]
    assert "could mean 2 memories" in box.cli("show", "ab", code=2)
    assert "bad.json: is not valid JSON" in box.cli("show", "bad", code=2)
    assert "bad.json is left out" in box.cli("list")


FLAGS = ["--body", "Body", "--not-derivable", "Why"]


@pytest.mark.parametrize(
    ("glob", "remedy"),
    [
        ("src/apii/**", "perhaps you meant src/api/**"),
        ("src/later/**", "if its files are yet to be written"),
        ("*.py", "write **/*.py"),
        ("src/**.py", "write src/**/*.py"),
        ("{root}/src/api/**", "write src/api/**"),
        ("src/api/**,lib/**", "an entry of its own"),
        ("!src/api/a.py", "put src/api/a.py in not_paths"),
    ],
)
def test_a_glob_that_matches_nothing_is_pointed_out_as_it_is_added(box, glob, remedy):
    box.write("src/api/a.py", "")
    assert remedy in box.cli("add", *FLAGS, "--title", "T", "--path", glob.format(root=box.root))


def test_a_glob_that_the_shell_expanded_is_refused(box):
    box.commit({"a.py": "", "b.py": ""})
    assert "in quotes" in box.cli("add", *FLAGS, "--title", "T", "--path", "a.py", "b.py", code=2)


def test_a_derived_topic_is_shared_only_by_the_same_title(box):
    titles = ["Ошибка оплаты", "Сбой базы", "long " * 13 + "one", "long " * 13 + "two"]
    for title in titles * 2:
        box.cli("add", *FLAGS, "--title", title, "--keyword", "deploy")
    assert sorted(each["title"] for each in box.json("list")) == sorted(titles)


def test_a_trigger_flag_changes_its_own_field_only(box):
    box.remember("one", on("edit", "src/**"))
    assert "+symbols = [" in box.cli("edit", "one", "--symbol", "pool")
    box.cli("edit", "one", "--on", "edit,write")
    assert box.stored()["one"]["triggers"] == [on("edit write", "src/**", symbols=["pool"])]
    box.remember("two", triggers=[on("read", "a"), on("read", "b")])
    assert "which of its 2 clauses" in box.cli("edit", "two", "--path", "c", code=2)


def test_a_revision_is_announced_and_warned_if_it_drops_the_check(box):
    box.remember("m", check=no_print())
    revision = box.json("add", "--candidate", stdin=json.dumps(proposal("m", body="New")))
    assert [warning["code"] for warning in revision["warnings"]] == ["check_dropped"]
    assert f"dd-hooks show {revision['memory']['id'][:8]}" in box.cli("show", "sample/m")


def test_an_invalid_file_is_named_to_whoever_looks_for_its_memory(box):
    box.remember("broken", status="actve")
    for arguments in (["edit", "bro", "--title", "T"], ["show", "sample/broken"]):
        assert "broken.json" in box.cli(*arguments, code=2)
    assert "broken.json is left out" in box.cli("explain", "--prompt", "Hello")


def test_refusals_say_what_to_type_instead(box):
    box.remember("m", status="candidate", not_derivable="")
    assert "dd-hooks edit m --not-derivable" in box.cli("accept", "m", code=2)
    assert "Did you mean 'init'?" in box.cli("inti", code=2)
    box.commit()
    assert "knows no commit origin/main" in box.cli("check", "--base", "origin/main", code=2)
    box.configure(gaurd="traps", owner="billing")
    assert [each["remedy"] for each in box.json("health")["findings"]] == ["write it as guard"]


def test_obligations_and_protected_paths_need_no_toml(box, tools):
    words = ["--body", "Why", "--not-derivable", "Only we know."]
    lint = ["--if-changed", "*.go", "--unless-ran", "make lint", "--before", "git push"]
    assert "`git push` is paused once, unless it runs `make lint`" in box.cli(
        "add", "--title", "Lint", *lint, *words
    )
    box.cli(
        "add", "--title", "Env", "--protect", ".env*", "--on", "read", "--not-path", ".env.example", *words
    )
    edited = box.json("edit", "fact/env", "--enforce", "ask")["memory"]
    assert (edited["triggers"], edited["check"]) == (
        [],
        {
            "if_touched": [".env*"],
            "on": ["read"],
            "not_paths": [".env.example"],
            "say": "Env",
            "enforce": "ask",
        },
    )
    assert "add unless_ran" in box.cli("add", "--title", "Half", *lint[:2], *words, code=2)
    tools.memory_propose(
        topic="a/b", kind="trap", title="T", body="B", not_derivable="N", check=edited["check"]
    )


@pytest.mark.parametrize("say", [None, "Ask first."])
def test_what_only_repeated_the_title_follows_it(box, say):
    flags = ["--say", say] if say else []
    rule = box.json("add", "--title", "Ask the owner", "--never", "git push", *flags)["memory"]
    edited = box.json("edit", rule["id"], "--title", "Ask the team")["memory"]
    assert edited["check"]["say"] == edited["body"] == (say or "Ask the team")


@pytest.mark.parametrize(
    ("theirs", "code"), [("s/Body<m>/Theirs/", 0), ("s/About m/Theirs/", 2), ("s/active/archived/", 2)]
)
def test_a_change_made_while_the_editor_is_open_is_kept(box, theirs, code):
    box.remember("m")
    program = box.home / "editor"
    stored = box.root / ".dd/memories/m.json"
    program.write_text(f"#!/bin/sh\nsed -i 's/About m/Mine/' \"$1\"\nsed -i '{theirs}' '{stored}'\n")
    program.chmod(0o755)
    box.cli("edit", "m", code=code, EDITOR=str(program))
    assert theirs.split("/")[2] in stored.read_text()
    assert ("Mine" in stored.read_text()) == (code == 0)


def test_what_is_given_does_not_follow_the_title(box):
    rule = box.json("add", "--title", "Ask", "--never", "git push")["memory"]["id"]
    edited = box.json("edit", rule, "--title", "Pushing", "--say", "Ask")["memory"]
    assert (edited["check"]["say"], edited["body"]) == ("Ask", "Ask")
    edited = box.json("edit", rule, "--say", "No pushes", "--body", "Ask")["memory"]
    assert (edited["check"]["say"], edited["body"]) == ("No pushes", "Ask")


def test_trying_again_after_a_conflict_leaves_the_others_edit_to_another_field(box):
    box.remember("m")
    program = box.write(
        box.home / "editor",
        "#!/bin/sh\n"
        "sed -i 's/About m/Mine/' \"$1\"\n"
        "sed -i 's/About m/Theirs/; s/Body<m>/Their body/' .dd/memories/m.json\n",
    )
    program.chmod(0o755)
    draft = box.cli("edit", "m", code=2, EDITOR=str(program)).split()[-1]
    edited = box.json("edit", "m", draft)["memory"]
    assert (edited["title"], edited["body"]) == ("Mine", "Their body")


def test_a_removal_that_a_draft_cannot_hold_is_named_after_a_conflict(box):
    box.remember("m", check=no_force())
    program = box.write(
        box.home / "editor",
        "#!/bin/sh\n"
        "sed -i 's/About m/Mine/; /^.check/,$d' \"$1\"\n"
        "sed -i 's/About m/Theirs/' .dd/memories/m.json\n",
    )
    program.chmod(0o755)
    assert "remove `check` again" in box.cli("edit", "m", code=2, EDITOR=str(program))


def test_a_trigger_flag_changes_only_its_own_field_of_a_files_clause(box):
    box.remember("m", on("read", "old/**"))
    given = proposal("new", on("edit", "src/**"))
    added = box.json("add", "-", "--symbol", "pool", stdin=json.dumps(given))["memory"]
    triggers = json.dumps({"triggers": given["triggers"]})
    edited = box.json("edit", "m", "-", "--symbol", "pool", stdin=triggers)["memory"]
    assert added["triggers"] == edited["triggers"] == [on("edit", "src/**", symbols=["pool"])]


@pytest.mark.parametrize(
    ("triggers", "message"),
    [([on("read", "a"), on("read", "b")], "which of its 2 clauses"), (["src/**"], "triggers[0]")],
)
def test_a_trigger_flag_drops_none_of_a_files_clauses(box, triggers, message):
    given = json.dumps(proposal("m") | {"triggers": triggers})
    assert message in box.cli("add", "-", "--symbol", "pool", stdin=given, code=2)
