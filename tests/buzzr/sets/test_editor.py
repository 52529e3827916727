import pytest

from buzzr.rules.content import Question
from buzzr.sets import access, limits, store
from buzzr.sets.models import MODES, QuestionSet
from tests.buzzr.sets.making import first_question, numbered, picture, prompts, published, quiz, sound, upload


def save(host, stored, **fields):
    return host.autosave(f"/sets/questions/{first_question(stored).pk}/save/", **fields)


def saved(stored):
    return store.load(stored).rounds[0].questions[0]


@pytest.mark.parametrize("mode", MODES)
def test_a_host_writes_a_playable_round_in_every_mode(host, mode):
    stored = host.owns()
    stored.rounds.all().delete()
    page = host.post(f"/sets/{stored.pk}/rounds/", {"mode": mode}, follow=True)
    assert "The question is blank." in page.text
    key = {"options": ["7", "", "8"], "answers": ["2"]} if mode == "choice" else {"answers": "8"}
    answer = save(host, stored, prompt="Legs on a spider?", category="Bugs", note="Be kind", **key)
    assert "Ready to play" in answer.text
    [played] = access.playable_set(stored.pk, host.starter).rounds
    assert (played.mode, played.questions[0].answers, played.questions[0].note) == (mode, ["8"], "Be kind")


def test_an_autosave_changes_only_the_fields_that_it_carries(host):
    stored = host.owns()
    save(host, stored, explanation="Two\r\nlines")
    save(host, stored, answers="Nile\r\n\r\n al-Nil ")
    assert saved(stored) == Question(
        quiz().rounds[0].questions[0].prompt, ["Nile", "al-Nil"], [], "Two\nlines"
    )


def test_unticking_the_last_option_clears_the_key(host):
    stored = host.owns(quiz(Question("Q?", ["a"], ["a", "b"]), mode="choice"))
    assert "No option is marked as right" in save(host, stored, options=["a", "b"]).text
    assert saved(stored).answers == []


def test_changing_the_mode_and_back_loses_nothing(host):
    content = quiz(Question("Q?", ["a"], ["a", "b"]), mode="choice")
    stored = host.owns(content)
    address = f"/sets/rounds/{stored.rounds.get().pk}/save/"
    host.autosave(address, mode="typed")
    assert saved(stored) == Question("Q?", ["a"])
    assert save(host, stored, mode="choice", options=["a", "b"], answers=["1"]).status_code == 400
    host.autosave(address, mode="choice")
    assert store.load(stored) == content


@pytest.mark.parametrize(
    "fields",
    [
        {"value": "-1"},
        {"seconds": "1e99"},
        {"prompt": "x" * 10_001},
        {"prompt": "\0"},
        {"answers": "a\n" * 101},
    ],
    ids=["negative", "huge", "long", "null", "many"],
)
def test_a_bad_value_is_explained_and_changes_nothing(host, fields):
    stored = host.owns()
    response = save(host, stored, **fields)
    assert (response.status_code, response["Content-Type"][:10]) == (400, "text/plain")
    assert store.load(stored) == quiz()


def test_questions_move_duplicate_and_delete(host):
    stored = host.owns(quiz(*(Question(letter, ["x"]) for letter in "abc")))

    def do(prompt, verb, **fields):
        question = stored.rounds.first().questions.filter(prompt=prompt).first()
        host.post(f"/sets/questions/{question.pk}/", {"do": verb, **fields})
        return "".join(prompts(stored))

    assert do("a", "down") == "bac"
    assert do("c", "up") == "bca"
    assert do("b", "up") == "bca"
    assert do("c", "duplicate") == "bcca"
    assert do("b", "move", round=1, to=99) == "ccab"
    assert do("a", "delete") == "ccb"
    host.post(f"/sets/{stored.pk}/rounds/", {"mode": "buzzer"})
    assert do("c", "move", round=2, to=1) == "cbc"
    host.post(f"/sets/rounds/{stored.rounds.last().pk}/", {"do": "earlier"})
    assert prompts(stored) == ["c", "", "c", "b"]


def test_new_board_questions_fill_the_columns(host):
    squares = [("Art", 100), ("Art", 300), ("Food", 100)]
    stored = host.owns(quiz(*(Question("Q", ["a"], category=c, value=v) for c, v in squares), mode="board"))
    for _ in range(2):
        host.post(f"/sets/rounds/{stored.rounds.get().pk}/", {"do": "add"})
    added = store.load(stored).rounds[0].questions[3:]
    assert [(question.category, question.value) for question in added] == [("Food", 300), ("", 100)]


def test_a_problem_links_to_its_page_of_a_long_round(host):
    stored = host.owns(quiz(*numbered(70), Question("Keyless?")))
    assert "?round=1&amp;question=71" in host.get(f"/sets/{stored.pk}/edit/").text
    assert "Keyless?" in host.get(f"/sets/{stored.pk}/edit/?round=1&question=71").text


def test_a_full_set_takes_no_more_questions(host, monkeypatch):
    monkeypatch.setattr(limits, "QUESTIONS", 2)
    stored = host.owns(quiz(*numbered(2)))
    assert host.post(f"/sets/rounds/{stored.rounds.get().pk}/", {"do": "add"}).status_code == 413


def test_media_are_added_and_removed(host):
    stored = host.owns()
    address = f"/sets/questions/{first_question(stored).pk}"
    host.autosave(f"{address}/image/", file=upload(picture()))
    host.autosave(f"{address}/audio/", file=upload(sound()))
    assert (saved(stored).image[-5:], saved(stored).audio[-4:]) == (".webp", ".wav")
    host.autosave(f"{address}/image/")
    assert (saved(stored).image, saved(stored).audio[-4:]) == ("", ".wav")


def test_a_copy_of_an_open_set_is_the_hosts_own(host):
    original = published()
    host.post(f"/sets/{original.pk}/copy/")
    copy = access.own(host.device).get()
    save(host, copy, prompt="Changed?")
    assert (copy.title, prompts(copy)) == ("Rivers (copy)", ["Changed?"])
    assert access.playable_set(original.pk, host.starter) == quiz()


def test_markup_stays_text_on_every_page(host):
    tag = "<img src=x>"
    content = quiz(
        Question(tag, [tag], [tag, "b"], tag, tag, category=tag), title=tag, mode="choice", subject=tag
    )
    content.rounds[0].name = content.description = tag
    own, shared = host.owns(content).pk, published(content).pk
    for page in (
        "",
        "library/?q=img",
        "picker/",
        "draw/",
        "link/",
        f"{own}/edit/",
        f"{own}/print/",
        f"{shared}/",
    ):
        text = host.get(f"/sets/{page}").text
        assert "&lt;img src=x&gt;" in text
        assert tag not in text


def test_the_printed_key_names_the_printed_letter_and_can_be_left_off(host):
    stored = host.owns(quiz(Question("Q?", ["Oslo"], ["Oslo", "Lima", "Bern"], note="Psst"), mode="choice"))
    sheet, key = (host.get(f"/sets/{stored.pk}/print/?show={part}").text for part in ("questions", "key"))
    letter = sheet.split(".</b> <bdi>Oslo")[0][-1]
    assert f"{letter}. <bdi>Oslo" in key
    assert "Psst" in key
    assert "Psst" not in sheet


def test_deleting_a_set_leaves_nothing(host):
    host.post(f"/sets/{host.owns(quiz(*numbered(600))).pk}/delete/")
    assert not QuestionSet.objects.exists()
