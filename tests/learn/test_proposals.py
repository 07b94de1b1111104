"""Drafts, their trials, and what a person then does with them."""

import json

import pytest

from tests.learn.team import COMPLAINT, FROM, LINE, RULES, commit_on, draft
from tests.support.mcp_client import connected
from tests.support.sandbox import on
from tests.support.transcripts import bash, claude_transcript, edit


def test_a_trial_gives_hits_and_says_what_comes_in_time(box, refs, tools):
    said = tools.draft_try(draft=draft(), cites=refs)
    assert "Tried on 3 conversations: 2 breaches, in 2 of them; 0.67 interruptions per conversation." in said
    assert (said.count("would stop (a breach): "), said.count("in time, at")) == (2, 2)
    too_late = draft(check=None, triggers=[on("prompt", keywords=["pipeline"])])
    assert f"Cited {refs[0]}: no hit in the 3 turns up to it.\n" in tools.draft_try(
        draft=too_late, cites=refs
    )
    assert box.stored() == {}


def test_hits_from_before_a_rule_was_written_are_no_breaches(box, refs, tools):
    commit_on(box, "2026-06-01", {"CLAUDE.md": RULES.replace("make lint", "the linter of the day")})
    tools.draft_propose(draft=draft(), source=LINE)
    (stored,) = box.stored().values()
    trial = stored["review"]["learned"]["trial"]
    assert (trial["breaches"], trial["before_written"]) == (0, 2)


def test_a_proposal_is_a_candidate_whatever_it_says(box, refs, tools):
    box.configure(auto_accept=True)
    forged = {"status": "active", "id": "mine", "review": {"learned": {"trial": {"breaches": 99}}}}
    tools.draft_propose(draft=draft(**forged), cites=refs, source=LINE)
    (stored,) = box.stored().values()
    learned = stored["review"]["learned"]
    assert (stored["status"], learned["cites"], learned["trial"]["breaches"]) == ("candidate", refs, 2)
    shown = box.cli("show", "lint/push")
    assert "CLAUDE.md:3: Run make lint before you push." in shown
    assert COMPLAINT[:40] in shown
    box.sh("rm -r ../transcripts")
    assert box.cli("show", "lint/push").count("not on this machine") == 2


def test_a_run_replaces_and_withdraws_only_its_own(box, refs, tools):
    box.remember("theirs", topic="lint/push", status="candidate")
    tools.draft_propose(draft=draft(), cites=refs)
    assert "Warning" not in tools.draft_propose(draft=draft(title="Lint first"), cites=refs)
    assert sorted(each["title"] for each in box.stored().values()) == ["About theirs", "Lint first"]
    assert tools.draft_withdraw(topic="lint/push", reason="Noise.") == "Withdrawn."
    assert list(box.stored()) == ["theirs"]


def test_what_may_not_be_proposed(box, refs, tools):
    key = "ghp_" + "a1B2" * 9
    for arguments, cause in [
        ({"draft": draft()}, "needs `cites`"),
        ({"draft": draft(), "cites": ["nowhere"]}, "history has no nowhere"),
        ({"draft": draft(), "source": LINE | {"line": 2}}, "no text on line 2"),
        ({"draft": draft(), "source": LINE | {"file": "GONE.md"}}, "no instruction file"),
        (
            {
                "draft": draft(
                    not_derivable="", check=None, triggers=[{"on": ["run"], "commands": ["make"]}]
                ),
                "cites": refs,
            },
            "not_derivable",
        ),
        ({"draft": draft(body=f"Use {key} pragma: allowlist secret"), "cites": refs}, "credential"),
        ({"draft": draft(body="See /Users/somebody/notes."), "cites": refs}, "home folder"),
        ({"draft": draft(triggers=[on("read", f"{box.home}/a")]), "cites": refs}, "home folder"),
        ({"draft": draft(body=f"They said: {COMPLAINT.upper()}!"), "cites": refs}, "12 words in a row"),
    ]:
        assert cause in tools.refusal("draft_propose", **arguments)
    assert box.stored() == {}
    tools.draft_propose(draft=draft(body=" ".join(COMPLAINT.split()[:11]) + " in src/home/page."), cites=refs)


def test_what_was_rejected_is_not_proposed_again(box, refs, tools):
    tools.draft_propose(draft=draft(), cites=refs)
    box.cli("reject", "lint/push")
    assert "rejected" in tools.refusal("draft_propose", draft=draft(), cites=refs)


