import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.chromium import DESKTOP, launched_chromium
from tests.support.server import PATIENCE_S, server_thread


# Playwright keeps an event loop running in this thread, so it must end with the module that needs it.
@pytest.fixture(scope="module")
def chromium():
    expect.set_options(timeout=PATIENCE_S * 1000)
    with launched_chromium() as browser:
        yield browser


@pytest.fixture
def server():
    with server_thread() as running:
        yield running


@pytest.fixture
def visit(chromium):
    """Opens an address in a browser of its own. Any script error fails the test."""
    contexts = []
    errors = []

    def open_page(url, screen=DESKTOP, language="en", **more):
        contexts.append(chromium.new_context(locale=language, **screen, **more))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def photograph():
    """Saves a screenshot if $SCREENSHOTS names a folder."""

    def save(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)

    return save
