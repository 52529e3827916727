"""The host's editor and the admin, in Chromium against a real server."""

import re

import pytest
from playwright.async_api import expect

from tests.buzzr.sets.making import picture, sound
from tests.buzzr.test_browser import press, says
from tests.support.access import accessible
from tests.support.browser import PHONE, PHONE_SIDEWAYS, TV, photograph

PUB_QUIZ = b"""Thursday quiz;;;;
Question;Option A;Option B;Option C;Correct
Which flag has a maple leaf?;Peru;Canada;Nepl;B
Which planet has the most famous rings?;Mars;Venus;Saturn;C
;Lost;;;A
"""
MAKE_EDITOR = """
from django.contrib.auth.models import Group, User
User.objects.create_user("editor", password="a long password", is_staff=True).groups.add(Group.objects.get())
"""


@pytest.fixture(scope="module")
def site(make_server):
    with make_server() as server:
        server.manage("shell", "-c", MAKE_EDITOR)
        yield server
    assert "Traceback" not in server.log.read_text()


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def saved(page):
    await expect(page.locator("#saving")).to_have_text("Saved")


async def loaded(image):
    await image.scroll_into_view_if_needed()
    await expect(image).not_to_have_js_property("naturalWidth", 0)


async def inspect(page, name):
    await photograph(page, name)
    await accessible(page)


async def new_set(devices, site, size=PHONE):
    page = await devices.open(site, "/sets/", size)
    await page.get_by_role("button", name="Write a set").click()
    await expect(page.get_by_label("Question", exact=True)).to_be_focused()
    return page, page.locator(".question[open]")


async def test_a_host_imports_a_spreadsheet_fixes_a_question_adds_a_picture_and_plays_it(devices, site):
    page = await devices.open(site, "/sets/import/")
    await page.locator("#import-file").set_input_files(file("Thursday.csv", PUB_QUIZ))
    await expect(page.locator("#import-result")).to_contain_text("2 questions, 1 left out")
    await expect(page.locator(".import-answers strong")).to_have_text(["✓ Canada", "✓ Saturn"])
    await inspect(page, "sets-import")
    await button(page, "Save 2 questions").click()

    await page.locator(".question summary").first.click()
    question = page.locator(".question[open]")
    await question.get_by_label("Option 3", exact=True).fill("Peru")
    await expect(question.locator("summary")).to_contain_text("“Peru” appears more than once")
    await expect(page.locator("#checks")).to_contain_text("1 to fix")
    await question.get_by_label("Option 3", exact=True).fill("Nepal")
    await question.get_by_label("Add a picture").set_input_files(file("flag.png", picture((600, 300))))
    await loaded(question.get_by_role("img"))
    await expect(page.get_by_text("Ready to play")).to_be_visible()
    await inspect(page, "sets-editor")

    await page.get_by_role("link", name="Play", exact=True).click()
    await page.wait_for_url(re.compile(r"/[A-Z]{4}$"))
    ada = await devices.player(site, page.url[-4:], "Ada")
    await press(page, "Start", "Start the show")
    await expect(page.locator("#announcer")).to_have_text("Round 1")
    await press(page, "First question", "Open answers")
    await loaded(page.locator(".question-panel img").filter(visible=True))
    await expect(ada.get_by_role("button", name="Nepal")).to_be_visible()
    await ada.get_by_role("button", name="Canada").click()
    await says(ada, "Answer in")
    await press(page, "Reveal the answer")
    await says(ada, "+100 points")


async def test_an_ambiguous_key_is_settled_by_keyboard(devices, site):
    page = await devices.open(site, "/sets/import/")
    await page.get_by_label("Or paste").fill(
        "Question,A,B,C,Correct\nTwo and one?,3,1,2,1\nOne and one?,2,3,1,1"
    )
    await expect(button(page, "Save 2 questions")).to_be_disabled()
    await button(page, "The option's number, counted from 1").press("Enter")
    await expect(page.locator(".import-answers strong")).to_have_text(["✓ 3", "✓ 2"])
    await expect(page.locator("#import-result")).to_be_focused()
    await expect(button(page, "Save 2 questions")).to_be_enabled()


