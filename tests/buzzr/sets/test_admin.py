import pytest
from django import forms
from django.contrib import admin
from django.contrib.auth.models import User

from buzzr.rules.content import Question
from buzzr.sets import access, installing, store
from buzzr.sets.admin.base import library as drafts
from buzzr.sets.models import QuestionSet
from tests.buzzr.sets.making import Host, first_question, numbered, picture, prompts, published, quiz, upload


@pytest.fixture
def editor(library):
    user = User.objects.create_user("editor", is_staff=True)
    user.groups.add(installing.create_editors())
    client = Host()
    client.force_login(user)
    return client


def opened(client, address):
    """The fields that a browser would send back from a change page."""
    context = client.get(address).context
    shown = [context["adminform"].form]
    for inline in context["inline_admin_formsets"]:
        shown += [inline.formset.management_form, *inline.formset.forms]
    return {
        field.html_name: field.value()
        for form in shown
        for field in form
        if not isinstance(field.field, forms.FileField) and field.value() is not None
    }


def submit(client, address, **changes):
    changes = {name.replace("__", "-"): value for name, value in changes.items()}
    return client.post(address, opened(client, address) | changes, follow=True)


def set_page(draft):
    return f"/admin/sets/questionset/{draft.pk}/change/"


def round_page(draft, page=1):
    return f"/admin/sets/round/{draft.rounds.first().pk}/change/?page={page}"


def test_editors_reach_the_library_and_nothing_else(editor):
    pages = {f"/admin/{m._meta.app_label}/{m._meta.model_name}/" for m in admin.site._registry}
    reached = {page for page in pages if editor.get(page).status_code == 200}
    assert reached == {"/admin/sets/questionset/", "/admin/sets/round/", "/admin/sets/question/"}


def test_other_staff_can_neither_import_nor_export(host):
    host.force_login(User.objects.create_user("clerk", is_staff=True))
    assert host.post("/admin/sets/questionset/import/").status_code == 403
    assert host.get(f"/admin/sets/questionset/{published().pk}/export.zip").status_code == 403


def test_an_editor_cannot_reach_a_hosts_set_or_an_edition(editor, host):
    for stored in (host.owns(), published().edition):
        question = first_question(stored)
        for page in (set_page(stored), round_page(stored), f"/admin/sets/question/{question.pk}/change/"):
            assert editor.get(page).status_code == 302
        assert editor.get(f"/admin/sets/questionset/{stored.pk}/export.zip").status_code == 404


def test_a_new_set_is_a_restricted_draft(editor):
    submit(
        editor,
        "/admin/sets/questionset/add/",
        title="Exam",
        rounds__TOTAL_FORMS=1,
        rounds__0__name="One",
        rounds__0__mode="typed",
        rounds__0__points=10,
        rounds__0__seconds=5,
    )
    draft = drafts().get()
    assert (draft.open_to_all, draft.edition, draft.modes) == (False, None, "typed")


def test_publishing_links_to_each_problem(editor):
    draft = store.save(quiz(*numbered(44), Question("Keyless?")))
    page = submit(editor, set_page(draft), _publish=1).text
    assert "Not published" in page
    assert f'{round_page(draft, 3)}#questions-4">Round 1, question 45' in page
    assert not access.published()


def test_the_status_follows_edits_and_publishing(editor):
    draft = store.save(quiz())

    def status():
        listed = "/admin/sets/questionset/?status="
        return [
            key for key in ("draft", "changed", "published") if "Rivers</a>" in editor.get(listed + key).text
        ]

    assert status() == ["draft"]
    submit(editor, set_page(draft), _publish=1, subject="Water")
    assert status() == ["published"]
    submit(editor, set_page(draft), open_to_all=True)
    assert status() == ["published"]
    submit(editor, round_page(draft), questions__0__note="Psst")
    assert status() == ["changed"]
    submit(editor, set_page(draft), _unpublish=1)
    assert status() == ["draft"]


def test_a_late_page_of_500_questions_is_dragged_edited_and_added_to(editor):
    draft = store.save(quiz(*numbered(500)))
    expected = prompts(draft)
    dragged = {f"questions__{at}__position": 20 - at for at in range(20)}
    blank = editor.get(round_page(draft)).context["inline_admin_formsets"][0].formset.empty_form
    added = {f"questions__{at}__{field.name}": field.value() or "" for at in range(20, 40) for field in blank}
    added |= {f"questions__{at}__position": 0 for at in range(20, 40)}
    added |= {"questions__TOTAL_FORMS": 40, "questions__20__prompt": "New?"}
    submit(editor, round_page(draft, 23), questions__0__prompt="Edited?", **dragged, **added)
    expected[440] = "Edited?"
    expected[440:460] = reversed(expected[440:460])
    assert prompts(draft) == [*expected, "New?"]
    assert drafts().get().question_count == 501


def test_saving_leaves_untouched_text_exactly_as_it_was(editor):
    content = quiz(Question("Two\nlines?", ["a\nb"], ["a\nb", "c"]), mode="choice")
    draft = store.save(content)
    submit(editor, round_page(draft), questions__0__prompt="Two\r\nlines?", questions__0__seconds=9)
    content.rounds[0].questions[0].seconds = 9
    assert store.load(draft) == content


