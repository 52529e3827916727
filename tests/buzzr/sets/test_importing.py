import html
import io
import re
import zipfile

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from buzzr.rules.content import Question, QuestionSet, Round
from buzzr.sets import access, limits, models, store, uploads, worker
from buzzr.sets.models import MODES
from tests.buzzr.sets.making import numbered, picture, quiz, sound, upload


class Import:
    """The import page: it sends the file again each time, with the last preview's controls."""

    def __init__(self, client, data, name="quiz.csv", address="/sets/import/"):
        self.client, self.data, self.name, self.address = client, data, name, address
        self.text = ""
        self.send()

    def send(self, **controls):
        hidden = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', self.text)
        fields = {name: html.unescape(value) for name, value in hidden} | controls
        response = self.client.post(self.address, fields | {"file": upload(self.data, self.name)})
        self.text = response.text
        return response

    def save(self, **controls):
        response = self.send(save="", **controls)
        assert response.status_code == 201, self.text
        return models.QuestionSet.objects.get(pk=re.search("[0-9a-f]{16}", response["Location"])[0])


SHEET = b"Question,Answer\nCapital of Peru?,Lima\n,Orphan\nCapital of Mali?,Bamako\n"


def keys(stored):
    return [(question.prompt, question.answers) for question in store.questions_of(store.load(stored))]


def test_a_preview_shows_each_answer_and_each_row_left_out_and_stores_nothing(host):
    page = Import(host, SHEET).text
    assert "✓ <bdi>Lima" in page
    assert "2 questions, 1 left out" in page
    assert "Row 3: " in page
    assert not models.QuestionSet.objects.exists()
    assert not models.Shelf.objects.exists()


def test_a_corrected_mapping_lasts_through_paging_to_the_save(host):
    page = Import(host, SHEET)
    page.send(columns=["answer", "prompt"])
    page.send(columns=["answer", "prompt"], page=1)
    stored = page.save(columns=["answer", "prompt"], title="Backwards")
    assert keys(stored)[0] == ("Lima", ["Capital of Peru?"])
    assert [own.title for own in access.own(host.device)] == ["Backwards"]


def test_corrections_do_not_carry_over_to_another_file(host):
    page = Import(host, SHEET)
    page.send(columns=["answer", "prompt"])
    page.data += b"Capital of Laos?,Vientiane\n"
    page.send(columns=["answer", "prompt"])
    assert keys(page.save())[0] == ("Capital of Peru?", ["Lima"])


def test_a_chosen_separator_is_used(host):
    page = Import(host, b"one, two @@ uno, dos\nthree, four @@ tres, cuatro\n", "cards.txt")
    page.send(separator="@@")
    assert keys(page.save())[0] == ("one, two", ["uno, dos"])


def test_an_ambiguous_key_cannot_be_saved_until_the_host_settles_it(host):
    page = Import(host, b"Question,Option 1,Option 2,Option 3,Correct\n1+1?,3,1,2,2\n2+1?,2,3,1,3\n")
    assert 'name="settle_key" value="text"' in page.text
    assert page.send(save="").status_code == 200
    assert not models.QuestionSet.objects.exists()
    page.send(settle_key="text")
    assert keys(page.save()) == [("1+1?", ["2"]), ("2+1?", ["3"])]


def test_an_admin_imports_to_a_library_draft(library, admin_client):
    draft = Import(admin_client, SHEET, address="/admin/sets/questionset/import/").save()
    assert (draft.shelf, draft.edition, draft.open_to_all, draft.question_count) == (None, None, False, 2)


def test_files_past_a_limit_are_refused_clearly(host):
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", "")
        with archive.open("xl/sharedStrings.xml", "w") as part:
            for _ in range(260):
                part.write(bytes(limits.MB))
    assert "import-error" in Import(host, bomb.getvalue(), "small.xlsx").text
    assert "10,000" in Import(host, b"Question,Answer\n" + b"Why?,Because\n" * 10_001).text


def test_a_save_past_the_quota_says_so_and_keeps_the_preview(host, settings):
    settings.HOST_QUOTA_MB = 0.0001
    page = Import(host, SHEET)
    page.send(save="")
    assert "past their" in page.text
    assert "Lima" in page.text
    assert not models.QuestionSet.objects.exists()


def test_an_export_too_large_to_import_again_is_refused(host, monkeypatch):
    stored = host.owns(quiz(Question("Whose call?", ["Owl"], audio="owl")), FILES)
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1000)
    assert host.get(f"/sets/{stored.pk}/export.zip").status_code == 413


def test_the_spreadsheet_export_imports_again(host):
    stored = host.owns(quiz(*numbered(3)))
    exported = host.get(f"/sets/{stored.pk}/export.xlsx").content
    assert keys(Import(host, exported, "rivers.xlsx").save()) == keys(stored)


texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
points, seconds = st.integers(0, limits.POINTS), st.integers(0, limits.SECONDS)


def rounds(mode):
    question = st.builds(
        Question,
        prompt=texts,
        answers=st.lists(texts, max_size=3),
        options=st.lists(texts, max_size=4 if mode == "choice" else 0),
        explanation=texts,
        note=texts,
        image=st.sampled_from(["", "", "red", "blue"]),
        audio=st.sampled_from(["", "", "owl"]),
        category=texts,
        value=st.none() | points,
        seconds=st.none() | seconds,
    )
    return st.builds(Round, texts, st.just(mode), st.lists(question, max_size=4), points, seconds)


sets = st.builds(
    QuestionSet,
    title=texts.filter(str.strip),
    rounds=st.lists(st.sampled_from(list(MODES)).flatmap(rounds), max_size=3),
    description=texts,
    subject=texts,
    difficulty=st.sampled_from(["", *models.DIFFICULTIES]),
    ages=st.sampled_from(["", *models.AGES]),
)
FILES = {"red": picture(), "blue": picture(kind="JPEG", colour="blue"), "owl": sound()}


def with_bytes(stored):
    content = store.load(stored)
    return store.with_media(content, uploads.read(store.media_of(content)))


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(sets)
def test_export_then_import_is_the_identity(host, stranger, monkeypatch, content):
    monkeypatch.setattr(worker, "run", lambda function, *args: function(*args))
    original = host.owns(content, FILES)
    assert store.with_media(store.load(original), {}) == store.with_media(content, {})
    exported = host.get(f"/sets/{original.pk}/export.zip").content
    assert with_bytes(Import(stranger, exported, "set.zip").save()) == with_bytes(original)


def test_a_short_file_that_is_misread_is_put_right_by_choosing_its_encoding(host):
    page = Import(host, "Question,Answer\nFive?,pět\n".encode("cp1250"))
    assert "pět" not in page.text
    assert re.search(r'name="encoding">.*selected', page.text)
    page.send(encoding="cp1250")
    assert '<option value="cp1250" selected>' in page.text
    assert keys(page.save(encoding="cp1250")) == [("Five?", ["pět"])]


def test_an_encoding_that_is_not_offered_is_refused(host):
    assert "The encoding must be one of" in Import(host, SHEET).send(encoding="rot13").text