async def test_a_host_searches_the_lobbys_picker_and_chooses_a_set(devices, site):
    tv, _ = await devices.host(site, "buzzr")
    await tv.locator("#choose-set").click()
    await expect(tv.locator(".picker-set")).to_have_count(24)
    await inspect(tv, "sets-picker")
    await button(tv, "Next").click()
    await expect(tv.locator(".picker-pages")).to_contain_text("Page 2")
    await tv.get_by_role("searchbox").fill("across asia")
    await expect(tv.locator(".picker-set").first).to_contain_text("Across Asia")
    await tv.locator(".picker-set").first.click()
    await expect(tv.locator("#chosen-set")).to_have_text("Across Asia")


async def test_the_editor_saves_as_a_host_types_on_a_phone(devices, site):
    page, question = await new_set(devices, site)
    await page.keyboard.type("Is an owl a bird?")
    await button(question, "True or false").click()
    await question.get_by_label("Option 1 is right").check()
    await question.get_by_label("Add audio").set_input_files(file("owl.wav", sound()))
    await question.locator("audio").evaluate("audio => audio.play()")
    await expect(question.locator("audio")).to_have_js_property("duration", 0.5)
    await inspect(page, "sets-editor-phone")

    # There is no pause for the autosave before the page is left.
    await question.get_by_label("Host's note").fill("Hoot first")
    await button(page, "Add a question").click()
    await expect(page.locator(".question")).to_have_count(2)
    first = page.locator(".question").first
    await expect(first.locator("summary")).to_contain_text(re.compile(r"Is an owl a bird\?\s+True · audio"))
    await expect(first.get_by_label("Host's note")).to_have_value("Hoot first")

    await page.get_by_label("How it is played").select_option("Typed answer")
    await expect(first.get_by_label("Accepted answers")).to_have_value("True")


async def test_edits_made_offline_are_saved_on_reconnecting(devices, site):
    devices.expect_errors("ERR_INTERNET_DISCONNECTED")
    page, question = await new_set(devices, site)
    await page.context.set_offline(True)
    await page.keyboard.type("Written in a tunnel")
    await expect(page.locator("#saving")).to_contain_text("Not saved yet")
    await page.context.set_offline(False)
    await saved(page)
    await page.reload()
    await expect(question.locator("summary")).to_contain_text("Written in a tunnel")


async def test_a_refused_edit_is_explained_and_saved_once_corrected(devices, site):
    devices.expect_errors("status of 400")
    page, question = await new_set(devices, site)
    await question.get_by_label("Add a picture").set_input_files(file("logo.svg", b"<svg/>"))
    await expect(page.locator("#saving")).to_contain_text("SVG is not accepted")
    await question.get_by_label("Points").fill("-5")
    await page.keyboard.press("Shift+Tab")
    await page.keyboard.type("Birds")
    await expect(page.locator("#saving")).to_contain_text("Not saved. Points: ")
    await question.get_by_label("Points").fill("5")
    await saved(page)
    await page.reload()
    await expect(question.get_by_label("Category")).to_have_value("Birds")


async def test_pasted_cards_are_swapped_saved_and_opened_on_another_device(devices, site):
    page = await devices.open(site, "/sets/import/", PHONE)
    await page.get_by_label("Or paste").fill("gato - cat\nperro - dog\npez - fish")
    await expect(page.locator(".import-answers").first).to_have_text("✓ cat")
    await page.get_by_label("Swap questions and answers").check()
    await expect(page.locator(".import-answers").first).to_have_text("✓ gato")
    await page.get_by_label("Title").fill("Spanish")
    await inspect(page, "sets-import-phone")
    await button(page, "Save 3 questions").click()
    await expect(page.locator(".question summary").first).to_contain_text(re.compile(r"cat\s+gato"))

    await page.get_by_role("link", name="Get my link").click()
    await inspect(page, "sets-link-phone")
    laptop = await devices.open(site, await page.get_by_label("Your link").input_value())
    await button(laptop, "Open in this browser").click()
    await expect(laptop.get_by_role("link", name="Play Spanish")).to_be_visible()
    await inspect(laptop, "sets-home")


