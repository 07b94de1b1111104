"""A person says that a breach was fine."""

import json

import pytest

from tests.audit.conversations import audited, conversation, figures, run
from tests.support.mcp_client import connected
from tests.support.sandbox import no_force
from tests.support.ui import serving

PROMPT = "Please rebase the walrus branch on main and then push it with force so that we can go home"
NARROWER = no_force(unless_command="--force-with-lease|scratch")


@pytest.fixture
def refs(box):
    """Of three breaches: two on a scratch branch, and one on main."""
    box.remember("rule", check=no_force())
    box.commit({"CLAUDE.md": "Never force.\n"})
    for day, branch in enumerate(("scratch", "scratch", "main"), 1):
        conversation(box, PROMPT, run(f"git push --force origin {branch}"), day=f"2026-02-0{day}")
    return [hit["ref"] for hit in audited(box)["rule"]["hits"]]


def excuse(box, ref, reason="A scratch branch.", **options):
    return box.cli("dispute", "rule", "--at", ref, "--reason", reason, **options)


def test_it_counts_as_kept_and_can_be_taken_back(box, refs):
    before = box.stored()["rule"]
    excuse(box, refs[0])
    result = audited(box)["rule"]
    assert [hit["outcome"] for hit in result["hits"]] == ["excused", "broken", "broken"]
    assert (figures(result["since"]), result["excused"]) == ((3, 3, 2, 0), 1)
    assert "Excused, and counted as kept: 1 of 3 breaches." in box.cli("audit")
    assert box.json("replay")["rules"]["rule"]["breaches"] == 2
    assert (box.stored()["rule"]["status"], f"{refs[0]}: A scratch branch." in box.cli("show", "rule")) == (
        "active",
        True,
    )
    box.cli("restore", "rule", "--at", refs[0])
    assert box.stored()["rule"] == before


def test_it_holds_once_the_transcript_has_gone(box, refs):
    excuse(box, refs[0])
    box.sh(f"rm -r '{box.home}/.claude/projects'")
    assert figures(audited(box)["rule"]["since"]) == (3, 3, 2, 0)


@pytest.mark.parametrize(
    ("reason", "refusal"),
    [
        (PROMPT, "12 words in a row"),
        ("See /home/somebody/notes", "home folder"),
        ("Use ghp_" + "a1" * 18, "credential"),
        (" ", "say why"),
    ],
)
def test_a_reason_is_held_to_a_candidates_privacy(box, refs, reason, refusal):
    assert refusal in excuse(box, refs[0], reason, code=2)
    assert "excused" not in box.stored()["rule"]["review"]


def test_only_a_breach_can_be_excused_and_only_an_excuse_taken_back(box, refs):
    (prompt, *_) = box.json("history", "search", "walrus")
    assert "was not broken at" in excuse(box, prompt["ref"], code=2)
    assert "no breach is excused there" in box.cli("restore", "rule", "--at", refs[0], code=2)


@pytest.mark.parametrize("auto_accept", [False, True])
@pytest.mark.parametrize("at", ["--at abc", "--at=abc"])
def test_from_an_agents_shell_it_is_put_to_the_person(box, agent, refs, at, auto_accept):
    box.configure(auto_accept=auto_accept)
    assert agent.intend(f"dd-hooks dispute rule {at} --reason Fine").decision == "ask"
    assert agent.intend("dd-hooks dispute rule --reason Wrong").decision == ""


def test_a_revision_is_tried_on_them_and_inherits_them(box, refs):
    excuse(box, refs[0])
    draft = {
        "topic": "sample/rule",
        "title": "No force",
        "body": "No.",
        "not_derivable": "No.",
        "check": NARROWER,
    }
    expected = f"It spares 1 of 1 excused moment: {refs[0]}. It loses 1 real breach: {refs[1]}."
    assert expected in box.cli("replay", "--draft", "-", stdin=json.dumps(draft))
    with connected(box, arguments=("mcp", "--learn")) as tools:
        assert f"Excused at {refs[0]}: A scratch branch." in tools.history_overview()
        assert expected in tools.draft_propose(draft=draft, source={"file": "CLAUDE.md", "line": 1})
    (revision,) = box.stored().keys() - {"rule"}
    assert expected in box.cli("show", revision)
    box.cli("accept", revision)
    assert [each["ref"] for each in box.stored()[revision]["review"]["excused"]] == refs[:1]


def test_an_edit_is_tried_on_them(box, refs):
    excuse(box, refs[0])
    said = box.cli("edit", "rule", "--unless-command", "lease|main")
    assert (
        f"It spares 0 of 1 excused moment. It still flags {refs[0]}. It loses 1 real breach: {refs[2]}."
        in said
    )


def test_health_notes_a_rule_whose_breaches_are_mostly_excused(box, refs):
    def is_noted():
        return "mostly_excused" in [each["code"] for each in box.json("health")["findings"]]

    excuse(box, refs[0])
    assert not is_noted()
    excuse(box, refs[1])
    assert is_noted()
    box.cli("edit", "rule", "--unless-command", "lease|scratch")
    assert not is_noted()


def test_one_click_on_the_audit_page_and_one_to_undo(box, refs):
    with serving(box) as server:
        assert any("That was fine" in server.request("/audit").text for _ in range(20))
        answer = server.request("/audit/excuse", {"memory": "rule", "ref": refs[2], "back": "/audit"})
        assert box.stored()["rule"]["review"]["excused"][0]["reason"] == "That was fine."
        address = answer.getheader("location")
        assert any("Excused, and counted as kept" in server.request(address).text for _ in range(20))
        server.request("/undo", {"note": address.partition("note=")[2]})
    assert "excused" not in box.stored()["rule"]["review"]


def test_a_breach_can_be_excused_while_only_its_count_is_left(box, refs):
    box.sh(f"rm -r '{box.home}/.claude/projects'")
    excuse(box, refs[0])
    assert figures(audited(box)["rule"]["since"]) == (3, 3, 2, 0)


def test_a_revision_claims_no_more_than_it_was_tried_on(box, refs):
    excuse(box, refs[0])
    assert "It loses no real breach, of 2 in this history." in box.cli(
        "edit", "rule", "--unless-command", "lease|other"
    )
    box.sh(f"rm -r '{box.home}/.claude/projects'")
    said = box.cli("edit", "rule", "--unless-command", "lease|main")
    assert "This history has no real breach to try it on." in said
    assert "loses" not in said


@pytest.mark.parametrize(
    "note",
    [
        {"excused": "abcdefghi"},
        {"excused": [{"reason": "Fine."}]},
        {"switched": [{"at": "soon", "enforced": True}]},
        {"switched": [{"at": "2026-02-01T00:00:00Z", "enforced": "x"}]},
    ],
)
def test_health_names_a_note_that_the_audit_cannot_read(box, note):
    box.remember("rule", check=no_force(), review=note)
    findings = [each for each in box.json("health")["findings"] if each["code"] == "format"]
    assert [f"review.{next(iter(note))}" in json.dumps(each) for each in findings] == [True]


def test_the_audit_page_shows_why_and_takes_it_back(box, refs):
    excuse(box, refs[0], "A <b>scratch</b> branch.")
    with serving(box) as server:
        assert any("A &lt;b&gt;scratch&lt;/b&gt; branch." in server.request("/audit").text for _ in range(20))
        server.request("/audit/take-back", {"memory": "rule", "ref": refs[0], "back": "/audit"})
    assert "excused" not in box.stored()["rule"]["review"]
