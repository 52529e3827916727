import io
import re
import struct
import zlib
from datetime import timedelta

import pillow_heif
import pytest
from asgiref.sync import async_to_sync
from django.core.files.storage import default_storage
from django.utils import timezone
from PIL import Image, ImageCms

from buzzr.rules.content import Question
from buzzr.sets import access, batches, limits, media, publishing, quota, store, uploads
from buzzr.sets.models import QuestionSet, Shelf, Upload
from rooms import housekeeping
from rooms.contract import Refused
from tests.buzzr.sets.making import Host, first_question, numbered, picture, published, quiz, sound, upload


def cleaned(data):
    return Image.open(io.BytesIO(media.clean("image", data).data))


def with_sound(frames=4000):
    return quiz(Question("Whose call is this?", ["Owl"], audio="owl")), {"owl": sound(frames)}


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_photo_is_turned_upright_shrunk_and_stripped(kind):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Secret camera"
    photo = Image.new("RGB", (2400, 240), "blue")
    photo.paste("red", (0, 0, 1200, 240))
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photo.save(sent := io.BytesIO(), kind, exif=exif.tobytes(), icc_profile=profile)
    assert b"Secret camera" in sent.getvalue()

    data = media.clean("image", sent.getvalue(), exported=True).data
    result = Image.open(io.BytesIO(data))
    assert (result.format, result.size) == ("WEBP", (192, 1920))
    assert result.getpixel((96, 100))[0] > 200, "the left of the sensor is the top of the picture"
    assert b"Secret camera" not in data
    assert not {"exif", "icc_profile", "xmp"} & result.info.keys()


