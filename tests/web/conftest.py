import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.sandbox import REPOSITORY
from tests.support.ui import serving


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def server(box):
    with serving(box) as running:
        yield running


@pytest.fixture
def page(browser, server):
    with browser.new_context(base_url=server.url(""), viewport={"width": 1280, "height": 800}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.set_default_timeout(20_000)
        page.goto(server.address)
        yield page
        assert errors == []


@pytest.fixture
def shop(box):
    shutil.copytree(REPOSITORY / "fixtures/shop", box.root, dirs_exist_ok=True)
    box.commit()
    return box
