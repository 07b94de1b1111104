"""What holds of every page."""

import re
import socket

import pytest
from playwright.sync_api import expect

from tests.sdd.test_documents import save
from tests.support.sandbox import no_print, on
from tests.support.transcripts import bash, claude_transcript
from tests.web.browsing import candidates, press, statuses

PAGES = [
    "/",
    "/memories",
    "/memories/m",
    "/memories/m/edit",
    "/reasons",
    "/playground",
    "/health",
    "/activity",
    "/changes",
    "/memories/new",
    "/suggestions",
    "/health/evidence",
]
POSTS = [
    "/decide",
    "/undo",
    "/memories/new",
    "/memories/m/edit",
    "/preview",
    "/playground",
    "/suggestions/decide",
    "/suggestions/search",
]


def test_accept_a_revision_by_keyboard_and_undo_it(box, page):
    box.remember("a", on("read", "x"), topic="z/z")
    box.remember("b", on("read", "x"), topic="z/z", status="candidate", replaces="a")
    box.remember("c", status="candidate")
    page.goto("/")
    expect(page.locator("ins").last).to_have_text('+body = "Body<b>"')
    page.keyboard.press("j")
    with page.expect_navigation():
        page.keyboard.press("a")
    assert statuses(box) == ["superseded", "active", "candidate"]
    assert box.agent().read("x").memories == ["b"]
    with page.expect_navigation():
        page.keyboard.press("u")
    assert statuses(box) == ["active", "candidate", "candidate"]


def test_bulk_decisions_skip_a_memory_that_changed_after_it_was_shown(box, page):
    for name in "abc":
        box.remember(name, status="candidate")
    page.goto("/")
    page.get_by_label("All on this page").check()
    box.remember("b", status="candidate", body="Swapped")
    press(page, "Accept ticked")
    assert statuses(box) == ["active", "candidate", "active"]
    expect(page.get_by_role("alert")).to_contain_text("has changed on disk")


def test_mend_a_migrated_memory(box, page):
    box.remember("m", not_derivable="", review={"migrated": True, "issues": ["not_derivable_missing"]})
    page.goto("/")
    page.get_by_role("link", name="Supply the reasons").click()
    page.get_by_label("Why do the code").fill("Only the vendor knows.")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Every memory has its reason")).to_be_visible()
    assert (box.stored()["m"]["not_derivable"], box.stored()["m"]["review"]["issues"]) == (
        "Only the vendor knows.",
        [],
    )


def test_dispute_resolve_archive_restore_and_merge(box, page):
    box.remember("m")
    box.remember("other")
    page.goto("/memories/m")
    page.get_by_label("What is wrong").fill("Out of date")
    for button, status in [
        ("Dispute", "contested"),
        ("Keep as it is", "active"),
        ("Archive", "archived"),
        ("Restore", "active"),
    ]:
        press(page, button)
        assert statuses(box) == [status, "active"]
    page.get_by_label("Take over").fill("sample/other")
    press(page, "Merge…")
    press(page, "Merge and archive")
    assert statuses(box) == ["active", "archived"]


def test_errors_and_conflicts_keep_what_was_typed(box, page):
    box.remember("m", status="candidate")
    page.goto("/memories/m/edit")
    page.get_by_label("Body").fill("Typed\nhere")
    page.get_by_label("Topic").fill("Bad")
    press(page, "Save and accept")
    expect(page.get_by_label("Topic")).to_have_accessible_description(re.compile("should be area/subject"))
    page.get_by_label("Topic").fill("a/b")
    box.remember("m", status="candidate", body="Theirs")
    press(page, "Save and accept")
    expect(page.get_by_role("alert")).to_contain_text(
        re.compile("Saving again replaces it.*-body = .Theirs", re.DOTALL)
    )
    assert box.stored()["m"]["body"] == "Theirs"
    press(page, "Save and accept")
    assert [box.stored()["m"][key] for key in ("body", "topic", "status")] == ["Typed\nhere", "a/b", "active"]


def test_the_playground(box, page):
    box.remember("m", on("read", "src/**"), check=no_print())
    box.commit({"src/a.py": "x\nprint(1)\n"})
    page.goto("/playground?memory=m")
    page.get_by_label("Event").select_option("run")
    for command, expected in (
        ("cat README.md", "Silent because of paths"),
        ("cd src; cat a.py", "[TRAP] About m"),
    ):
        page.get_by_label("Prompt, path").fill(command)
        press(page, "Try the event")
        expect(page.get_by_role("status")).to_contain_text(expected)
    page.get_by_label("Sample").fill("a\nb\nprint(2)")
    press(page, "Try the check")
    expect(page.get_by_role("status")).to_contain_text(
        re.compile(r"violates it at line 3.*src/a.py:2", re.DOTALL)
    )
    assert box.sh("git status --porcelain") == ""


