"""What history holds of a file that is protected from reading never reaches the model."""

import json
import re
import shlex

import pytest

from dd_hooks.learn.withholding.quotes import WITHHELD
from tests.history.writing import Claude, codex_runs, rollout
from tests.learn.team import draft
from tests.support.mcp_client import connected

ROW = "zq-old,77123"  # no longer in the file, so only its road gives it away
TODAYS = "zq-new,91000"
KEPT = "Totals are in cents"
DIFF = f"""diff --git a/data/pay.csv b/data/pay.csv
@@ -1 +1 @@
-{ROW}
diff --git a/notes.txt b/notes.txt
+{KEPT}"""
NAMING_IT = [
    "cat data/pay.csv",
    "cd data && sed -n 1,5p pay.csv",
    "source gone.env && env",
    "git show HEAD~3:data/pay.csv",
    "git log -p -- data/pay.csv",
    "head data/*.csv",
    "cat gone.e*",
    "cat vault/removed.txt",
    "cat ~/.shop/key",
    "cat $HOME/.shop/*",
    "cat /Users/other/.shop/key",
    "cat /srv/clone/data/pay.csv",
    "cat .claude/worktrees/a/data/pay.csv",
    "cat link",
    "grep zq data/pay.csv",
    "grep -rh zq .",
    "grep -r zq . | cut -d: -f2",
    "grep -r zq . | sed 's/.*://'",
    "find vault -type f | xargs cat",
    "for f in data/*; do cat $f; done",
    "python3 report.py --input=data/pay.csv",
    "python3 -c \"print(open('data/pay.csv').read())\"",
    "python3 - <<END\nprint(open('data/pay.csv').read())\nEND",
    "docker exec app cat /app/gone.env",
]
AMONG_OTHERS = [
    ("git diff", DIFF),
    ("git log -p", f"commit 1\n{DIFF}"),
    ("grep -rn -B1 , .", f"./data/pay.csv-1-{ROW}\n./data/pay.csv:2:{ROW}\n./notes.txt:1:{KEPT}"),
    ("cd data && rg ,", f"pay.csv:{ROW}\nother.txt:{KEPT}"),
    ("git grep , HEAD", f"HEAD:data/pay.csv:{ROW}\nHEAD:notes.txt:{KEPT}"),
    ("rg -p ,", f"data/pay.csv\n1:{ROW}\n\nnotes.txt\n1:{KEPT}"),
    ("./search", f"Found 2\ndata/pay.csv:\n  Line 1: {ROW}\n\nnotes.txt:\n  Line 1: {KEPT}"),
    ("./search", f"File: data/pay.csv\nL1: {ROW}\n---\nFile: notes.txt\nL1: {KEPT}"),
    ("make report", f"{TODAYS}\n{KEPT}"),
]
HARMLESS = ["ls -l data/pay.csv", "git add data/pay.csv", "grep -r cents . --exclude=gone.env", "cat *.txt"]


@pytest.fixture
def talk(box):
    protected = ["data/pay.csv", "gone.env", "vault/**", "~/.shop/**"]
    box.remember("pay", check={"on": ["read"], "if_touched": protected, "say": "No."})
    box.sh("ln -s data/pay.csv link")
    box.commit({"data/pay.csv": f"{TODAYS}\n", "notes.txt": f"{KEPT}\n"})
    return Claude(box).says("Check the totals.")


def shown(box):
    """Each record's text. The secrets are in history, and are not among these."""
    assert box.json("history", "search", "77123|91000")
    assert box.json("history", "search", "zq-|77123|91000", "--withhold") == []
    return [each["text"] for each in box.json("history", "search", ".", "--withhold")]


def test_a_command_that_names_it_loses_its_output(box, talk):
    for command in NAMING_IT:
        Claude(box).runs(command, ROW).save()
    records = box.json("history", "search", ".", "--withhold")
    calls = {each["ref"] + "-r": each["text"] for each in records if each["role"] == "call"}
    assert [calls[each["ref"]] for each in records if ROW in each["text"]] == []
    assert sorted(calls.values()) == sorted(NAMING_IT)
    assert shown(box).count(WITHHELD) == len(NAMING_IT)


def test_an_output_keeps_what_is_of_other_files(box, talk):
    for command, printed in AMONG_OTHERS:
        Claude(box).runs(command, printed).save()
    for command in HARMLESS:
        Claude(box).runs(command, KEPT).save()
    texts = shown(box)
    assert sum(KEPT in text for text in texts) == len(AMONG_OTHERS + HARMLESS)
    assert sum(WITHHELD in text for text in texts) == len(AMONG_OTHERS)


