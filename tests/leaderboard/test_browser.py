import asyncio

import pytest
from playwright.async_api import expect

from rooms.identity.devices import COOKIE
from tests.support.access import accessible
from tests.support.browser import LAPTOP, PHONE, PHONE_SIDEWAYS, TV, photograph
from tests.support.servers import SITE_NAME

ADA = "<b>Ada</b>"
EVENING = f"""
from random import Random
from rooms.identity import names
from tests.leaderboard.matches import play
random = Random(2)
crowd = [f"{{a}} {{b}}" for a, b in zip(names.ADJECTIVES.split(), names.ANIMALS.split())]
crowd += ["W" * 20, "ليلى", "美咲"]
for n in range(30):
    scores = {{who: random.randrange(30, 400) for who in random.sample(crowd, 7)}}
    scores |= {{"{ADA}@phone": random.randrange(30), "Rex@bot": 1}}
    play(scores, ["collector", "buzzr", "trainheist"][n % 3])
play({{"{ADA}@phone": 9, "美咲": 3}})
"""


@pytest.fixture(scope="module")
def site(make_server):
    with make_server() as server:
        server.manage("shell", "-c", EVENING)
        yield server


async def adas(devices, site, size):
    page = await devices.open(site, size=size)
    await page.context.add_cookies([{"name": COOKIE, "value": "phone", "domain": SITE_NAME, "path": "/"}])
    return page


@pytest.mark.parametrize(
    "size", [PHONE, PHONE_SIDEWAYS, LAPTOP, TV], ids=lambda size: size["viewport"]["width"]
)
async def test_every_page_fits_and_is_accessible(site, devices, size):
    page = await adas(devices, site, size)
    [ada] = (await asyncio.to_thread(site.json, "/api/players/?search=ada"))["results"]
    paths = {"board": "leaderboard", "profile": f"players/{ada['id']}", "match": "matches/1", "me": "me"}
    for name, path in (paths | {"settings": f"me/{ada['id']}"}).items():
        await page.goto(f"/{path}/")
        for summary in await page.locator("summary").all():
            await summary.click()
        await photograph(page, f"{name}-{size['viewport']['width']}")
        if size is PHONE:
            await accessible(page)


async def test_the_docs_page_and_the_browsable_api_work_offline(site, devices):
    page = await devices.open(site, "/api/docs/")
    await page.locator(".opblock-summary-path", has_text="/api/leaderboard/").click()
    await page.get_by_role("button", name="Execute").click()
    await expect(page.locator(".live-responses-table")).to_contain_text("total_score")
    await photograph(page, "api-docs")
    await accessible(page, but=["heading-order", "region"])
    await page.goto("/api/")
    await page.get_by_role("link", name="/api/matches/").click()
    await expect(page.locator(".response-info")).to_contain_text("duration_ms")
    await photograph(page, "api-browsable")
    await accessible(page)
    await page.goto("/api/sets/")
    await expect(page.locator(".response-info")).to_contain_text("question_count")


async def test_a_player_finds_themselves_renames_and_moves_to_another_device(site, devices):
    phone = await adas(devices, site, PHONE)
    await phone.get_by_role("link", name="All boards").click()
    await phone.get_by_role("link", name="Where am I?").click()
    await expect(phone.locator("tr:target")).to_be_in_viewport()
    await phone.get_by_label("Find a player").fill("ada")
    await phone.keyboard.press("Enter")
    await expect(phone.locator("tbody bdi")).to_have_text([ADA])
    await phone.get_by_role("link", name=ADA).click()
    await phone.get_by_role("link", name="Rename, hide or move").click()
    await phone.get_by_label("Name").fill("Ada L")
    await phone.keyboard.press("Enter")
    await expect(phone.get_by_role("status")).to_contain_text("Renamed")
    link = await phone.locator("[data-link]").text_content()

    laptop = await devices.open(site, link)
    await photograph(laptop, "take")
    await laptop.get_by_role("button", name="Move to this device").click()
    await expect(laptop.get_by_role("img", name="Overall rating")).to_be_visible()
    await laptop.goto("/play/collector/")
    await expect(laptop.get_by_label("Your name")).to_have_value("Ada L")
    await phone.goto("/me/")
    await expect(phone.get_by_role("heading", name="Nobody yet")).to_be_visible()
