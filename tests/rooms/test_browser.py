"""Coming back, in real browsers on poor links."""

import asyncio
import signal
from urllib.parse import parse_qs, urlsplit

from playwright.async_api import expect

from tests.support.browser import PHONE, TV, join, photograph
from tests.support.link import Link
from tests.support.servers import SITE_NAME

# Chromium logs each socket that fails to open.
FAILED_SOCKET = "WebSocket connection to"


def roster(page):
    return page.locator("#lobby .seat bdi")


async def test_two_tabs_are_two_players_and_a_reload_in_any_phase_is_the_same_one(server, devices):
    ada, code = await devices.host(server, "collector", PHONE, "?seconds=6")
    await join(ada, "Ada")
    bo = await ada.context.new_page()
    await bo.goto(f"/{code.lower()}")
    await bo.get_by_label("Your name").fill("ADA")
    await bo.keyboard.press("Enter")
    await expect(bo.get_by_role("alert")).to_contain_text("already called")
    await photograph(bo, "join-taken-phone")
    await join(bo, "Bo")
    await bo.reload()
    await expect(roster(bo)).to_have_text(["Ada", "Bo"])

    await ada.get_by_role("button", name="Add a bot").dblclick()
    await ada.get_by_role("button", name="Lock room").dblclick()
    await expect(bo.get_by_role("button", name="Lock room")).to_have_attribute("aria-pressed", "true")
    await expect(roster(ada)).to_have_count(3)
    await ada.get_by_role("button", name="Start").dblclick()
    for phase in ("#match", "#podium"):
        await expect(bo.locator(phase)).to_be_visible()
        await bo.reload()
        await expect(bo.locator(phase)).to_be_visible()
        await expect(bo.locator("#live .own bdi")).to_have_text("Bo")
    await expect(ada.locator("#podium [data-steps] li")).to_have_count(3)
    await ada.get_by_role("button", name="Play again").dblclick()
    await expect(bo.locator("#countdown")).to_be_visible()


async def test_typing_the_code_again_offers_the_seat_back(uvicorn_server, party, devices):
    room = await party(uvicorn_server, "collector")
    first = await devices.player(uvicorn_server, room.code, "Ada")
    second = await first.context.new_page()
    await second.goto(f"/{room.code}")
    await second.get_by_role("button", name="Continue as Ada").click()
    await expect(roster(second)).to_have_text(["Ada"])
    await expect(first.locator("#farewell")).to_contain_text("another tab")
    await photograph(first, "replaced-phone")


async def test_the_tv_shows_a_link_that_phones_can_reach(uvicorn_server, devices):
    tv, code = await devices.host(uvicorn_server, "collector", TV)
    await tv.get_by_role("button", name="Use this screen as the TV").click()
    await expect(tv.locator("#lobby [data-room-qr]")).to_be_visible()
    query = urlsplit(await tv.locator("#lobby [data-room-qr]").get_attribute("src")).query
    assert parse_qs(query)["link"] == [f"http://{SITE_NAME}:{uvicorn_server.port}/{code}"]
    await tv.get_by_text("Phone can't connect?").click()
    await expect(tv.get_by_text("Firewall:")).to_be_visible()
    await photograph(tv, "lobby-empty-tv")


async def test_when_traffic_stops_the_page_says_so_and_reconnects(uvicorn_server, party, devices):
    devices.expect_errors(FAILED_SOCKET)
    room = await party(uvicorn_server, "buzzr")
    async with Link(uvicorn_server) as link:
        phone = await devices.player(link, room.code, "Ada")
        link.blocks_sockets = True
        link.silence()
        await expect(phone.get_by_text("Reconnecting…")).to_be_visible()
        await photograph(phone, "reconnecting-phone")
        await room.player("Bo")
        link.blocks_sockets = False
        await expect(roster(phone)).to_have_text(["Ada", "Bo"])
        await expect(phone.get_by_text("Reconnecting…")).to_be_hidden()


async def test_a_blocked_socket_is_explained_and_the_join_goes_through_later(uvicorn_server, devices):
    devices.expect_errors(FAILED_SOCKET)
    async with Link(uvicorn_server) as link:
        link.blocks_sockets = True
        phone = await devices.open(link, "/play/collector/", PHONE)
        await phone.get_by_label("Your name").press_sequentially("wasd")
        await phone.keyboard.press("Enter")
        await expect(phone.get_by_text("blocking WebSockets")).to_be_visible()
        await photograph(phone, "blocked-phone")
        link.blocks_sockets = False
        await expect(phone.locator("#live .own bdi")).to_have_text("wasd")
        await phone.get_by_role("button", name="Room menu").click()
        await photograph(phone, "menu-phone")
        await phone.get_by_role("button", name="Leave the room").click()
        await expect(phone.get_by_label("Room code")).to_be_visible()


async def test_a_link_that_stays_down_gets_advice(uvicorn_server, party, devices):
    devices.expect_errors(FAILED_SOCKET)
    room = await party(uvicorn_server, "collector")
    async with Link(uvicorn_server) as link:
        phone = await devices.player(link, room.code, "Ada")
        await expect(phone.get_by_role("heading", name="Collector lobby")).to_be_focused()
        await phone.clock.install()
        link.blocks_sockets = True
        link.cut()
        await expect(phone.get_by_text("Reconnecting…")).to_be_visible()
        await phone.clock.fast_forward(20_000)
        assert await phone.get_by_text("Check your Wi-Fi").is_visible()
        link.blocks_sockets = False
        await expect(phone.get_by_text("Check your Wi-Fi")).to_be_hidden()