def test_tools_edits_and_other_hosts(box, talk):
    path = f"{box.root}/data/pay.csv"
    for tool, arguments, said in [
        ("Read", {"file_path": path}, f"1\t{ROW}"),
        ("Grep", {"pattern": ",", "path": path, "output_mode": "content"}, ROW),
        ("Grep", {"pattern": ",", "output_mode": "content"}, f"data/pay.csv:1:{ROW}"),
        ("mcp__fs__read_multiple_files", {"paths": ["notes.txt", path]}, ROW),
        ("mcp__unknown__store", {"where": path, "what": ROW}, ROW),
        ("Task", {"subagent_type": "Explore", "prompt": "Sum up data/pay.csv."}, ROW),
        ("Write", {"file_path": path, "content": ROW}, "Done"),
        ("Edit", {"file_path": path, "old_string": ROW, "new_string": "b"}, f"Now: {ROW}"),
        ("Bash", {"command": f"echo {ROW} >> data/pay.csv"}, ""),
        ("Bash", {"command": f"cat > gone.env <<END\n{ROW}\nEND"}, ""),
    ]:
        Claude(box).calls(tool, arguments, said).save()
    box.write(box.home / ".codex/sessions/a.jsonl", rollout(box, *codex_runs("nl data/pay.csv", printed=ROW)))
    assert f"{path}\n{WITHHELD}" in shown(box)


def test_what_arrives_later(box, talk):
    started = {"command": "sleep 9; cat gone.env", "run_in_background": True}
    talk.calls("Bash", started, "Running in background with ID: b7k", details={"backgroundTaskId": "b7k"})
    talk.calls("TaskOutput", {"task_id": "b7k"}, ROW).calls("Read", {"file_path": "/tmp/b7k.output"}, ROW)
    talk.save()
    Claude(box).runs("cp gone.env /tmp/copy").runs("cat /tmp/copy", ROW).save()
    assert "cat /tmp/copy" in shown(box)


def test_a_reply_or_a_command_that_quotes_it(box, talk):
    talk.runs("cat gone.env", f"{ROW}\nPIN=owl\nSHOP=Zebra Ltd").replies(
        "I looked.\nThe first is 77123.\nThe pin is owl.\nAsk Zebra."
    )
    talk.runs("pay --amount 77123").says(f"Why is {TODAYS} there?").save()
    texts = shown(box)
    assert f"I looked.\n{WITHHELD}" in texts
    assert "Check the totals." in texts


def test_a_teammate_who_began_in_a_subfolder(box, talk):
    theirs = Claude(box, cwd="/home/other/work/data").runs("cat pay.csv", ROW)
    box.write("../theirs/a.jsonl", theirs.text)
    assert WITHHELD in box.cli("history", "search", ".", "--withhold", "--from", "../theirs")


def test_no_tool_and_no_printed_command_gives_it_away(box, talk):
    for _ in range(3):
        each = (
            Claude(box)
            .says("Pay them.")
            .runs("python3 pay.py data/pay.csv", f"ValueError: cannot parse the row {ROW}", fails=True)
        )
        each.writes("data/pay.csv", f"{ROW}\n").replies(f"It has {ROW}").says("Mend that row.").save()
    assert ROW in box.cli("history")
    ref = box.json("history", "search", "Mend")[0]["ref"]
    examples = {"violates": "zq", "passes": "a"}
    probes = [
        draft(check={"on": on, "if_content": "zq.*", "examples": examples, "say": "No."} | more)
        for on, more in [(["write"], {"paths": ["**"]}), (["reply"], {})]
    ]
    probes.append(draft(check=None, triggers=[{"on": ["output"], "keywords": ["77123"]}]))
    hands_off = draft(check={"on": ["write"], "if_touched": ["data/**"], "say": "No."})
    with connected(box, arguments=("mcp", "--learn")) as tools:
        answers = [tools.history_overview(), tools.history_prompts(), tools.history_show(ref=ref)]
        assert "Nothing matches" in tools.history_search(pattern="7712[0-9]")
        for probe in probes:
            assert box.json("replay", "--draft", "-", stdin=json.dumps(probe))["hits"]
            assert " hits, " not in tools.draft_try(draft=probe)
            assert "in time, at" not in tools.draft_propose(draft=probe, cites=[ref])
        answers.append(tools.draft_try(draft=hands_off))
        assert "3 hits" in answers[-1]
    for command in re.findall(r"`dd-hooks ((?:history|suggest|replay)[^`]*)`", box.cli("learn", "--print")):
        filled = command.replace("REGEX", ".").replace("ROLE", "result").replace("REF", ref)
        answers.append(box.cli(*shlex.split(filled), stdin=json.dumps(probes[0])))
    assert len(answers) == 10
    assert [answer for answer in answers if "77123" in answer] == []


@pytest.mark.parametrize(
    ("file", "is_sent"), [(".env", False), ("api/.env.local", False), (".env.example", True)]
)
def test_a_secrets_usual_name_protects_it_before_any_rule_does(box, file, is_sent):
    for memory in (box.root / ".dd/memories").iterdir():
        memory.unlink()
    Claude(box).says("Look.").runs(f"cat {file}", "PAYMENTS_LIVE=walrus").save()
    with connected(box, arguments=("mcp", "--learn")) as tools:
        assert ("walrus" in tools.history_search(pattern="PAYMENTS")) == is_sent
