"""The lossless export: a zip of `set.json` and the media it names."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from buzzr.rules.content import QuestionSet
from buzzr.sets import limits
from buzzr.sets.formats.reading import NO_MEDIA, Reading, Remark, Unreadable
from buzzr.sets.formats.zipped import member
from rooms.contract import Refused

MANIFEST = "set.json"
VERSION = 1


class _Manifest(msgspec.Struct):
    shindig: int
    set: QuestionSet
    # Each name that a question uses, and the member that holds it.
    media: dict[str, str] = {}


def to_archive(quiz: QuestionSet, media: Mapping[str, bytes]) -> bytes:
    paths = {}
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for number, (name, data) in enumerate(media.items(), start=1):
            suffix = PurePosixPath(name).suffix
            paths[name] = f"media/{number}{suffix if suffix[1:].isalnum() else ''}"
            archive.writestr(ZipInfo(paths[name]), data)
        manifest = msgspec.json.format(msgspec.json.encode(_Manifest(VERSION, quiz, paths)))
        archive.writestr(ZipInfo(MANIFEST), manifest, ZIP_DEFLATED)
    return buffer.getvalue()


def read_export(document: dict[str, object], archive: ZipFile | None = None, folder: str = "") -> Reading:
    """`document` is the manifest, or a bare set such as a built-in one."""
    if document.get("shindig", VERSION) != VERSION:
        raise Unreadable("This export is from a newer Shindig. Upgrade to import it.")
    try:
        manifest = msgspec.convert(
            document if "set" in document else {"shindig": VERSION, "set": document}, _Manifest
        )
        limits.check(manifest.set)
    except msgspec.ValidationError as error:
        raise Unreadable(f"This export is damaged: {error}.") from error
    except Refused as refusal:
        raise Unreadable(refusal.message) from refusal
    if len(set(manifest.media.values())) < len(manifest.media):
        raise Unreadable("This export is damaged: it lists a media file twice.")
    reading = Reading("shindig", manifest.set)
    sizes = {info.filename: info.file_size for info in archive.infolist()} if archive else {}

    def kept(name: str, row: int) -> str:
        """A name without its bytes could point at someone else's stored file."""
        path = folder + manifest.media.get(name, "\0")
        if archive and name and name not in reading.media and path in sizes:
            if sizes[path] > limits.FILE_BYTES:
                raise Unreadable(f"A picture or sound in it is over {limits.FILE_BYTES // limits.MB} MB.")
            reading.media[name] = member(archive, path)
        if name and name not in reading.media:
            reading.notes.append(Remark(row, NO_MEDIA))
            return ""
        return name

    for row, question in enumerate((one for part in manifest.set.rounds for one in part.questions), start=1):
        question.image, question.audio = kept(question.image, row), kept(question.audio, row)
        reading.rows.append(row)
    return reading
