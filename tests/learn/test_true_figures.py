"""A trial and the audit say only what history shows."""

import json

from tests.history.writing import Claude
from tests.learn.team import FROM, LINE, draft
from tests.support.mcp_client import connected
from tests.support.sandbox import no_force, no_print
from tests.support.transcripts import bash, claude_transcript
from tests.support.ui import serving


def tried(box, check):
    with connected(box, arguments=("mcp", "--learn", *FROM)) as tools:
        return tools.draft_propose(draft=draft(check=check), source=LINE)


def test_an_edit_that_no_longer_fits_todays_file_is_judged(box, refs):
    edit = {"file_path": "src/a.py", "old_string": "gone()", "new_string": "if a:  print(1)"}
    claude_transcript(box, "Go.", ("Edit", edit, "", False), "Thanks.")
    assert "1 breach, in 1 of them" in tried(box, no_print())
    (hit,) = box.json("replay", "--memory", "lint/push", *FROM)["hits"]
    assert hit["matched"].endswith(": if a: print(1)")
    assert box.json("audit", *FROM)[0]["before"]["broken"] == 1


def test_a_refused_call_is_no_breach(box, refs):
    file = claude_transcript(box, "Go.", bash("git push --force", failed=True))
    file.write_text(file.read_text().replace("Exit code 1", "PreToolUse:Bash hook error: No."))
    assert "breach" not in tried(box, no_force())


def test_a_check_for_credentials_is_never_called_unbroken(box, refs):
    line = 'password = "q8Zr' + '71kLmw93"'
    for _ in range(6):
        claude_transcript(
            box, "Go.", ("Write", {"file_path": "src/a.py", "content": line}, "", False), "Thanks."
        )
    check = no_print(
        if_content=r'password = "\w+"', examples={"violates": 'password = "abc123def"', "passes": ""}
    )
    assert "Untried: it looks for credentials" in tried(box, check)
    assert "Never broken" not in box.cli("audit", *FROM)


def test_what_is_older_than_since_cannot_be_opened(box):
    file = claude_transcript(box, "An old secret plan.", "A new plan.")
    old, new = map(json.loads, file.read_text().splitlines())
    file.write_text(f"{json.dumps(old | {'timestamp': '2025-01-01T00:00:00Z'})}\n{json.dumps(new)}\n")
    with connected(box, arguments=("mcp", "--learn", *FROM, "--since", "2026-01-01")) as tools:
        ref = tools.history_prompts().splitlines()[-1].split()[0]
        assert "secret" not in tools.history_show(ref=ref)
        assert all(
            set(each.input_schema.get("required", ())) <= each.input_schema["properties"].keys()
            for each in tools.listed()
        )


def test_settling_a_dispute_does_not_move_the_day_that_a_check_went_live(box, refs):
    box.remember(
        "old", check=no_force(), status="contested", review={"accepted": {"at": "2025-01-01T00:00:00Z"}}
    )
    box.cli("accept", "old")
    assert box.json("audit", *FROM)[0]["since"]["conversations"] == 3


def test_a_stored_trial_is_of_the_check_as_it_now_stands(box, refs):
    for command in ("git push --force a", "git push --force b"):
        Claude(box).runs(command).save()
    box.cli("add", "-", "--source", "CLAUDE.md:3", stdin=json.dumps(draft(check=no_force())))
    (file,) = (box.root / ".dd/memories").glob("*.json")

    def breaches():
        return json.loads(file.read_text())["review"]["learned"]["trial"]["breaches"]

    assert "Tried on" not in box.cli("edit", "lint/push", "--title", "Never force", "--say", "No.")
    assert breaches() == 2
    assert "1 breach" in box.cli("edit", "lint/push", "--if-command", "git push --force( a|$)")
    assert breaches() == 1
    box.cli("accept", "lint/push", "--watch")
    assert "Tried on 2 conversations: 1 breach, in 1 of them." in box.cli("show", "lint/push")
    file.write_text(file.read_text().replace("( a|$)", ""))
    assert "Untried as it now stands" in box.cli("show", "lint/push")
    with serving(box) as server:
        pages = (server.request(f"/memories/{file.stem}").text for _ in range(20))
        assert any("2 breaches, in 2 of them" in page for page in pages)


def test_the_ui_tries_a_rule_again_after_each_excuse(box, refs):
    for command in ("git push --force a", "git push --force b", "git push --force c"):
        Claude(box).runs(command).save()
    box.cli("add", "-", "--source", "CLAUDE.md:3", stdin=json.dumps(draft(check=no_force())))
    (memory,) = box.stored()
    hits = box.json("replay", "--memory", memory)["hits"]
    with serving(box) as server:
        for hit, left in zip(hits[:2], ("2 breaches, in 2", "1 breach, in 1"), strict=True):
            fields = box.stored()[memory]
            fields["review"].setdefault("excused", []).append({"ref": hit["ref"]})
            fields["review"]["learned"].pop("trial", None)
            box.write(f".dd/memories/{memory}.json", json.dumps(fields))
            assert any(left in server.request(f"/memories/{memory}").text for _ in range(20))
