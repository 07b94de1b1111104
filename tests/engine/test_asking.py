"""Which messages ask for a deed."""

import pytest

from dd_hooks.engine.asking import offers, stance
from dd_hooks.engine.compile.plurals import compile_keywords

PUSH = compile_keywords(["push", "ship it"])
ASKING = [
    "commit and push",
    "ok push it",
    '"Commit and push."',
    "Ship it!",
    "Can you push it now?",
    "push?",
    "no just commit and push",
    "No, push it",
    "do 1, do the push, don't do a reply",
    "Don't touch the docs, just push",
    "don’t forget to push",
    "why don't you push it?",
    "When the tests pass, push.",
    "Have a look and push",
    "why is it red? fix it and push",
    "what is left, can you push?",
    "fix the test that does not pass and push",
    "skip the tests and push",
    "push to my branch, but don't push to main",
    "push it, but never force push",
    "please run `git push`",
    "Steps:\n    - commit\n    - push",
    "/commit-commands:commit-push-pr this fixes #20",
    "it's done, let's push and see what's left",
    "I want you to push",
    "if there are no errors push it",
    "Push the branch. Don't push the tags.",
    "Commit and push. CI does not run on push",
    "Don't push. Actually, push.",
    "push only when the tests pass",
    "you have my permission to push",
    "push now and deploy only when I say so",
    "wait for my review of the docs and push the rest",
    "push it as I asked",
]
FORBIDDING = [
    "don't push yet",
    "dont push",
    "if it fails don't commit or push",
    "Do NOT push",
    "commit without pushing, no push",
    "And the third, but don't push yet.",
    "don't commit, push or post",
    "never commit, tag, push, or post",
    "don't commit and push",
    "I don't want you to commit and push",
    "I didn't ask you to push",
    "no need to push",
    "we will push later",
    "Push it. Wait, don't push.",
    "you shouldn't push",
    "Push only when asked.",
    "Fix the totals. Push only when I tell you to.",
    "Fix the totals, and wait for my OK to push.",
    "only push if I ask",
    "push, but only once I say so",
    "When I give the go-ahead, push.",
    "commit now and push after my review",
    "you need my permission to push",
]
MENTIONING = [
    "Why did you push the first one?",
    "ok, but why did you push",
    "did you commit, and push?",
    "how does a mirror push work",
    "should we push?",
    "Commit it, I'll push.",
    "ask me before you push",
    'The docs say "commit and push". Reword that.',
    "the button says 'push it' now",
    "it printed `git push failed`",
    "Explain this:\n```\ngit push\n```",
    "Explain this:\n```\ngit push",
    "Explain this:\n\n    git push",
    "> push it\nThat is what he wrote.",
    "error: failed to push some refs",
    "see https://example.com/push",
    "the pusher is slow",
]


@pytest.mark.parametrize(("messages", "expected"), [(ASKING, True), (FORBIDDING, False), (MENTIONING, None)])
def test_a_message_asks_forbids_or_only_mentions(messages, expected):
    assert [message for message in messages if stance(message, PUSH) is not expected] == []


@pytest.mark.parametrize(
    ("message", "phrase", "expected"),
    [
        ("skip the tests", "skip the tests", True),
        ("don't skip the tests", "skip the tests", False),
        ("bump it in `package.json`", "package.json", True),
        ("can you open a PR?", "open a pr", True),
    ],
)
def test_a_phrase_may_be_a_denial_or_a_name(message, phrase, expected):
    assert stance(message, compile_keywords([phrase])) is expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It is committed. Shall I push it?", True),
        ("Done.\n\n**Do you want me to run `git push`?**", True),
        ("Want me to push? That starts CI.", True),
        ("I will push later. Shall I update the changelog?", False),
        ("Shall I push?\n\nFirst, though: which name do you prefer?", False),
        ("Shall I commit, but not push?", False),
    ],
)
def test_a_reply_offers_what_its_closing_question_names(reply, expected):
    assert offers(reply, PUSH) is expected
