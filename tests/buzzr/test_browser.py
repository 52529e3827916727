"""Whole shows in Chromium."""

import asyncio
import re
from urllib.parse import parse_qs, urlsplit

from playwright.async_api import expect

from bench.buzz_studio import advance_to, move, sees
from tests.buzzr.quiz import begin
from tests.support import browser
from tests.support.access import accessible
from tests.support.browser import PHONE, PHONE_SIDEWAYS, join, photograph
from tests.support.waiting import eventually

# Without a graphics card, the sweeping lights would take most of a core.
STILL = {"reduced_motion": "reduce"}
TV, LAPTOP = browser.TV | STILL, browser.LAPTOP | STILL


async def rested(page):
    """The host's buttons and keys rest for a moment after each move."""
    await page.wait_for_function("() => !document.querySelector('#controls [aria-disabled=true]')")


async def press(page, *names):
    for name in names:
        await rested(page)
        await page.get_by_role("button", name=name, exact=True).click()


async def key(page, name):
    await rested(page)
    await page.keyboard.press(name)


async def says(page, text, part="#match"):
    await expect(page.locator(part).get_by_text(text).filter(visible=True).first).to_be_visible()


async def buzz(phone):
    await phone.locator("#pad .buzzer.lit").tap()


async def send(phone, text):
    await phone.locator("#buzzr-entry").fill(text)
    await phone.keyboard.press("Enter")


async def look(**pages):
    for name, page in pages.items():
        await photograph(page, f"buzzr-{name}")


async def fits(page, part):
    await page.wait_for_function(
        "it => it.scrollHeight <= it.clientHeight + 1", arg=await page.query_selector(part)
    )


async def pair(devices, server, tv):
    await tv.locator("#lobby").get_by_role("button", name="Pair a phone").click()
    await expect(tv.locator("#pairing")).to_be_visible()
    link = urlsplit(
        parse_qs(urlsplit(await tv.locator("#pairing img").get_attribute("src")).query)["link"][0]
    )
    host = await devices.open(server, f"{link.path}#{link.fragment}", PHONE)
    await expect(host.locator("#pair [data-check]")).not_to_be_empty()
    await press(tv, await host.locator("#pair [data-check]").inner_text())
    return host


async def test_a_show_of_every_mode(devices, uvicorn_server, set_on):
    tv, code = await devices.host(uvicorn_server, "buzzr", TV, f"?set={set_on(uvicorn_server)}")
    host = await pair(devices, uvicorn_server, tv)
    ada = await devices.player(uvicorn_server, code, "Ada")
    bo = await devices.player(uvicorn_server, code, "Quizteama Aguilera", PHONE_SIDEWAYS)
    cy = await devices.player(uvicorn_server, code, "<b>Cy</b>")
    await says(tv, "A bit of everything", "#lobby")
    await look(lobby=tv)
    await press(host, "Start")
    await buzz(ada)
    await says(tv, "1 of 3 tested")
    await look(warmup=tv, warmup_phone=ada)
    await press(host, "Start the show")
    await says(tv, "First to buzz")
    await look(intro=tv)

    await buzzer_round(tv, host, ada, bo, cy)
    await choice_round(tv, host, ada, bo, cy)
    await typed_and_number_rounds(tv, host, ada, bo, cy)
    await board_and_wager(tv, host, ada, bo, cy)

    await press(host, "Show the scores")
    await expect(tv.locator(".ladder li")).to_have_text(
        ["1Quizteama Aguilera1,000", "2Ada150", "3<b>Cy</b>100"]
    )
    await look(final=tv)
    await press(host, "Finish the show")
    await says(ada, "You came 2nd with 150", "#podium")
    await expect(ada.locator("#results-link")).to_be_hidden()
    address = await host.locator("#results-link").get_attribute("href")
    await eventually(
        lambda: host.evaluate("async () => (await (await fetch('/results/')).text()).includes('A bit')")
    )
    await tv.goto(address)
    await says(tv, "Who composed Swan Lake?", "main")
    await look(results=tv)
    await accessible(tv)


