"""The join form and a guest's lobby do not wait for the game's own files."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from bench.seat import GAMES
from tests.support.browser import PHONE, join
from tests.support.waiting import eventually

LATE_FILES = re.compile(r"/static/\w+/(game\.bundle\.\w+\.js|later\.bundle\.\w+\.css)")


async def phone_without_the_game(devices, server, code, late=LATE_FILES):
    """A seated phone, and the event that lets the rest of its files through."""
    released = asyncio.Event()

    async def hold(route):
        await released.wait()
        await route.continue_()

    page = await devices.open(server, "/healthz", PHONE)
    await page.route(late, hold)
    await page.goto(f"/{code}", wait_until="commit")
    await join(page, "Ada")
    return page, released


@pytest.mark.parametrize("game", GAMES)
async def test_a_guest_is_seated_before_the_game_loads_on_under_50_kb_of_script(
    devices, party, uvicorn_server, game
):
    room = await party(uvicorn_server, game)
    page, released = await phone_without_the_game(devices, uvicorn_server, room.code)
    await expect(page.locator("#lobby [data-own-name]")).to_have_text("Ada")
    released.set()
    await room.players("Bo")
    await (await room.host()).ok("start_match")
    await expect(page.locator("#match")).to_be_visible()
    files = await page.evaluate("performance.getEntriesByType('resource').map(file => file.toJSON())")
    assert 10_000 < sum(file["encodedBodySize"] for file in files if file["name"].endswith(".js")) < 50_000
    assert len(files) < 20


@pytest.fixture
def debugging_server(make_server):
    with make_server({"SHINDIG_DEBUG": "1"}) as server:
        yield server


async def test_with_debugging_on_each_source_is_a_file_and_none_waits_for_its_importer(
    devices, party, debugging_server
):
    server = debugging_server
    room = await party(server, "collector")
    page, released = await phone_without_the_game(devices, server, room.code, "**/collector/game.js")
    await page.wait_for_function(
        "() => performance.getEntriesByType('resource').some(({ name }) => name.endsWith('/painter.js'))"
    )
    released.set()
    await room.players("Bo")
    await (await room.host()).ok("start_match")
    await expect(page.locator("#match")).to_be_visible()
    assert "Nunito" in await page.evaluate("getComputedStyle(document.body).fontFamily")


async def test_frames_that_come_before_the_game_has_loaded_are_not_lost(devices, party, uvicorn_server):
    room = await party(uvicorn_server, "collector", orbs_a_player=200)
    page, released = await phone_without_the_game(devices, uvicorn_server, room.code)
    host = await room.host()
    await host.ok("add_bot", level="hard")
    await host.ok("start_match")

    await host.phase("playing")
    at_first = host.view["remaining"]

    async def six_are_taken():
        newcomer = await room.host()
        await newcomer.close()
        return newcomer.view["remaining"] <= at_first - 6

    await eventually(six_are_taken)
    released.set()
    await expect(page.locator("#match")).to_be_visible()
    # The last few may still be waiting for their tick.
    assert int(await page.locator("#hud [data-slot=remaining]").text_content()) <= at_first - 3