def test_transparency_and_deep_greys_survive():
    Image.new("RGBA", (8, 8), (255, 0, 0, 0)).save(clear := io.BytesIO(), "PNG")
    assert cleaned(clear.getvalue()).getpixel((0, 0))[3] == 0
    Image.new("I;16", (8, 8), 128 * 256).save(grey := io.BytesIO(), "PNG")
    assert cleaned(grey.getvalue()).getpixel((0, 0))[0] == pytest.approx(128, abs=3)


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("image", b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'),
        ("image", picture((400, 300), "JPEG")[:700]),
        ("image", sound()),
        ("audio", b"<html>"),
        ("audio", picture()),
    ],
    ids=["svg", "cut short", "audio as a picture", "page as audio", "picture as audio"],
)
def test_other_files_are_refused_and_nothing_is_kept(host, kind, data):
    question = first_question(host.owns())
    response = host.autosave(f"/sets/questions/{question.pk}/{kind}/", file=upload(data))
    assert (response.status_code, response.text[:11]) == (400, "That is not")
    assert not Upload.objects.exists()


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_a_small_file_that_unpacks_to_a_huge_picture_is_refused(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    bomb = picture()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture()[33:]
    with pytest.raises(Refused) as caught:
        media.clean("image", bomb)
    assert "megapixels" in caught.value.message


def test_a_file_over_the_limit_is_refused(host):
    address = f"/sets/questions/{first_question(host.owns()).pk}/audio/"
    response = host.autosave(address, file=upload(b"ID3" + bytes(limits.FILE_BYTES)))
    assert (response.status_code, response.text) == (413, "That file is over the limit of 20 MB.")


@async_to_sync
async def body(response):
    return b"".join([chunk async for chunk in response])


@pytest.mark.parametrize(
    ("wanted", "status", "part"),
    [
        ("", 200, slice(None)),
        ("bytes=0-1", 206, slice(0, 2)),
        ("bytes=100-", 206, slice(100, None)),
        ("bytes=-50", 206, slice(-50, None)),
        ("bytes=5-99999999", 206, slice(5, None)),
        ("bytes=0-1,5-6", 200, slice(None)),
    ],
)
def test_audio_is_served_in_ranges_at_an_unguessable_address(host, stranger, wanted, status, part):
    stored = host.owns(*with_sound(600_000))
    address = access.playable_set(stored.pk, host.starter).rounds[0].questions[0].audio
    assert re.fullmatch(r"/media/sets/[0-9a-f]{32}\.wav", address)
    response = stranger.get(address, headers={"Range": wanted})
    expected = sound(600_000)[part]
    assert (response.status_code, response["Content-Type"]) == (status, "audio/wav")
    assert (body(response), int(response["Content-Length"])) == (expected, len(expected))


def test_a_range_past_the_end_and_an_unknown_file_are_refused(host):
    address = uploads.url(first_question(host.owns(*with_sound())).audio_id)
    assert host.get(address, headers={"Range": "bytes=99999-"}).status_code == 416
    assert host.get(f"/media/sets/{'0' * 32}.wav").status_code == 404


def test_each_host_and_all_hosts_together_have_a_quota(host, stranger, settings):
    settings.HOST_QUOTA_MB, settings.ALL_HOSTS_QUOTA_MB = 0.1, 0.15
    host.owns(*with_sound(60_000))
    stranger.owns(*with_sound(60_000))
    for who, content, says in (
        (host, with_sound(60_000), "past their"),
        (host, (quiz(*numbered(500)),), "past their"),
        (Host(), with_sound(60_000), "no room left"),
    ):
        with pytest.raises(Refused) as caught:
            who.owns(*content)
        assert says in caught.value.message
    assert (QuestionSet.objects.count(), Upload.objects.count()) == (2, 2)
    published(*with_sound(300_000))


def test_deleting_a_set_makes_room_at_once(host, settings):
    settings.HOST_QUOTA_MB = 0.1
    host.post(f"/sets/{host.owns(*with_sound(100_000)).pk}/delete/")
    host.owns(quiz(*numbered(500)))
    assert quota.used(host.shelf) < 70_000


def test_deleting_a_set_makes_room_at_once_on_a_full_server(host, settings):
    settings.ALL_HOSTS_QUOTA_MB = 0.1
    host.post(f"/sets/{host.owns(*with_sound(100_000)).pk}/delete/")
    assert host.owns(quiz(*numbered(500))).question_count == 500


def test_an_export_is_never_too_big_to_import(host, monkeypatch):
    address = f"/sets/{host.owns(*with_sound()).pk}/export.zip"
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", len(host.get(address).content) - 1)
    assert host.get(address).status_code == 413


def test_a_jpeg_panorama_may_have_more_pixels_than_other_pictures(monkeypatch):
    monkeypatch.setattr(media, "MEGAPIXELS", 1)
    assert cleaned(picture((7680, 400), "JPEG")).size == (1920, 100)


def test_a_failed_save_keeps_neither_rows_nor_files(host, monkeypatch, settings):
    insert = batches.insert

    def breaks_halfway(model, columns, rows):
        insert(model, columns, rows[:1])
        raise OSError

    monkeypatch.setattr(batches, "insert", breaks_halfway)
    with pytest.raises(OSError):
        host.owns(*with_sound())
    assert not QuestionSet.objects.exists()
    assert quota.used(host.shelf) == 0
    assert not list(settings.MEDIA_ROOT.rglob("*.wav"))


@pytest.fixture
def tidy_after(monkeypatch):
    start = timezone.now()

    def tidy(**later):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(**later))
        housekeeping.tidy.send(None)

    return tidy


def test_a_removed_file_outlasts_any_match_and_then_expires(library, tidy_after):
    draft = published(*with_sound())
    name = first_question(draft).audio_id
    draft.rounds.first().questions.update(audio=None)
    tidy_after(days=10)
    tidy_after(days=20)
    assert default_storage.exists(name), "the edition still plays it"

    publishing.publish(draft)
    tidy_after(days=30)
    tidy_after(days=31)
    assert default_storage.exists(name)
    tidy_after(days=33)
    assert not default_storage.exists(name)
    assert not Upload.objects.exists()


def test_only_abandoned_imports_and_empty_shelves_are_swept_up(host, stranger, tidy_after):
    kept, abandoned = host.owns(*with_sound()), stranger.owns()
    QuestionSet.objects.filter(pk=abandoned.pk).update(stage="hidden")
    tidy_after(minutes=30)
    assert QuestionSet.objects.count() == 2
    tidy_after(days=3000)
    assert list(QuestionSet.objects.all()) == [kept]
    assert list(Shelf.objects.all()) == [kept.shelf]
    assert store.problems_in(kept) == []
