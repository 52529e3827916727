"""How the API reads a request's body."""

import codecs
import io
from typing import IO, Any

import msgspec
from rest_framework import parsers
from rest_framework.exceptions import ParseError

MAX_DEPTH = 32
TOO_DEEP = f"That JSON cannot be read: it is nested over {MAX_DEPTH} levels deep."


def _is_too_deep(value: object, depth: int = 1) -> bool:
    if not isinstance(value, list | dict):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth > MAX_DEPTH or any(_is_too_deep(item, depth + 1) for item in inner)


class JsonParser(parsers.JSONParser):
    """DRF's own crashes on deep nesting, and lets through text that cannot be encoded again."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            data = msgspec.json.decode(stream.read().removeprefix(codecs.BOM_UTF8))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ParseError(f"That JSON cannot be read: {error}.") from None
        except RecursionError:
            raise ParseError(TOO_DEEP) from None
        # What only just fits the decoder's stack overflows that of a field further down.
        if _is_too_deep(data):
            raise ParseError(TOO_DEEP)
        return data


class CurlParser(parsers.FormParser):
    """`curl -d` calls whatever it sends a form, JSON included."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read()
        parse = JsonParser().parse if body.lstrip().startswith(b"{") else super().parse
        return parse(io.BytesIO(body), media_type, parser_context)
