from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from buzzr.rules.content import Question
from buzzr.sets import access, finding, publishing, store
from buzzr.sets.models import QuestionSet
from rooms.housekeeping import tidy
from tests.buzzr.quiz import refused
from tests.buzzr.sets.making import numbered, prompts, published, quiz


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("SAO paulo", 1),
        ("paulo são", 1),
        ("ΑΘΗΝΑ", 1),
        ("100%", 1),
        ("%", 1),
        ("_", 0),
        ("paulo lima", 0),
        ("\0", 0),
    ],
)
def test_search_wants_every_word_in_any_case_and_accent(library, query, count):
    published(quiz(Question("Where is São Paulo?", ["Brazil"]), Question("100% Greek?", ["Αθήνα"])))
    assert len(finding.questions(access.published(), query, 0, 10)) == count


def test_search_and_draws_reach_only_sets_that_the_host_may_host(host):
    published(quiz(Question("Open river?", ["Nile"])))
    published(quiz(Question("Exam river?", ["Volga"], category="Finals")), open_to_all=False)
    store.save(quiz(Question("Draft river?", ["Seine"])))
    page = host.get("/sets/library/?q=river").text
    assert "Nile" in page
    assert "Nile" not in host.get("/sets/library/?q=river&mode=number").text
    assert "Volga" not in page
    assert "Seine" not in page
    assert "Finals" not in host.get("/sets/draw/").text
    assert host.post("/sets/draw/", {"count": 5, "categories": "Finals"}).status_code == 400
    host.post("/sets/draw/", {"count": 5})
    assert prompts(access.own(host.device).get()) == ["Open river?"]


def test_a_draw_takes_that_many_from_the_chosen_categories(host):
    published(quiz(*numbered(40), subject="Maths"))
    published(quiz(Question("Who painted it?", ["Kahlo"], category="Art", value=500), mode="board"))
    published(quiz(subject="Geography"))
    for _ in range(2):
        host.post("/sets/draw/", {"count": 20, "categories": ["Maths", "Art"]})
    one, other = (prompts(drawn) for drawn in access.own(host.device))
    assert len(set(one)) == 20
    assert one != other
    assert not any("Cairo" in prompt for prompt in one + other)


def test_a_draw_from_my_sets_leaves_out_repeats_and_unfinished_questions(host):
    sets = [host.owns(quiz(*numbered(3), Question("Keyless?"))).pk for _ in range(2)]
    page = host.post("/sets/draw/?from=own", {"count": 10}, follow=True)
    assert "those categories have 3" in page.text
    assert (
        len(access.playable_set(access.own(host.device).exclude(pk__in=sets).get().pk, host.starter).rounds)
        == 1
    )


def test_the_picker_says_who_may_host_each_set_and_shows_no_question(host):
    ids = [host.owns().pk, published().pk, published(open_to_all=False).pk, host.owns(quiz(Question("Q"))).pk]
    page = host.get("/sets/picker/").text
    buttons = [page.split(f'data-set-id="{pk}"')[1].split("</button>")[0] for pk in ids]
    for button, says in zip(
        buttons, ["Private to you", "Open to all", "Allowed hosts only", "1 to fix"], strict=True
    ):
        assert says in button
    assert ["disabled" in button for button in buttons] == [False, False, True, True]
    assert "Cairo" not in page


def test_the_picker_narrows_by_words_and_mode(host):
    published(quiz(title="Éire"))
    published(quiz(*numbered(1), title="Sums", mode="number"))
    assert host.get("/sets/picker/?q=eire").text.count("data-set-id") == 1
    assert "Éire" not in host.get("/sets/picker/?mode=number").text


def test_the_api_pages_through_published_sets_without_their_questions(host):
    host.owns()
    store.save(quiz())
    drafts = [published(quiz(title=title), open_to_all=title != "B") for title in "CAB"]
    drafts[0].title = "Not published yet"
    drafts[0].save()
    first = host.get("/api/sets/?limit=2")
    second = host.get(first.json()["next"])
    results = first.json()["results"] + second.json()["results"]
    assert [(s["title"], s["question_count"], s["open_to_all"], s["modes"]) for s in results] == [
        ("A", 1, True, ["typed"]),
        ("B", 1, False, ["typed"]),
        ("C", 1, True, ["typed"]),
    ]
    assert second.json()["next"] is None
    assert "Nile" not in first.text
    assert "Cairo" not in first.text


def test_a_category_from_a_cell_of_two_lines_can_be_drawn_from(host):
    host.owns(quiz(Question("Longest?", ["Nile"], category="Rivers\nand lakes ")))
    response = host.post("/sets/draw/?from=own", {"count": 1, "categories": "Rivers\r\nand lakes "})
    assert (response.status_code, access.own(host.device).count()) == (302, 2)


@pytest.fixture
def exam(host):
    """A restricted set, which the host is allowed, and the id of a draw from the library."""
    published(quiz(Question("Open river?", ["Nile"])))
    draft = published(quiz(Question("Exam river?", ["Volga"])), open_to_all=False)
    host.force_login(user := User.objects.create_user("teacher"))
    draft.allowed_users.add(user)
    return draft, host.post("/sets/draw/", {"count": 5}, follow=True).context["set"].pk


def test_a_draw_from_a_restricted_set_is_played_and_printed_but_never_owned(host, stranger, exam):
    _, drawn = exam
    assert len(access.playable_set(drawn, host.starter).rounds[0].questions) == 2
    assert "Volga" in host.get(f"/sets/{drawn}/print/").text
    refusals = [
        host.get(f"/sets/{drawn}/edit/"),
        host.get(f"/sets/{drawn}/export.zip"),
        host.post(f"/sets/{drawn}/copy/"),
        stranger.get(f"/sets/{drawn}/print/"),
    ]
    assert [response.status_code for response in refusals] == [404, 403, 403, 403]
    assert not access.own(host.device)


@pytest.mark.parametrize(
    "withdraw", [lambda draft: draft.allowed_users.clear(), publishing.unpublish, store.delete]
)
def test_a_draw_is_lost_with_the_permission_that_it_needed(host, exam, withdraw):
    draft, drawn = exam
    withdraw(draft)
    assert host.get(f"/sets/{drawn}/print/").status_code == 403
    with refused("SET_RESTRICTED"):
        access.playable_set(drawn, host.starter)


@pytest.mark.parametrize(("days", "status"), [(29, 200), (31, 404)])
def test_a_restricted_draw_expires(host, exam, days, status):
    _, drawn = exam
    QuestionSet.objects.update(edited=timezone.now() - timedelta(days=days))
    tidy.send(None)
    assert host.get(f"/sets/{drawn}/").status_code == status