async def buzzer_round(tv, host, ada, bo, cy):
    def is_playing(wanted):
        return tv.wait_for_function("wanted => document.querySelector('audio').paused !== wanted", arg=wanted)

    await press(host, "First question")
    await says(host, "Not Saturn")
    await says(ada, "Get ready…", ".pad-body")
    await is_playing(True)
    await press(host, "Arm the buzzers")
    await expect(bo.locator("#pad .buzzer.lit")).to_be_visible()
    await look(armed=tv, armed_sideways=bo)
    await buzz(ada)
    await says(ada, "You're first!")
    await is_playing(False)
    await look(buzzed=tv, buzzed_host=host, buzzed_phone=ada)
    await accessible(tv, host, ada)
    await press(host, "✗ Wrong")
    await says(ada, "You're out")
    await is_playing(True)
    await bo.reload()
    await expect(bo.locator("#pad .buzzer.lit")).to_be_visible()
    await bo.keyboard.press("Space")
    await press(host, "✓ Correct")
    await says(tv, "By a long way.")
    await look(answer=tv)
    await press(host, "Next question")
    await says(tv, "goes on and on", ".stage")
    await fits(tv, ".prompt")
    await look(long=tv)
    await press(host, "Skip", "Next round")


async def choice_round(tv, host, ada, bo, cy):
    await press(host, "First question", "Open answers")
    await tv.wait_for_function("() => document.querySelector('.question-panel img').naturalWidth > 0")
    await expect(ada.get_by_role("button", name="Canberra")).to_be_visible()
    await look(choice=tv, choice_phone=ada, choice_sideways=bo)
    await accessible(ada)
    await ada.get_by_role("button", name="Canberra").dblclick()
    await says(ada, "Answer in")
    await bo.get_by_role("button", name="Sydney").click()
    await says(host, re.compile("Not in: .<b>Cy</b>.$"))
    await press(host, "Reveal the answer")
    await says(ada, "+100 points")
    await look(choice_answer=tv, right_phone=ada)
    await press(host, "Next question", "Open answers")
    await expect(cy.locator("#announcer")).to_contain_text("Pick all that apply: ")
    for option in ("Bat", "Whale", "Lock in"):
        await cy.get_by_role("button", name=option).press("Enter")
    await says(cy, "Answer in")
    await press(host, "Reveal the answer", "Show the scores", "Next round")


async def typed_and_number_rounds(tv, host, ada, bo, cy):
    await press(host, "First question", "Open answers")
    for phone, text in ((ada, "Chaikovski"), (bo, "chaikovski"), (cy, "something rude")):
        await send(phone, text)
    await press(host, "Mark Chaikovski correct", "Reveal the answer", "Show Chaikovski on the TV")
    await says(tv, "“Chaikovski”")
    await expect(tv.locator("body")).not_to_contain_text("rude")
    await look(typed=tv, typed_host=host)
    await press(host, "Show the scores", "Next round", "First question", "Open answers")
    await send(ada, "lots")
    await says(ada, "Type just a number", "#toast")
    await look(number_phone=ada)
    for phone, text in ((ada, "70"), (bo, "90"), (cy, "1,000")):
        await send(phone, text)
    await says(host, "Closed: 3 of 3 in")
    await press(host, "Reveal the answer")
    await says(bo, "Nearest!")
    await look(number=tv)
    await press(host, "Show the scores", "Next round")


async def board_and_wager(tv, host, ada, bo, cy):
    await press(host, "Show the board", "Rivers for 200", "Arm the buzzers")
    await buzz(bo)
    await press(host, "✓ Correct", "Back to the board")
    await expect(tv.get_by_role("button", name="Rivers for 200, taken")).to_be_disabled()
    await press(host, "End the round", "Next round", "First question")
    await says(tv, "Lakes")
    headline = await host.get_by_role("heading", name="0 of 3 wagers in").bounding_box()
    assert headline["width"] > headline["height"]
    for phone, points in ((ada, "50"), (bo, "500"), (cy, "0")):
        await send(phone, points)
    await says(tv, "3 of 3 in")
    await press(host, "Show the question", "Open answers")
    for phone, text in ((ada, "Victoria"), (bo, "baikal"), (cy, "Baikal")):
        await says(phone, "Your answer", ".pad-entry")
        await send(phone, text)
    await press(host, "Reveal the answer")


