"""`POST /api/rooms/`."""

import codecs
import io
from typing import IO, Any

import msgspec
from django.db import Error
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import parsers, serializers, status
from rest_framework.exceptions import ParseError
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from rooms import commands, games, lobby, rest
from rooms.contract import Refused
from rooms.identity import guesses, tokens
from rooms.saving import store
from rooms.saving.checkpoint import Header


class NewRoom(serializers.Serializer[Any]):
    game = rest.GameField()
    settings = serializers.DictField(default=dict, help_text="The game's own; see `/api/games/`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A setting sent beside `game` would be lost without a word. The browsable form adds the token.
        if unknown := self.initial_data.keys() - {*self.fields, "csrfmiddlewaretoken"}:
            raise serializers.ValidationError({min(unknown): ["Unknown field. Settings go in `settings`."]})
        try:
            settings = commands.read_settings(games.installed()[attrs["game"]], attrs["settings"])
        except Refused as refusal:
            raise serializers.ValidationError({"settings": [refusal.message]}) from None
        return attrs | {"settings": msgspec.to_builtins(settings)}


class OpenedRoom(serializers.Serializer[Any]):
    code = serializers.CharField()
    host_token = serializers.CharField()


class Unavailable(serializers.Serializer[Any]):
    reason = serializers.CharField()
    detail = serializers.CharField()


class JsonParser(parsers.JSONParser):
    """DRF's own crashes on deep nesting, and lets through text that cannot be encoded again."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            return msgspec.json.decode(stream.read().removeprefix(codecs.BOM_UTF8))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ParseError(f"That JSON cannot be read: {error}.") from None


class CurlParser(parsers.FormParser):
    """`curl -d` calls whatever it sends a form, JSON included."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read()
        parse = JsonParser().parse if body.lstrip().startswith(b"{") else super().parse
        return parse(io.BytesIO(body), media_type, parser_context)


class Rooms(GenericAPIView[Any]):
    """Open a private room. Whoever holds the token is its host."""

    serializer_class = NewRoom
    parser_classes = [JsonParser, CurlParser, parsers.MultiPartParser]
    throttle_classes = [rest.NewRoomThrottle]

    @extend_schema(
        responses={201: OpenedRoom, 503: Unavailable},
        examples=[OpenApiExample("Default settings", {"game": "collector"}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        wanted = rest.checked(NewRoom, request.data)
        token = tokens.issue()
        try:
            room = store.create(Header(**wanted, host_tokens=[tokens.digest(token)]))
        except (Refused, Error) as error:
            why = error if isinstance(error, Refused) else lobby.unavailable()
            return Response(
                {"reason": why.reason, "detail": why.message}, status.HTTP_503_SERVICE_UNAVAILABLE
            )
        guesses.guesser(request.META.get("REMOTE_ADDR", "")).learn(room.code)
        return Response({"code": room.code, "host_token": token}, status.HTTP_201_CREATED)
