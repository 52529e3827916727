"""The first admin's way in, in Chromium."""

import re

from playwright.async_api import expect

from tests.support.access import accessible
from tests.support.browser import PHONE, photograph


async def test_the_first_admin_signs_up_by_keyboard_and_finds_accessible_pages(devices, own_server):
    site = f"http://localhost:{own_server.port}"
    link = re.search(r"/first-admin/\S+/", own_server.log.read_text())[0]
    page = await devices.open(own_server, site + link, PHONE)
    await accessible(page)
    for text, key in (("root", "Tab"), ("a-long-lantern-42", "Tab"), ("a-long-lantern-42", "Enter")):
        await page.keyboard.type(text)
        await page.keyboard.press(key)
    await expect(page.get_by_role("heading", name="Site administration")).to_be_visible()
    # One of each kind: the index, a form with dates and pickers, and a list that is edited in place.
    for path in ("", "auth/user/1/change/", "moderation/blockedword/"):
        await page.goto(f"{site}/admin/{path}")
        await photograph(page, f"admin-{path.replace('/', '-')}")
        await accessible(page)
