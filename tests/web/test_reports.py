"""What the pages say of memories, their use and artifacts is whole and true."""

import re

from playwright.sync_api import expect

from tests.client.claude import Claude, tool
from tests.sdd.test_documents import save
from tests.support.sandbox import no_force, on
from tests.web.browsing import fill, press, revision


def counted_on(page):
    rows = page.locator("tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(c => c.innerText))"
    )
    return {row[0].strip(): [int(cell.replace(",", "")) for cell in row[1:6]] for row in rows}


def test_activity_counts_what_the_real_clients_model_received(box, page):
    box.remember("file", on("read", "a.txt"))
    box.remember("push", check=no_force(enforce="pause"))
    box.remember("quiet")
    box.commit({"a.txt": "a"})
    box.cli("init")
    read, received = tool("Read", file_path=str(box.root / "a.txt")), ""
    for steps in ([read, read, tool("Bash", command="git push --force")], [read]):
        with Claude(box) as claude:
            received += claude.turn("Go.", *steps)
    page.goto("/activity")
    counts = counted_on(page)
    blocks = re.findall(r"\[TRAP] About file.*?\(topic: sample/file\)", received, re.DOTALL)
    assert counts["About file"][:2] == [len(blocks), sum(map(len, blocks))]
    assert len(blocks) == 2
    delivered, _, caught, helped, ignored = counts["About push"]
    assert (delivered, caught) == (received.count("Body<push>"), received.count("Use a lease."))
    assert (caught, helped, ignored, counts["About quiet"]) == (1, 1, 0, [0] * 5)


def test_activity_has_every_memory_sorted_and_paged_and_each_has_its_history(box, page):
    for number in range(60):
        box.remember(f"m{number:02}", on("read", f"f{number // 14}"), body="x" * (number + 1))
    box.agent("first-session").read("f0")
    box.agent("second").read("f0")
    page.goto("/activity")
    assert [row[0] for row in counted_on(page).values()] == [2] * 14 + [0] * 36
    page.get_by_role("link", name="Characters").click()
    expect(page.locator("tbody th").first).to_have_text("About m13")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("tbody tr")).to_have_count(10)
    page.goto("/memories/m13")
    expect(page.locator("tbody tr")).to_have_text(
        [re.compile("delivered.*second"), re.compile("delivered.*first-se")]
    )


def test_a_memorys_page_has_all_that_its_file_says(box, page):
    box.remember(
        "m",
        origin="model_initiated",
        revisit_when=[{"kind": "date", "date": "2999-01-01", "description": "The licence ends"}],
        evidence=[{"type": "observation", "ref": "INC-42", "summary": "An outage"}],
        review={"accepted": {"by": "dd", "at": "2026-02-03T00:00:00Z"}},
    )
    box.remember("no", status="candidate")
    box.cli("reject", "no", "--reason", "The tests show it")
    page.goto("/memories/m")
    for said in (
        "2999-01-01: The licence ends",
        "INC-42",
        "2026-02-03 by dd-hooks",
        "from an agent",
        "2026-01-05",
    ):
        expect(page.locator("article")).to_contain_text(said)
    page.goto("/memories/no")
    expect(page.locator("article")).to_contain_text(re.compile("Rejected.*The tests show it"))


def test_a_diff_marks_the_word_that_changed(shop, page):
    old = shop.stored()["charge-retries"]
    revision(
        shop,
        "new",
        of="charge-retries",
        **{key: old[key] for key in ("title", "not_derivable", "triggers", "evidence")},
        body=old["body"].replace("order id", "cart id"),
    )
    page.goto("/")
    expect(page.locator("mark")).to_have_text(["order", "cart"])


def test_the_playground_keeps_both_forms_and_is_as_strict_as_saving(shop, page):
    page.goto("/playground")
    page.get_by_label("Event").select_option("run")
    check = page.get_by_label("Check, as TOML").input_value()
    slips = check.replace("paths", "path") + "unless_contnet = 'x'\n"
    fill(page, {"Check, as TOML": slips, "Sample text, command or path": "console.log(1)"})
    page.get_by_label("Prompt, path").fill("echo done\ngit push --force")
    press(page, "Try the check")
    expect(page.get_by_role("alert")).to_have_text(
        [re.compile(f"{key}: is not a field of schema 8") for key in ("path", "unless_contnet")]
    )
    press(page, "Try the event")
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"It fires.*\[CHECK]", re.DOTALL))
    expect(page.get_by_label("Check, as TOML")).to_have_value(slips)
    expect(page.get_by_label("Sample text")).to_have_value("console.log(1)")


def test_a_task_in_a_code_fence_is_no_task(box, page):
    for kind in ("proposal", "spec", "design"):
        save(box, f"sdd/pay/{kind}", "Text")
    save(
        box,
        "sdd/pay/tasks",
        "- [x] One\n  ~~~\n  - [ ] no\n  ~~~\n\n````md\n```\n- [ ] no\n````\n- [x] Two\n",
    )
    page.goto("/changes")
    expect(page.locator("main")).to_contain_text("2 of 2 tasks done. Next phase: verify.")
    assert box.json("sdd", "list")[0]["tasks"] == {"done": 2, "total": 2}


def test_an_artifact_reads_well_on_a_phone(box, page):
    headings = "".join(f"{'#' * level} Level {level}\n\nText\n\n" for level in range(1, 7))
    table = "|Idempotency" * 6 + "|\n" + "|-" * 6 + "|\n"
    save(box, "sdd/pay/design", f"{headings}{table}\n```\n+{'- ' * 32}-+\n```\n")
    save(box, "sdd/pay/state", "# comment\nphases:\n  design: done\n")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/changes/pay")
    design, state = page.locator(".artifact").all()
    size = "all => all.map(each => parseFloat(getComputedStyle(each).fontSize))"
    sizes = design.get_by_role("heading").evaluate_all(size) + design.locator("p").first.evaluate_all(size)
    assert sizes == sorted(set(sizes), reverse=True)
    for wide in ("table", "pre"):
        assert design.locator(wide).evaluate("e => e.scrollWidth > e.clientWidth && e.clientHeight < 70")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert state.locator("pre").inner_text().startswith("# comment\nphases:\n  design: done")


def test_an_artifacts_links_lead_somewhere_or_are_text(box, page):
    save(box, "sdd/pay/design", "## Two\n\nThe design")
    save(
        box,
        "sdd/pay/spec",
        "[d](design.md) [dt](./design.md#two) [c](src/db/store.js) [t](#two) [n](#no)\n\n## Two",
    )
    page.goto("/changes/pay")
    spec = page.locator(".markdown").first
    expect(spec.locator("p")).to_have_text("d dt c t n")
    where = (
        "all => all.map(a => [a.text, "
        "document.querySelector(a.hash).closest('section').querySelector('h2').innerText])"
    )
    assert spec.get_by_role("link").evaluate_all(where) == [["d", "design"], ["dt", "design"], ["t", "spec"]]


def test_a_search_finds_reasons_evidence_and_the_starts_of_words(shop, page):
    found = {
        "sandbox": "charge-retries",
        "eleven": "retry-queue",
        "idempot": "charge-retries",
        "migrat": "migrations",
    }
    for word, name in found.items():
        page.goto(f"/memories?q={word}")
        expect(page.locator(".rows a").first).to_have_attribute("href", f"/memories/{name}")