@pytest.mark.parametrize("size", [PHONE, PHONE_SIDEWAYS, TV], ids=["phone", "sideways", "tv"])
async def test_a_host_searches_draws_and_prints(devices, site, size):
    width = size["viewport"]["width"]
    page = await devices.open(site, "/sets/library/", size)
    await photograph(page, f"sets-library-{width}")
    await page.get_by_role("searchbox").fill("planet")
    await page.keyboard.press("Enter")
    await page.locator(".hits a").first.wait_for()
    await inspect(page, f"sets-search-{width}")
    await page.locator(".hits a").first.click()
    await expect(page.get_by_role("link", name="Rehearse")).to_be_visible()
    await photograph(page, f"sets-detail-{width}")

    await page.goto("/sets/draw/")
    await page.get_by_role("checkbox").first.check()
    await page.get_by_label("How many questions?").fill("7")
    await inspect(page, f"sets-draw-{width}")
    await button(page, "Draw").click()
    await page.get_by_role("link", name="Print").click()
    await expect(page.locator(".paper li")).to_have_count(14)
    await photograph(page, f"sets-print-{width}")


async def test_an_editor_imports_edits_drags_and_publishes(devices, site):
    page = await devices.open(site, f"http://localhost:{site.port}/admin/sets/questionset/", TV)
    await page.get_by_label("Username").fill("editor")
    await page.get_by_label("Password").fill("a long password")
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name="Import").click()
    keyless = PUB_QUIZ.replace(b";B\n", b";\n").replace(b";C\n", b";\n")
    await page.locator("#import-file").set_input_files(file("Thursday.csv", keyless))
    await page.get_by_label("Title").fill("Staff quiz")
    await inspect(page, "admin-import")
    await button(page, "Save 2 questions").click()

    await button(page, "Save and publish").first.click()
    await expect(page.locator(".messagelist")).to_contain_text("Not published")
    await photograph(page, "admin-set")
    await accessible(page, but=["empty-table-header"])
    await page.get_by_role("link", name="Round 1, question 1").click()
    first, second = page.locator("#questions-0"), page.locator("#questions-1")
    await first.get_by_label("Answers").fill("Canada")
    await second.get_by_label("Answers").fill("Saturn")
    await first.get_by_label("Picture").set_input_files(file("flag.png", picture((200, 100))))
    await loaded(first.get_by_role("img"))
    await second.locator("h3").drag_to(first.locator("h3"))
    await expect(second.locator("input._reorder_")).to_have_value("1")
    await second.locator(".move-end").press("Enter")
    await expect(second.locator("input._reorder_")).to_have_value("2")
    await second.locator(".move-begin").press("Enter")
    await inspect(page, "admin-round")
    await page.get_by_text("Add another Question").click()
    await expect(page.locator("#questions-2").get_by_label("Answers")).to_be_editable()
    await page.locator("#questions-2 .inline-deletelink").click()
    await button(page, "Save").first.click()

    await page.get_by_label("Open to all").check()
    assert "Staff quiz" not in str(site.json("/api/sets/"))
    await button(page, "Save and publish").first.click()
    await expect(page.locator(".messagelist")).to_contain_text("Published “Staff quiz” to everyone.")

    host = await devices.open(site, "/sets/library/?q=staff+quiz")
    await host.get_by_role("link", name="Staff quiz", exact=True).click()
    await host.get_by_role("link", name="Print").click()
    await expect(host.locator(".paper li")).to_contain_text(
        ["famous rings", "maple leaf", "Saturn", "Canada"]
    )
    await loaded(host.get_by_role("img"))
