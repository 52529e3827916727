"""`POST /api/rooms/`."""

from typing import Any

import msgspec
from django.db import Error
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import parsers, serializers, status
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from rooms import commands, games, lobby, rest
from rooms.contract import Refused
from rooms.identity import guesses, tokens
from rooms.parsers import CurlParser, JsonParser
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
