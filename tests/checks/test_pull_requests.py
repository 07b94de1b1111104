"""Opening or editing a pull request, by each road."""

import pytest

from tests.support.sandbox import lint_first

NO_ADVERT = {
    "on": ["pull_request"],
    "if_content": "Advert",
    "say": "No advertising.",
    "examples": {"violates": "Advert", "passes": "Totals"},
}
TICKET = NO_ADVERT | {"if_content": None, "unless_content": "Totals"}
OPENING = [
    "gh pr new -t Fix -b TEXT",
    "glab mr create -t Fix -d TEXT",
    "gh api repos/acme/shop/pulls -f title=Fix -f body=TEXT",
    "echo TEXT | gh api -X POST '/repos/{owner}/{repo}/pulls' -f title=Fix -F body=@-",
    """echo '{"title": "TEXT"}' | gh api repos/:owner/:repo/pulls --input -""",
    "glab api projects/acme%2Fshop/merge_requests -f title=Fix -f description=TEXT",
    "gh api graphql -f query='mutation { createPullRequest(input: {}) }' -f title=Fix -f body=TEXT",
    "mcp__github__create_pull_request",
    "mcp__forge__createMergeRequest",
]
EDITING = [
    "gh pr edit 5 --body TEXT",
    "glab mr update 5 --title TEXT",
    "gh api -X PATCH repos/acme/shop/pulls/5 -f body=TEXT",
    "mcp__github__update_pull_request",
]
NEITHER = [
    "gh api repos/acme/shop/pulls -X GET -f title=TEXT",
    "gh api repos/acme/shop/pulls/5/comments -f body=TEXT",
    "gh api repos/acme/other/pulls -f title=TEXT",
    "glab mr create -R acme/other -t Fix -d TEXT",
    "gh pr comment 5 -b TEXT",
    "gh pr new --dry-run -t Fix -b TEXT",
    "echo glab mr create -t TEXT",
    "mcp__github__create_pull_request_review",
    "mcp__github__merge_pull_request",
]


def stopped(box, check, text):
    """Return the roads on which a session that has changed a file is stopped."""
    box.remember("c", triggers=[], check=check)
    box.commit({"a.go": "one\n"})
    box.sh("git remote add origin https://example.com/acme/shop.git")
    roads = []
    for number, road in enumerate(OPENING + EDITING + NEITHER):
        agent = box.agent(f"s{number}")
        if "if_changed" in check:
            agent.write("a.go", str(number))
        if road.startswith("mcp__"):
            heard = agent.begin(road, repo="shop", title="Fix", body=text)[0]
        else:
            heard = agent.intend(road.replace("TEXT", text))
        if heard.decision:
            roads.append(road)
    return roads


@pytest.mark.parametrize(
    ("check", "text", "expected"),
    [
        (NO_ADVERT, "Advert", OPENING + EDITING),
        (TICKET, "Totals", []),
        (TICKET, "Other", [*OPENING, EDITING[-1]]),  # what an edit leaves may have the ticket
        (lint_first(before=["gh pr create"]), "x", OPENING),
        (lint_first(before=None), "x", OPENING),
        ({"never": ["glab mr update"], "say": "No."}, "x", EDITING),
    ],
)
def test_every_road(box, check, text, expected):
    box.write(".dd/config.json", '{"guard": "checks"}')
    assert stopped(box, check, text) == expected
