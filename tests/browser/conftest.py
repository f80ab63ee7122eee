"""Chromium, pointed at a real `serve` on the test's database."""

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.servers import program

SCREENS = {"phone": {"width": 390, "height": 844}, "desktop": {"width": 1280, "height": 800}}
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def browser(monkeypatch):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    # Playwright keeps an event loop running in this thread, which Django takes for asynchronous code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
        connections.close_all()


@pytest.fixture
def new_page(browser, served):
    """Opens a window with cookies of its own: `new_page("phone", color_scheme="dark")`."""

    def open_page(screen="desktop", **options):
        context = browser.new_context(base_url=served.url, viewport=SCREENS[screen], **options)
        context.set_default_timeout(PATIENCE_MS)
        return context.new_page()

    return open_page


@pytest.fixture
def page(new_page):
    return new_page()
