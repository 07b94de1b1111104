"""Keys and clicks that arrive between two pages, and a server that goes away."""

import os
import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.ui import serving
from tests.web.browsing import candidates, fill, keys, press, result, statuses


@contextmanager
def while_loading(page, server):
    """The server answers only once the block has ended."""
    with page.expect_navigation():
        os.kill(server.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(server.pid, signal.SIGCONT)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_undo_waits_for_the_decision_that_is_under_way(box, page, server):
    candidates(box, 3)
    page.goto("/")
    keys(page, "r")
    with while_loading(page, server):
        page.keyboard.type("au", delay=50)
    expect(result(page)).to_contain_text("Undone: Accepted “About c02”")
    assert statuses(box) == ["archived", "candidate", "candidate"]


def test_undo_after_a_decision_that_is_then_refused_undoes_no_other(box, page, server):
    candidates(box, 3)
    page.goto("/")
    keys(page, "r")
    box.remember("c02", status="candidate", body="Swapped")
    with while_loading(page, server):
        page.keyboard.type("au", delay=50)
    expect(page.get_by_role("alert")).to_contain_text("changed on disk")
    keys(page, "a")
    assert statuses(box) == ["archived", "active", "candidate"]


@pytest.mark.parametrize("later", ["r", "e", "jr", "click"])
def test_the_old_page_takes_no_second_decision(box, page, server, later):
    candidates(box, 2)
    page.goto("/")
    reject = centre(page.get_by_role("button", name="Reject", exact=True).first)
    with while_loading(page, server):
        page.keyboard.type("a", delay=50)
        if later == "click":
            page.mouse.click(*reject)
        else:
            page.keyboard.type(later, delay=50)
    expect(result(page).get_by_role("status")).to_have_text("Accepted “About c01”.")
    assert statuses(box) == ["active", "candidate"]


def test_a_page_that_is_still_arriving_takes_only_undo(box, page):
    candidates(box, 2)
    page.goto("/")
    held = []
    page.route("**/keys.js?*", lambda route: route.continue_() if held else held.append(route))
    page.keyboard.press("a")
    expect(result(page)).to_be_visible()
    page.keyboard.type("rru")
    held[0].continue_()
    expect(result(page)).to_contain_text("Undone: Accepted")
    assert statuses(box) == ["candidate", "candidate"]


def test_the_second_half_of_a_double_click_on_a_link_saves_nothing(box, page):
    candidates(box, 1)
    page.clock.set_fixed_time("2030-01-01")  # so that the second click is in time, however slow the machine
    page.goto("/")
    x, y = centre(page.get_by_role("link", name="Edit and accept"))
    # The form's buttons stick to the window's lower edge.
    page.set_viewport_size({"width": 1280, "height": int(y) + 28})
    page.evaluate("scrollTo(0, 0)")
    with page.expect_navigation():
        page.mouse.click(x, y)
    page.get_by_role("button", name="Save and accept").evaluate("button => button.style.width = '40rem'")
    assert page.evaluate(f"document.elementFromPoint({x}, {y}).innerText") == "Save and accept"
    page.mouse.click(x, y)
    press(page, "Save")
    assert statuses(box) == ["candidate"]


def test_after_e_the_title_has_the_focus_and_a_held_key_types_nothing(box, page):
    candidates(box, 1)
    page.goto("/")
    with page.expect_navigation():
        page.keyboard.down("e")
    expect(page.get_by_label("Title")).to_be_focused()
    page.keyboard.down("e")
    page.keyboard.up("e")
    page.keyboard.type(" too")
    expect(page.get_by_label("Title")).to_have_value("About c01 too")
    page.goto("/health")
    page.goto("/memories/c01/edit#triggers")
    expect(page.get_by_label("Files", exact=True)).to_be_focused()


def test_unsaved_text_outlasts_the_server_and_the_tab(box, browser):
    box.remember("m")
    with browser.new_context() as context:
        with serving(box) as first:
            page = context.new_page()
            page.goto(first.address)
            page.goto(first.url("/memories/m/edit"))
        fill(page, {"Body": "Typed with no server"})
        page.close()
        with serving(box) as second, serving(box) as third:
            assert first.host == second.host != third.host
            page = context.new_page()
            page.goto(second.address)
            page.goto(second.url("/memories/m/edit"))
            expect(page.get_by_label("Body")).to_have_value("Typed with no server")
            press(page, "Save")
    assert box.stored()["m"]["body"] == "Typed with no server"
