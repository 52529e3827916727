"""Fixtures for real Chromium. Any console error or uncaught exception fails the test."""

import os
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from bench.browser import PHONE, SITE_NAME, TV, launch
from tests.support.servers import require

PHONE_SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}

WAIT_MS = 30_000
expect.set_options(timeout=WAIT_MS)


@pytest.fixture(scope="session")
async def chromium():
    require("chromium")
    async with launch() as browser:
        yield browser


class Devices:
    def __init__(self, browser):
        self.errors = []
        self._expected = []
        self._browser = browser
        self._contexts = []

    async def open(self, server, path="/", size=LAPTOP):
        """A page on a device of its own. `page.context.new_page()` is another tab on it."""
        context = await self._browser.new_context(base_url=f"http://{SITE_NAME}:{server.port}", **size)
        context.set_default_timeout(WAIT_MS)
        context.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        context.on(
            "weberror", lambda error: self.errors.append(f"{error.error.message}\n{error.error.stack}")
        )
        self._contexts.append(context)
        page = await context.new_page()
        await page.goto(path)
        return page

    async def host(self, server, game, size=TV, query=""):
        """Open a room in a browser. Returns its page and its code."""
        page = await self.open(server, f"/new/{game}/{query}", size)
        await page.wait_for_url(re.compile(r"/[A-Z]{4}$"))
        return page, page.url[-4:]

    async def player(self, server, code, name, size=PHONE):
        page = await self.open(server, f"/{code}", size)
        await join(page, name)
        return page

    def expect_errors(self, pattern):
        self._expected.append(pattern)

    async def close(self):
        errors = [error for error in self.errors if not any(re.search(p, error) for p in self._expected)]
        for context in self._contexts:
            await context.close()
        assert errors == []


@pytest.fixture
async def devices(chromium):
    devices = Devices(chromium)
    yield devices
    await devices.close()


async def join(page, name):
    # The form is shown once its script has run.
    await page.get_by_label("Your name").fill(name)
    await page.get_by_role("button", name="Play", exact=True).click()
    await expect(page.locator("#join")).to_be_hidden()


async def photograph(page, name):
    """Save a screenshot if SCREENSHOTS names a folder, and check that nothing spills off the side."""
    if folder := os.environ.get("SCREENSHOTS"):
        await page.screenshot(path=Path(folder) / f"{name}.png", animations="disabled")
    assert await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], name