async def test_a_game_that_fails_to_load_says_to_reload(uvicorn_server, party, devices):
    devices.expect_errors("ERR_FAILED|dynamically imported")
    room = await party(uvicorn_server, "collector")
    tv = await devices.open(uvicorn_server, "/healthz", TV)
    await tv.route("**/collector/game.*.js", lambda route: route.abort())
    await tv.goto(f"/{room.code}?as=screen")
    await expect(tv.get_by_text("Getting ready…")).to_be_visible()
    await expect(tv.get_by_text("Reload the page")).to_be_visible()


async def test_the_host_is_asked_before_a_match_is_ended(uvicorn_server, devices):
    ada, _ = await devices.host(uvicorn_server, "collector", PHONE)
    await join(ada, "Ada")
    await ada.get_by_role("button", name="Start").click()
    for answer, screen in (("Keep playing", "#match"), ("End it", "#lobby")):
        await ada.get_by_role("button", name="Room menu").click()
        # A press this soon after the last would be taken for a double tap.
        await ada.get_by_role("button", name="End this match").click(delay=300)
        await expect(ada.get_by_role("button", name="Keep playing")).to_be_focused()
        await ada.get_by_role("button", name=answer).click()
        await expect(ada.get_by_role("dialog")).to_have_count(0)
        await expect(ada.locator(screen)).to_be_visible()


SLOW_TIMERS = """
for (const name of ["setTimeout", "setInterval"]) {
  const real = window[name];
  window[name] = (work, ms) => real(work, Math.max(ms, 60000));
}
"""


async def test_no_role_drops_behind_an_impatient_proxy_or_with_timers_once_a_minute(
    make_server, party, devices
):
    with make_server({"SHINDIG_PROBE_SECONDS": "0.2", "SHINDIG_SILENCE_SECONDS": "6"}) as server:
        room = await party(server, "buzzr")
        async with Link(server) as link:
            player = await devices.open(link)
            await player.context.add_init_script(SLOW_TIMERS)
            await player.evaluate(
                "([key, it]) => localStorage[key] = it", [f"shindig.host.{room.code}", f'"{room.host_token}"']
            )
            pages = {
                "player": player,
                "screen": await player.context.new_page(),
                "host": await player.context.new_page(),
            }
            for role, page in pages.items():
                await page.goto(f"/{room.code}?as={role}")
            await join(player, "Ada")
            for page in pages.values():
                await expect(roster(page)).to_have_text(["Ada"])
            link.idle_seconds = 6
            witness = await room.screen()
            await witness.until(lambda: sum(message["type"] == "ping" for message in witness.messages) > 55)
            await room.player("Bo")
            for role, page in pages.items():
                await expect(roster(page)).to_have_text(["Ada", "Bo"])
                await expect(page.locator("body")).to_have_attribute("data-role", role)
            assert link.sockets_opened == 3


async def test_browsers_rejoin_by_themselves_after_a_crash(own_server, devices):
    devices.expect_errors(FAILED_SOCKET)
    ada, _ = await devices.host(own_server, "collector", PHONE)
    await join(ada, "Ada")
    await ada.get_by_role("button", name="Start").click()
    await expect(ada.locator("#live .own")).to_be_visible()
    await ada.get_by_role("button", name="Room menu").click()
    await ada.locator("#menu").get_by_role("button", name="Lock room").click()
    await asyncio.to_thread(own_server.stop, signal.SIGKILL)
    await expect(ada.get_by_text("Reconnecting…")).to_be_visible()
    # Pressed while the server is down, and sent when it is back.
    await ada.locator("#menu").get_by_role("button", name="Add a bot").click()
    await asyncio.to_thread(own_server.start)
    await expect(ada.locator("#live li")).to_have_count(2)
    await expect(ada.get_by_text("Reconnecting…")).to_be_hidden()


async def test_returning_to_a_room_that_has_ended_gives_one_final_answer(uvicorn_server, party, devices):
    devices.expect_errors(f"{FAILED_SOCKET}|410")
    async with Link(uvicorn_server) as link:
        phone = await devices.open(link, "/play/trainheist/", PHONE)
        await join(phone, "Wanderer")
        room = await party(uvicorn_server, "trainheist", quick=True)
        room.code = phone.url[-4:]
        place = await phone.evaluate("key => JSON.parse(sessionStorage[key])", f"shindig.seat.{room.code}")
        link.blocks_sockets = True
        link.cut()
        await (await (await room.socket()).join(token=place["token"])).ok("leave")
        await phone.clock.install()
        link.blocks_sockets = False
        await expect(phone.locator("#farewell")).to_contain_text("That game has finished.")
        opened = link.sockets_opened
        await phone.clock.run_for(60_000)
        await phone.reload()
        await expect(phone.get_by_text("That game has finished.")).to_be_visible()
        await photograph(phone, "ended-phone")
        assert link.sockets_opened == opened