def test_markup_stays_text_and_every_page_fits_390_pixels(box, page, server):
    bad = "\"'></textarea></pre><img id=pwned src=x><script id=pwned></script>"
    box.configure(project_id=bad)
    box.write("src/<img id=pwned>.py", "")
    box.remember("old", topic="a/b", title=bad)
    box.remember(
        "m",
        on(
            "read prompt",
            "src/**",
            bad,
            symbols=[bad],
            commands=[bad],
            keywords=[bad],
            not_paths=[bad],
            **{"not": [bad], bad: 1},
        ),
        **dict.fromkeys(("title", "body", "updated", "created", "project_id"), bad),
        not_derivable="",
        topic="a/b",
        status="contested",
        replaces="old",
        check=no_print(say=bad, unless_content=bad),
        evidence=[{"type": "file", "path": bad, "sha256": "0", "summary": bad}],
        revisit_when=[{"kind": "date", "date": bad, "description": bad}],
        review={"migrated": True, "disputes": [{"reason": bad, "by": bad}]},
    )
    box.remember("why", on("read", "x"), title=bad, not_derivable=bad, status="contested")
    box.remember(
        "stale",
        title=bad,
        evidence=[
            {"type": "file", "path": "src/<img id=pwned>.py", "sha256": "0", "summary": bad, "ref": bad}
        ],
    )
    box.agent(session=bad).read("x")
    for _ in range(3):
        claude_transcript(
            box,
            bash("make", "Error: the mirror refused <img id=pwned src=x>", failed=True),
            bash("CI=1 make"),
        )
    page.goto("/suggestions")
    page.get_by_label("Transcripts to read").fill("../transcripts")
    press(page, "Look again")
    expect(page.locator("blockquote").first).to_contain_text("<img id=pwned src=x>")
    save(
        box,
        "sdd/<b>/<img id=pwned>",
        f"{bad}\n\n[a](javascript:alert(1)) ![b](http://127.0.0.1/x)\n\n|a|\n|:-|\n|{bad}|",
    )
    page.set_viewport_size({"width": 390, "height": 800})
    for path in [
        *PAGES,
        "/changes/<b>",
        "/memories/why",
        "/memories/why?other=m",
        f"/playground?memory=m&kind=run&subject={bad}&text={bad}",
        f"/memories?q={bad}",
    ]:
        assert page.goto(path).status == 200
        assert page.locator("#pwned, img, a[href^=javascript]").count() == 0, path
        assert "id=pwned" in page.inner_text("body")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
        unlabelled = "es => es.filter(e => !e.labels.length && !e.ariaLabel).length"
        assert page.eval_on_selector_all("input:not([type=hidden]), select, textarea", unlabelled) == 0, path


def test_the_guards(box, server):
    box.remember("m", status="candidate")
    form = {
        "verb": "accept",
        "memory": re.search(r'value="(m:\w+)"', server.request("/").text)[1],
        "back": "//example.com",
    }
    before = box.stored()
    for path in [*PAGES, "/static/style.css", "/?key=wrong"]:
        assert server.request(path, Cookie="").status == 403
        response = server.request(f"{path}?verb=accept&memory={form['memory']}")
        assert (response.status, response.getheader("content-security-policy")[:18]) == (
            200,
            "default-src 'none'",
        )
    assert server.request(f"/decide?verb=accept&memory={form['memory']}").status == 405
    for headers in (
        {"Host": "example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Cookie": ""},
    ):
        for path in POSTS:
            assert server.request(path, form, **headers).status == 403
    assert box.stored() == before
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", int(server.host.rpartition(":")[2])), timeout=5)
    assert server.request("/decide", form).getheader("location").startswith("/?note=")
    assert statuses(box) == ["active"]


def test_an_empty_store_says_what_to_do_next(server):
    for path in (
        "/",
        "/memories",
        "/reasons",
        "/health",
        "/activity",
        "/changes",
        "/suggestions",
        "/health/evidence",
    ):
        assert '<div class="empty">' in server.request(path).text


def test_the_tab_key_reaches_every_control_and_shows_where_it_is(shop, page):
    candidates(shop, 2)
    shop.remember("m", not_derivable="", review={"migrated": True})
    shop.write("src/payments/gateway.js", "changed")
    shop.write("pnpm-lock.yaml", "")
    controls = "a[href], button, input:not([type=hidden]), select, textarea, summary"
    for path in PAGES:
        page.goto(path)
        count = page.eval_on_selector_all(controls, "all => all.length")
        page.evaluate("""addEventListener("focusin", ({target}) => {
            if (getComputedStyle(target).outlineStyle !== "none") target.dataset.reached = "yes";
        })""")
        page.get_by_role("link", name="Skip to the content").focus()
        for _ in range(count + 4):
            page.keyboard.press("Tab")
        missed = (
            "all => all.filter(e => e.checkVisibility() && !e.dataset.reached && "
            "!e.matches('.skip')).map(e => e.outerHTML)"
        )
        assert page.eval_on_selector_all(controls, missed) == [], path
