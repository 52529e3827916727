"""The screens that the games share, at their fullest. Each game's own screens are checked in its tests."""

import asyncio
import re
from urllib.parse import unquote

from playwright.async_api import expect

from rooms import pairing
from tests.support.access import accessible
from tests.support.browser import LAPTOP, PHONE, PHONE_SIDEWAYS, TV, join, photograph

STILL = {"reduced_motion": "reduce"}
NAMES = ["W" * 20, "عبد الرحمن بن خلدون", "東京特許許可局長今日急遽休暇許可拒否です", "שרה כהן!"]


async def press(page, name):
    """By keyboard."""
    await page.get_by_role("button", name=name, exact=True).press("Enter")


async def in_view_at_every_size(page, name, *wanted):
    for size in (PHONE, PHONE_SIDEWAYS, TV, LAPTOP):
        await page.set_viewport_size(size["viewport"])
        await page.evaluate("scrollTo(0, 0)")
        for each in wanted:
            await expect(each).to_be_in_viewport(ratio=1)
        await photograph(page, f"{name}-{size['viewport']['width']}")


async def test_a_full_room_goes_from_lobby_to_vote_by_keyboard(devices, uvicorn_server, party):
    tv, code = await devices.host(uvicorn_server, "collector", LAPTOP | STILL, "?seats=32&seconds=10")
    await press(tv, "Use this screen as the TV")
    room = await party(uvicorn_server, "collector", quick=True)
    room.code = code
    await asyncio.gather(*map(room.player, NAMES + [f"Guest number {n}" for n in range(31 - len(NAMES))]))
    phone = await devices.open(uvicorn_server, f"/{code}", PHONE | STILL)
    await phone.get_by_label("Your name").fill(NAMES[0])
    await phone.keyboard.press("Enter")
    await expect(phone.get_by_role("alert")).to_contain_text("already called")
    await accessible(phone)
    await join(phone, "Ada")

    start, room_code = tv.get_by_role("button", name="Start"), tv.locator("#lobby .big-code")
    await in_view_at_every_size(tv, "full-lobby", start, room_code)
    await expect(tv.locator("#lobby .seat").last).to_be_in_viewport(ratio=0.99)
    await accessible(tv, phone)
    for opener in (f"Edit {NAMES[0]}", "Pair a phone", "Room menu", "Change game"):
        await press(tv, opener)
        await expect(tv.get_by_role("dialog").get_by_role("button", name="Close")).to_be_focused()
        await accessible(tv)
        await tv.keyboard.press("Escape")

    await press(tv, "Start")
    await expect(phone.locator("#commentary")).to_contain_text("10 seconds left. You have ")
    await accessible(phone)
    await expect(tv.locator("#podium-title")).to_be_focused()
    await in_view_at_every_size(tv, "full-podium", tv.get_by_role("button", name="Next game"))
    await expect(tv.locator("#podium [data-rest] li").last).to_be_in_viewport(ratio=0.99)
    await accessible(phone)
    await press(tv, "Next game")
    await press(tv, "End the night")
    await expect(phone.get_by_role("link", name="All-time leaders")).to_be_visible()
    await accessible(phone)
    await press(tv, "Start a new night")
    await press(tv, "Put it to a vote")
    await expect(phone.locator("#vote-title")).to_be_focused()
    await accessible(phone)


async def test_pairing_announces_a_phones_number_and_shows_every_number(devices, uvicorn_server, party):
    tv, code = await devices.host(uvicorn_server, "buzzr", LAPTOP | STILL)
    await press(tv, "Pair a phone")
    await expect(qr := tv.locator("#pairing img")).to_be_visible()
    secret = unquote(await qr.get_attribute("src")).partition("#pair=")[2]
    phone = await devices.open(uvicorn_server, f"/{code}#pair={secret}", PHONE | STILL)
    await expect(heading := phone.locator("#pair h1")).to_be_focused()
    numbers = tv.locator("#pairing [data-checks] button")
    await expect(heading).to_have_accessible_description(re.compile(await numbers.text_content()))

    room = await party(uvicorn_server, "buzzr", quick=True)
    room.code = code
    for _ in range(pairing.MAX_PHONES - 1):
        await (await room.socket()).ok("pair", secret=secret)
    await expect(numbers).to_have_count(pairing.MAX_PHONES)
    await in_view_at_every_size(tv, "pairing", qr, numbers.last)


async def test_the_home_page_and_error_pages_are_accessible(devices, uvicorn_server):
    devices.expect_errors("404")
    page = await devices.open(uvicorn_server, size=PHONE | STILL)
    for path in ("/", "/results/", "/no/such/page/", "/join/?code=nonsense"):
        await page.goto(path)
        await photograph(page, f"page{path.split('?')[0].replace('/', '-')}")
        await accessible(page)