async def test_a_host_with_only_the_screen_runs_a_team_game_by_keyboard(devices, uvicorn_server):
    tv, code = await devices.host(uvicorn_server, "buzzr", LAPTOP)
    await press(tv, "Choose a set")
    await tv.get_by_label("Search sets").fill("round-the-world")
    await expect(tv.locator("[data-set-id=across-asia]")).to_have_count(0)
    await look(picker=tv)
    await tv.locator("[data-set-id=around-the-world-board]").click()
    await expect(tv.locator("#chosen-set")).to_contain_text(re.compile("world", re.IGNORECASE))
    await tv.locator("[name=teams]").select_option("each")
    ada, bo = [await devices.player(uvicorn_server, code, name) for name in ("Ada", "Bo")]
    await press(tv, "Start")
    await says(tv, "Try your buzzer!")
    await key(tv, "ArrowRight")
    await key(tv, "ArrowRight")
    await expect(tv.locator(".stage .board button")).to_have_count(25)
    await look(board=tv)
    await tv.locator(".stage .board button").first.press("Enter")
    await says(tv, "Arm the buzzers")
    await key(tv, "ArrowRight")
    await buzz(ada)
    await says(tv, "buzzed", ".call")
    await expect(tv.locator(".plate.answer")).to_be_hidden()
    await key(tv, "r")
    await expect(tv.locator(".plate.answer")).to_be_visible()
    await look(laptop=tv)
    await key(tv, "y")
    await says(ada, "Correct!")
    await key(tv, "u")
    await says(ada, "You're first!")
    await key(tv, "n")
    await says(ada, "Wrong")

    await put_things_right(tv, ada)
    await key(tv, "e")
    await says(tv, "We have a tie!")
    await key(tv, "b")
    await key(tv, "ArrowRight")
    await send(ada, "-1")
    await send(bo, "1")
    await says(tv, "Answers are closed")
    for _ in range(3):
        await key(tv, "ArrowRight")
    await expect(tv.locator("#podium-title")).to_contain_text(re.compile("(Bears|Owls|Tigers). wins"))


async def put_things_right(tv, ada):
    async with tv.context.expect_page() as opened:
        await tv.get_by_role("link", name="Host window").click()
    desk = await opened.value
    await press(desk, "Edit Red Foxes")
    await desk.locator(".desk-edit").get_by_label("Name").fill("Quizzly Bears")
    await desk.keyboard.press("Enter")
    await says(tv, "Quizzly Bears")
    await desk.get_by_text("Put this question right").click()
    await look(desk=desk)
    team = await ada.locator("#pad [data-slot=team]").inner_text()
    await press(desk, f"Mark {team} correct")
    await says(ada, "+100 points")
    await desk.get_by_label("Accepted answers").fill("The Isis")
    await press(desk, "Change the answer", "Void the question")
    await says(tv, "The Isis")
    await says(ada, "Doesn't count")
    await press(desk, f"Edit {team}", "Take away")
    await expect(ada.locator("#pad [data-slot=score]")).to_have_text("-100")
    await press(desk, "Undo", "Edit Ada")
    await desk.locator(".desk-edit select").select_option("Golden Tigers")
    await says(ada, "Golden Tigers")
    await ada.goto("about:blank")
    await says(desk, "1 offline")
    await ada.go_back()


async def test_a_double_tap_moves_one_step_and_a_latecomer_waits(devices, uvicorn_server):
    tv, code = await devices.host(uvicorn_server, "buzzr", PHONE)
    await devices.player(uvicorn_server, code, "Ada")
    await press(tv, "Start")
    await tv.get_by_role("button", name="Start the show").evaluate(
        "next => new Promise(done => { next.click(); setTimeout(() => done(next.click()), 120) })"
    )
    await press(tv, "Arm the buzzers")
    late = await devices.open(uvicorn_server, f"/{code}", PHONE)
    await join(late, "Late")
    await expect(late.locator(".buzzer:not(.lit)")).to_have_text("Get ready…")
    await look(small_screen=tv, late_phone=late)
    await press(tv, "Nobody got it", "Next question", "Arm the buzzers")
    await buzz(late)
    await says(late, "You're first!")


async def test_a_buzzer_tried_in_the_lobby_sounds_and_lights_its_name_and_starts_nothing(
    devices, uvicorn_server
):
    tv, code = await devices.host(uvicorn_server, "buzzr", LAPTOP)
    ada, bo = [await devices.player(uvicorn_server, code, name) for name in ("Ada", "Bo")]
    await expect(tv.locator("#lobby .seat")).to_have_count(2)
    await tv.evaluate("() => { window.sounds = 0; OscillatorNode.prototype.stop = () => { sounds++; }; }")
    await tv.get_by_text("House rules").click()
    await ada.get_by_role("button", name="Buzz!").tap()
    await expect(tv.locator("#lobby .seat.ready bdi")).to_have_text(["Ada"])
    await says(ada, "Your buzzer works", "#lobby")
    await bo.keyboard.press("Space")
    await expect(tv.locator("#lobby .seat.ready bdi")).to_have_text(["Ada", "Bo"])
    await ada.get_by_role("button", name="Buzz!").tap()
    await tv.wait_for_function("() => sounds === 3")
    await expect(tv.locator("body")).to_have_attribute("data-phase", "lobby")
    await accessible(tv, ada)


