"""Links that carry something from one device to another."""

import segno
from django.http import HttpRequest

from rooms import addresses


def for_phones(request: HttpRequest, path: str) -> str:
    """At an address that a phone can reach, which `localhost` is not."""
    origins = addresses.origins(request.scheme or "http", request.get_host())
    return origins[0] + path if origins else request.build_absolute_uri(path)


def qr_image(link: str) -> str:
    """A `data:` URL, so that a secret in the link never reaches a log or a cache."""
    return segno.make_qr(link).svg_data_uri(border=3, light="#fff", omitsize=True)
