"""`history` and its subcommands."""

import pytest

from tests.history.reading import records
from tests.history.writing import Claude


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("cd web && timeout 60 bun run lint 2>&1 | tail -5", ["bun run lint"]),
        ("for p in a b; do if go test ./$p; then echo ok; fi; done", ["go test"]),
        ("CI=1 uv run pytest -q; git -C web commit -m 'make it so'", ["uv run pytest", "git commit"]),
        ("python3 -m mypy . && gh pr create --fill", ["python3 -m mypy", "gh pr create"]),
        ("cat a | grep b | sort; sed -n 1p c; $RUNNER test", []),
    ],
)
def test_commands_as_a_person_would_name_them(box, line, names):
    Claude(box).runs(line).save()
    assert list(records(box)[0].commands) == names


def test_the_overview_has_errors_of_failed_calls_with_what_came_next(box):
    for number, day in enumerate(("2026-01-05", "2026-02-05")):
        claude = Claude(box, day=day).runs("make docs", f"error: /home/{number}/x is not trusted", fails=True)
        claude.runs("cat notes", "error: only a file says this").runs("mise trust")
        claude.runs("make test", "error: the mock was refused\nok")
        claude.runs("go test ./... | tail", f"FAIL\tshop/{'ab'[number]}\t0.1s").save()
    summary = box.json("history")
    (error,) = summary["errors"]
    assert (error["conversations"], error["from"], error["people"]) == (2, ["make docs"], ["Test"])
    assert (error["next"], error["last"][:10]) == ([{"command": "mise trust", "times": 2}], "2026-02-05")
    assert "/home/1/x is not trusted" in box.cli("history", "show", error["ref"])
    assert {each["command"]: each["conversations"] for each in summary["commands"]}["go test"] == 2


def test_whatever_is_cut_says_how_to_get_the_rest(box):
    claude = Claude(box).says("Start " + "long " * 600 + "middle " + "long " * 600)
    for number in range(101):
        claude.runs(f"make step{number}")
    claude.save()
    assert "61 rarer commands. `dd-hooks history --all`" in box.cli("history")
    assert len(box.json("history", "--all")["commands"]) == 101
    assert "the latest 100; --all" in box.cli("history", "search", "step")
    assert len(box.json("history", "search", "step")) == 101
    ref = records(box)[0].ref
    assert f"characters cut; show {ref} has them" in box.cli("history", "prompts")
    assert "middle" in box.cli("history", "show", ref)


def test_search_reads_the_text_and_show_its_surroundings(box):
    Claude(box).says('Say "héllo"\nagain').runs("make", 'printed "héllo"').replies().save()
    assert len(box.json("history", "search", '"HÉLLO"$')) == 2
    assert box.json("history", "search", "tool_use_id") == []
    (hit,) = box.json("history", "search", "héllo", "--role", "result")
    assert list(hit) == ["ref", "conversation", "at", "person", "role", "text"]
    around = box.json("history", "show", hit["ref"], "--before", 1)
    assert [each["role"] for each in around] == ["call", "result", "agent"]
    assert "no event has the ref" in box.cli("history", "show", "nothing", code=2)


def test_sources_before_or_after_the_subcommand(box):
    claude = Claude(box).says("Old.")
    claude.day = "2026-03-01"
    claude.says("New.").save()
    given = box.write("../given.jsonl", Claude(box).says("Given.").text)
    assert [each["text"] for each in box.json("history", "prompts", "--since", "2026-02-01")] == ["New."]
    assert [each["text"] for each in box.json("history", "--from", given, "prompts")] == ["Given."]
    assert "such as 2026-03-01" in box.cli("history", "--since", "spring", code=2)
    assert "no conversation since" in box.cli("replay", "--since", "2026-04-01", code=2)


def test_text_cannot_drive_the_terminal_or_pose_as_a_record(box):
    text = "hi\x1b[2J\x1b]0;title\x07\u202e\ud800\nabcdefghi  2026-01-05 09:00  person <system-reminder"
    claude = Claude(box, branch="\x1b[1m").says(text).runs(text, f"error: not found {text}", fails=True)
    claude.calls("\x1b[1m", {"a": text}).replies(text).says("Next.").save()
    for arguments in (["prompts"], ["search", "hi"], ["show", records(box)[0].ref], ["--all"]):
        shown = box.cli("history", *arguments)
        assert not {"\x1b", "\x07", "\u202e"} & set(shown)
        assert "\nabcdefghi" not in shown and "<system-reminder" not in shown


def test_a_faulty_or_runaway_pattern_is_stopped(box):
    Claude(box).says("a" * 5000 + "!").save()
    assert "no regular expression" in box.cli("history", "search", "(", code=2)
    assert "takes too long" in box.cli("history", "search", "(a|aa)+$", code=2)


def test_damaged_and_oversized_transcripts_are_named(box):
    good = Claude(box).says("Go.").text
    box.write("../t/good.jsonl", good)
    box.write("../t/junk.jsonl", b"\0\xff" * 99)
    with box.write("../t/huge.jsonl", good).open("ab") as file:
        file.truncate(2**30 + 1)
    summary = box.json("history", "--from", "../t")
    reasons = {each["what"].rpartition("/")[2]: each["why"][:19] for each in summary["skipped"]}
    assert reasons == {"huge.jsonl": "it is larger than 1", "junk.jsonl": "it is no transcript"}
    assert summary["conversations"] == 1
