import asyncio
import json
import math
import re

from playwright.async_api import expect

from bench.client import Client
from tests.support.browser import LAPTOP, PHONE, join, photograph
from tests.support.waiting import eventually


async def own_score(page):
    return int(await page.locator("#live .own .points").text_content())


async def way_to_an_orb(server, code, seat):
    """Where the nearest orb is from a runner, as a new spectator is told."""
    spectator = await (await Client.open(server, "collector", code)).join(role="screen")
    await spectator.close()
    _, own_x, own_y, *_ = spectator.view["runners"][str(seat)]
    ways = [(x - own_x, y - own_y) for x, y, _ in spectator.view["orbs"].values()]
    return min(ways, key=lambda way: math.hypot(*way))


async def score_with_keys(page, way):
    while not await own_score(page):
        dx, dy = await way()
        across, down = "KeyD" if dx > 0 else "KeyA", "ArrowDown" if dy > 0 else "ArrowUp"
        await page.keyboard.press(across if abs(dx) > abs(dy) else down, delay=max(abs(dx), abs(dy)) * 3)


async def score_with_thumb(page, way):
    cdp = await page.context.new_cdp_session(page)

    async def touch(kind, *points):
        await cdp.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    while not await own_score(page):
        dx, dy = await way()
        distance = math.hypot(dx, dy)
        await touch("touchStart", {"x": 180, "y": 400})
        await touch("touchMove", {"x": 180 + 60 * dx / distance, "y": 400 + 60 * dy / distance})
        await page.wait_for_timeout(distance * 3)
        await touch("touchEnd")


async def test_a_laptop_and_a_phone_play_a_match_and_find_it_on_the_leaderboard(own_server, devices):
    laptop = await devices.open(own_server, size=LAPTOP)
    await photograph(laptop, "home-laptop")
    await laptop.get_by_role("link", name="Host Collector").click()
    await join(laptop, "Ada")
    code = laptop.url[-4:]
    await laptop.get_by_label("Seconds").fill("25")
    await laptop.get_by_label("Seconds").blur()

    phone = await devices.open(own_server, size=PHONE)
    await photograph(phone, "home-phone")
    await phone.get_by_label("Room code").fill(code.lower())
    await phone.get_by_role("button", name="Join").click()
    await expect(phone.get_by_label("Your name")).to_be_visible()
    await photograph(phone, "join-phone")
    await join(phone, "<b>美咲</b>")
    await expect(laptop.locator("#lobby .seat bdi")).to_have_text(["Ada", "<b>美咲</b>"])
    await photograph(laptop, "lobby-laptop")
    await photograph(phone, "lobby-phone")

    await laptop.get_by_role("button", name="Start").click()
    await expect(phone.locator("#countdown")).to_be_visible()
    await photograph(phone, "countdown-phone")
    await expect(phone.locator("#countdown")).to_be_hidden()
    async with asyncio.timeout(20):
        await asyncio.gather(
            score_with_keys(laptop, lambda: way_to_an_orb(own_server, code, 0)),
            score_with_thumb(phone, lambda: way_to_an_orb(own_server, code, 1)),
        )
    await photograph(laptop, "arena-laptop")
    await photograph(phone, "arena-phone")

    before = await own_score(phone)
    await phone.reload()
    await expect(phone.locator("#live .own bdi")).to_have_text("<b>美咲</b>")
    assert await own_score(phone) >= before > 0

    scores = {}
    for name, page in (("Ada", laptop), ("<b>美咲</b>", phone)):
        await expect(page.locator("#podium")).to_be_visible(timeout=60_000)
        scores[name] = int(re.search(r"with (\d+)", await page.locator("[data-own-rank]").text_content())[1])
        assert scores[name] == await own_score(page)
    await photograph(laptop, "podium-laptop")
    await photograph(phone, "podium-phone")

    async def leaders():
        await phone.goto("/api/leaderboard?limit=10&game=collector&format=json")
        return json.loads(await phone.locator("pre").text_content())["results"]

    assert {row["name"]: row["total_score"] for row in await eventually(leaders)} == scores
    await phone.goto("/")
    await expect(phone.locator("#leaders tbody bdi")).to_contain_text(["<b>美咲</b>"])