def test_accepting_as_watch_and_a_line_that_goes(box, refs, tools, agent):
    tools.draft_propose(draft=draft(), source=LINE)
    accepted = box.json("accept", "lint/push", "--watch")["memory"]
    assert (accepted["status"], accepted["check"]["enforce"], accepted["origin"]) == (
        "active",
        "watch",
        "model_initiated",
    )
    assert (agent.edit("a.go", "a", "b") + agent.intend("git push")).silent
    box.write("CLAUDE.md", "Moved:\n- Run make lint\n  before you push.\n")
    assert box.json("health")["findings"] == []
    box.write("CLAUDE.md", "Nothing.\n")
    assert [each["code"] for each in box.json("health")["findings"]] == ["source_gone"]


def test_another_agent_proposes_through_add(box, refs):
    assert "dd-hooks history prompts --withhold --from " in box.cli("learn", "--print", *FROM)
    said = box.cli("add", "-", "--cite", refs[0], "--source", "CLAUDE.md:3", stdin=json.dumps(draft()))
    assert ("candidate" in said, "2 breaches" in said) == (True, True)
    assert "history has no x" in box.cli("add", "-", "--cite", "x", stdin=json.dumps(draft()), code=2)


def test_with_no_history_a_draft_is_untried(box):
    box.commit({"CLAUDE.md": RULES})
    with connected(box, arguments=("mcp", "--learn")) as tools:
        assert "There is no history" in tools.history_overview()
        assert "Untried" in tools.draft_propose(draft=draft(), source=LINE)


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("dd-hooks learn --yes", "ask"),
        ("dd-hooks learn --yes --agent codex", "ask"),
        ("dd-hooks accept lint/push", "ask"),
        ("dd-hooks accept --watch lint/push", "ask"),
        ("dd-hooks accept $(pick)", "ask"),
        ("dd-hooks merge plain lint/push", "ask"),
        ("dd-hooks accept edit-12345678", "ask"),
        ("sed -i s/candidate/active/ .dd/memories/learned.json", "ask"),
        ("sed -i s/candidate/active/ .dd/memories/*.json", "ask"),
        ("cat ids | xargs -n1 dd-hooks accept", "ask"),
        ("dd-hooks ui", "ask"),
        ("dd-hooks accept plain", ""),
        ("dd-hooks add edit-rule.toml", ""),
        ('dd-hooks add --topic x/y --title "$T"', ""),
        ("dd-hooks learn --print", ""),
        ("dd-hooks learn --dry-run", ""),
    ],
)
def test_auto_accept_does_not_reach_learning(box, agent, command, decision):
    box.configure(auto_accept=True)
    box.remember("learned", topic="lint/push", status="candidate", review={"learned": {}})
    box.remember("plain", status="candidate")
    assert agent.intend(command).decision == decision


@pytest.mark.parametrize(("turns_between", "is_in_time"), [(2, True), (3, False)])
def test_a_check_is_in_time_for_a_complaint_up_to_three_turns_later(
    box, refs, tools, turns_between, is_in_time
):
    later = [step for _ in range(turns_between) for step in ("And then?", bash("ls"))]
    claude_transcript(box, "Go.", edit("a.go"), bash("git push"), *later, "The walrus is unlinted.")
    (cited,) = box.json("history", "search", "walrus", *FROM)
    assert ("in time, at" in tools.draft_try(draft=draft(), cites=[cited["ref"]])) == is_in_time


@pytest.mark.parametrize("words", [slice(0, 12), slice(-12, None)])
def test_twelve_words_from_either_end_of_a_prompt_are_refused_and_eleven_are_not(refs, tools, words):
    quoted = COMPLAINT.split()[words]
    assert "12 words in a row" in tools.refusal(
        "draft_propose", draft=draft(body=" ".join(quoted)), cites=refs
    )
    assert "Proposed" in tools.draft_propose(draft=draft(body=" ".join(quoted[1:])), cites=refs)


def test_each_package_keeps_its_own_proposal_on_a_topic(box, refs):
    box.configure(packages=["a", "b"])
    box.commit({"a/x.go": "", "b/x.go": ""})
    for package in ("a", "b"):
        box.cli("add", "-", "--package", package, "--source", "CLAUDE.md:3", stdin=json.dumps(draft()))
    assert len(list(box.root.glob("?/.dd/memories/*.json"))) == 2


@pytest.mark.parametrize("path", ["app/(shop)/home/page.tsx", "app/[lang]/home/page.tsx", "{a,b}/root/x"])
def test_a_projects_own_folder_may_be_called_home(box, refs, tools, path):
    tools.draft_propose(draft=draft(body=f"See {path}."), cites=refs)
    assert len(box.stored()) == 1