async def test_a_host_rehearses_alone(devices, uvicorn_server):
    page, _ = await devices.host(uvicorn_server, "buzzr", LAPTOP, "?set=across-asia&rehearsal=true")
    await press(page, "Start the show", "First question", "Open answers")
    await expect(page.locator("#pad .option")).to_have_count(4)
    await look(rehearsal=page)
    await page.locator("#pad .option").first.click()
    await says(page, "Answer in")
    await page.reload()
    await press(page, "Reveal the answer")
    await says(page, "The answer:", "#pad")


async def test_the_tv_shows_the_gap_to_second(devices, uvicorn_server, party):
    room = await party(uvicorn_server, "buzzr")
    tv = await devices.open(uvicorn_server, f"/{room.code}?as=screen", PHONE_SIDEWAYS)
    host, *phones = await begin(room, "Ada", "Bo")
    await says(tv, "0 of 2 tested")
    await advance_to(host, "open")
    await says(tv, "Buzz now!", ".call")
    await asyncio.gather(*(phone.act("buzz", opening=1) for phone in phones))
    await expect(tv.locator(".chips li")).to_have_text(re.compile(r"(Ada|Bo) \+0\.\d{2,3} s"))
    await look(gap=tv)


async def test_a_host_is_reminded_of_a_close_answer_until_it_has_a_ruling(
    devices, uvicorn_server, party, set_on
):
    desk, code = await devices.host(uvicorn_server, "buzzr", PHONE | STILL, f"?set={set_on(uvicorn_server)}")
    await desk.goto(f"/{code}?as=host")
    room = await party(uvicorn_server, "buzzr", quick=True)
    room.code = code
    ada = await room.player("Ada")
    await press(desk, "Start", "Start the show", "Skip", "Skip", "First question", "Open answers")
    await sees(ada, "open")
    await ada.act("answer", play=ada.view["question"]["play"], text="Chaikovski")
    await says(desk, "Closed: 1 of 1 in")
    await press(desk, "Reveal the answer", "Show the scores")
    reminder = desk.locator("#controls").get_by_role("status")
    await expect(reminder).to_have_text("1 close answer scores nothing until you rule on it.")
    await accessible(desk)
    await press(desk, "Rule now", "Mark Chaikovski correct")
    await expect(reminder).to_be_empty()
    await ada.until(lambda: ada.private["score"] == 100)


async def test_long_options_shrink_until_a_phone_shows_them_all(devices, uvicorn_server, party, set_on):
    room = await party(uvicorn_server, "buzzr", set=set_on(uvicorn_server), question_on_phones=True)
    phone = await devices.player(uvicorn_server, room.code, "Ada", PHONE_SIDEWAYS)
    [host] = await begin(room)
    await move(host)
    await move(host, "skip")
    await advance_to(host, "open")
    await expect(phone.locator("#pad .option")).to_have_count(4)
    for option in await phone.locator("#pad .option").all():
        await expect(option).to_be_in_viewport(ratio=0.99)


async def test_the_tv_has_room_for_a_crowd(devices, uvicorn_server, party):
    room = await party(uvicorn_server, "buzzr", set="across-asia", speed_points=True)
    tv = await devices.open(uvicorn_server, f"/{room.code}?as=screen", LAPTOP)
    host, *phones = await begin(room, *(f"Contestant number {n}" for n in range(70)))
    await says(tv, "0 of 70 tested")
    await look(crowd_warmup=tv)
    await fits(tv, ".faces")
    await advance_to(host, "open")
    await asyncio.gather(*(phone.act("answer", play=0, picks=[phone.seat % 4]) for phone in phones))
    await sees(host, "closed")
    await move(host)
    await says(tv, "of 70 right")
    await look(crowd_answer=tv)
    await move(host, "end_now")
    await says(tv, "top 30")
    await look(crowd_final=tv)
    await fits(tv, ".ladder")
