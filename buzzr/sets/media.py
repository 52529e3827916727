"""Turns whatever was uploaded into a picture or a sound that is safe to serve. Nothing here knows Django."""

import contextlib
import io
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

# Only a worker process decodes pictures, so the server never loads the codecs.
lazy import pillow_heif
lazy from PIL import Image, ImageCms, ImageOps

from buzzr.sets import limits
from rooms.contract import Refused

Kind = Literal["image", "audio"]

LONGEST_SIDE = 1920
MEGAPIXELS = 64
IMAGE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF", "AVIF", "BMP", "TIFF")

AUDIO_SIGNATURES = {
    "mp3": rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "m4a": rb"....ftyp(M4A |M4B |mp4[12]|iso[m2-6]|dash|3gp)",
    "ogg": rb"OggS",
    "wav": rb"RIFF....WAVE",
    "flac": rb"fLaC",
}
CONTENT_TYPES = {
    "webp": "image/webp",
    "mp3": "audio/mpeg",
    "aac": "audio/aac",
    "m4a": "audio/mp4",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
    "flac": "audio/flac",
}


class Clean(NamedTuple):
    data: bytes
    extension: str


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Refused("TOO_BIG", f"That file is over the limit of {limits.FILE_BYTES // limits.MB} MB.")


def clean(kind: Kind, data: bytes, exported: bool = False) -> Clean:
    check_size(len(data))
    return _picture(data, exported) if kind == "image" else _sound(data)


def clean_all(kinds: Mapping[str, Kind], files: Mapping[str, bytes]) -> dict[str, Clean]:
    """The media of an imported set, by the names that its questions use."""
    cleaned = {}
    for name, kind in kinds.items():
        if name not in files:
            raise Refused("BAD_MEDIA", f"{name} is missing.")
        try:
            cleaned[name] = clean(kind, files[name], exported=True)
        except Refused as refusal:
            raise Refused(refusal.reason, f"{name}: {refusal.message}") from None
    return cleaned


def _sound(data: bytes) -> Clean:
    for extension, signature in AUDIO_SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return Clean(data, extension)
    raise Refused("BAD_MEDIA", "That is not audio that browsers play. Use MP3, M4A, AAC, Ogg, WAV or FLAC.")


def _picture(data: bytes, exported: bool) -> Clean:
    pillow_heif.register_heif_opener()
    too_big = Refused("TOO_BIG", f"That picture has more than {MEGAPIXELS} megapixels. Shrink it first.")
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=IMAGE_FORMATS)
        # A JPEG can be decoded straight to a fraction of its size.
        width, height = (max(side * LONGEST_SIDE // max(image.size), 1) for side in image.size)
        image.draft(None, (width, height))
        if image.width * image.height > MEGAPIXELS * 1_000_000:
            raise too_big
        image.load()
        # Encoding our own output again would blur it a little with every export and import.
        is_bare = not {"exif", "xmp", "icc_profile"} & image.info.keys()
        is_still_webp = image.format == "WEBP" and not getattr(image, "is_animated", False)
        if exported and is_bare and is_still_webp and max(image.size) <= LONGEST_SIDE:
            return Clean(data, "webp")

        profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA") else None
        if image.mode.startswith("I;16"):
            image = image.point(lambda level: level / 256)
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        ImageOps.exif_transpose(image, in_place=True)
        if profile:
            # Phones shoot in a wide gamut, which looks washed out once its profile is gone.
            with contextlib.suppress(ImageCms.PyCMSError):
                ImageCms.profileToProfile(
                    image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True
                )
    except Image.DecompressionBombError:
        raise too_big from None
    except OSError, ValueError, SyntaxError, EOFError, RuntimeError:
        raise Refused(
            "BAD_MEDIA",
            "That is not a picture we can read. Use JPEG, PNG, HEIC, WebP, AVIF or GIF; SVG is not accepted.",
        ) from None
    image.info = {}
    encoded = io.BytesIO()
    image.save(encoded, "WEBP", quality=85, method=2)
    return Clean(encoded.getvalue(), "webp")