def test_a_picture_is_uploaded_previewed_kept_and_removed(editor):
    draft = store.save(quiz())
    assert (
        "SVG is not accepted"
        in submit(editor, round_page(draft), questions__0__picture=upload(b"<svg/>")).text
    )
    submit(editor, round_page(draft), questions__0__picture=upload(picture()))
    submit(editor, round_page(draft), questions__0__note="Still there")
    assert f'<img src="/media/{first_question(draft).image_id}"' in editor.get(round_page(draft)).text
    submit(editor, round_page(draft), questions__0__picture__clear="on")
    assert first_question(draft).image is None


def test_a_question_is_found_and_moved_to_any_place(editor):
    draft = store.save(quiz(*numbered(3), Question("Capital of Greece?", ["Αθήνα"])))
    draft.rounds.get().questions.last().save()
    [question] = editor.get("/admin/sets/question/?q=Αθήνα").context["cl"].result_list
    submit(editor, f"/admin/sets/question/{question.pk}/change/", number=2)
    assert prompts(draft)[1] == "Capital of Greece?"


def test_a_duplicate_is_a_restricted_draft(editor):
    original = published()
    editor.post("/admin/sets/questionset/", {"action": "duplicate", "_selected_action": original.pk})
    copy = drafts().exclude(pk=original.pk).get()
    assert (copy.edition, copy.open_to_all, prompts(copy)) == (None, False, prompts(original))


def test_deleting_a_set_takes_its_edition_too(editor):
    editor.post(f"/admin/sets/questionset/{published().pk}/delete/", {"post": "yes"})
    assert not QuestionSet.objects.exists()


def test_an_admin_gives_a_hosts_sets_to_another_browser_or_deletes_them(host, stranger, admin_client):
    stored = host.owns()
    assert stranger.device in stranger.get("/sets/link/").text
    [shelf] = admin_client.get("/admin/sets/shelf/?q=rivers").context["cl"].result_list
    submit(admin_client, f"/admin/sets/shelf/{shelf.pk}/change/", devices__1__device=stranger.device)
    assert list(access.own(stranger.device)) == [stored]
    admin_client.post(f"/admin/sets/shelf/{shelf.pk}/delete/", {"post": "yes"})
    assert not QuestionSet.objects.exists()


def test_a_round_page_left_open_keeps_what_was_edited_meanwhile(editor):
    draft = store.save(quiz(*numbered(2)))
    left_open = opened(editor, round_page(draft))
    meanwhile = {"questions__0__answers": "One", "questions__1__prompt": "Better?", "points": 7}
    submit(editor, round_page(draft), **meanwhile)
    editor.post(round_page(draft), left_open | {"questions-0-note": "Mine", "name": "Named"})
    [part] = store.load(draft).rounds
    assert (part.name, part.points) == ("Named", 7)
    assert part.questions == [Question("What follows 0?", ["One"], note="Mine"), Question("Better?", ["2"])]


def test_a_question_page_left_open_keeps_what_was_edited_meanwhile(editor):
    draft = store.save(quiz(*numbered(2)))
    page = f"/admin/sets/question/{first_question(draft).pk}/change/"
    left_open = opened(editor, page)
    submit(editor, page, prompt="Better?", number=2)
    editor.post(page, left_open | {"note": "Mine"})
    assert store.load(draft).rounds[0].questions[1] == Question("Better?", ["1"], note="Mine")


def test_a_set_page_left_open_does_not_let_hosts_back_in(editor):
    draft = published()
    draft.allowed_users.add(User.objects.create_user("left"))
    left_open = opened(editor, set_page(draft))
    submit(editor, set_page(draft), open_to_all=False, allowed_users=[], rounds__0__name="Renamed")
    editor.post(set_page(draft), left_open | {"subject": "Water"})
    draft = drafts().get()
    assert (draft.subject, draft.open_to_all, draft.allowed_users.count()) == ("Water", False, 0)
    assert draft.rounds.get().name == "Renamed"


def test_saving_no_change_leaves_a_set_published(editor):
    draft = published()
    for page in (
        set_page(draft),
        round_page(draft),
        f"/admin/sets/question/{first_question(draft).pk}/change/",
    ):
        assert "was changed successfully" in submit(editor, page).text
        assert "Rivers</a>" in editor.get("/admin/sets/questionset/?status=published").text, page


def test_a_round_page_cannot_be_made_to_edit_a_hosts_question(editor, host):
    theirs, draft = host.owns(), store.save(quiz())
    for pk in (first_question(theirs).pk, 10**30):
        submit(editor, round_page(draft), questions__0__id=pk, questions__0__prompt="Oops")
        submit(editor, round_page(draft), questions__0__id=pk, questions__0__DELETE="on")
    assert store.load(theirs) == quiz()


def test_staff_who_may_only_look_see_every_page_and_publish_nothing(host):
    user = User.objects.create_user("reader", is_staff=True)
    user.user_permissions.set(installing.create_editors().permissions.filter(codename__startswith="view"))
    host.force_login(user)
    draft = store.save(quiz())
    for page in (
        set_page(draft),
        round_page(draft),
        f"/admin/sets/question/{first_question(draft).pk}/change/",
    ):
        assert host.get(page).status_code == 200
        assert host.post(page, {"_publish": 1}).status_code == 403
    host.post("/admin/sets/questionset/", {"action": "publish", "_selected_action": draft.pk})
    assert not access.published()
