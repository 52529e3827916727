"""What every REST endpoint shares: throttles, paging, and errors that name the parameter."""

from collections.abc import Iterable
from time import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from rest_framework import negotiation, pagination, serializers, throttling
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from rooms import addresses, games

MAX_LIMIT = 100


class AddressThrottle(throttling.BaseThrottle):
    """One counter an address and window. DRF's own keeps every request's time, and believes a header."""

    window_seconds: int
    setting: str

    def allow_request(self, request: Request, view: Any) -> bool:
        window, self._elapsed = divmod(time(), self.window_seconds)
        network = addresses.network_of(request.META.get("REMOTE_ADDR") or "")
        key = f"{self.setting}:{network}:{window:.0f}"
        try:
            cache.add(key, 0, self.window_seconds)
            return bool(cache.incr(key) <= getattr(settings, self.setting))
        except Exception:
            # The cache is down or has just lost the key, and neither is the caller's doing.
            return True

    def wait(self) -> float:
        return self.window_seconds - self._elapsed


class ReadThrottle(AddressThrottle):
    window_seconds = 60
    setting = "API_READS_A_MINUTE"


class NewRoomThrottle(AddressThrottle):
    window_seconds = 3600
    setting = "NEW_ROOMS_AN_HOUR"


class Negotiation(negotiation.DefaultContentNegotiation):
    def filter_renderers(self, renderers: Iterable[BaseRenderer], wanted: str) -> list[BaseRenderer]:
        if chosen := [renderer for renderer in renderers if renderer.format == wanted]:
            return chosen
        formats = ", ".join(dict.fromkeys(str(renderer.format) for renderer in renderers))
        raise serializers.ValidationError({"format": [f"Choose one of: {formats}."]})


class GameField(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        labels = list(games.installed())
        refusal: dict[str, Any] = {"invalid_choice": f"Choose one of: {', '.join(labels)}."}
        super().__init__(labels, error_messages=refusal, **options)


class LimitField(serializers.IntegerField):
    def __init__(self, *, default: int) -> None:
        super().__init__(default=default, help_text=f"Rows a page, clamped to 1..{MAX_LIMIT}.")

    def to_internal_value(self, data: Any) -> int:
        return min(max(super().to_internal_value(data), 1), MAX_LIMIT)


def checked(query: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    """The values in a query string or a body, or a 400 that names each bad one."""
    form = query(data=data)
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


class PageQuery(serializers.Serializer[Any]):
    page = serializers.IntegerField(default=1, min_value=1)
    limit = LimitField(default=MAX_LIMIT)


class Pages(pagination.PageNumberPagination):
    """Numbered pages, for lists short enough to count."""

    page_size_query_param = "limit"

    def get_page_size(self, request: Request) -> int:
        return int(checked(PageQuery, request.query_params)["limit"])
