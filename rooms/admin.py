"""The open rooms, on whichever process, and a way to close them."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html

from rooms import games
from rooms.cluster import leases
from rooms.models import RoomRecord
from rooms.saving import store


@admin.register(RoomRecord)
class RoomAdmin(admin.ModelAdmin[RoomRecord]):
    list_display = ["watch", "title", "players", "process", "saved_at"]
    list_display_links = None
    list_filter = ["game"]
    search_fields = ["code"]
    ordering = ["-saved_at"]
    fields = ["code", "title", "players", "process", "saved_at"]
    actions = ["close"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[RoomRecord]:
        live = Exists(leases.running().filter(pk=OuterRef("owner")))
        return super().get_queryset(request).filter(ended=False).annotate(live=live)

    @admin.display(description="code", ordering="code")
    def watch(self, room: RoomRecord) -> str:
        return format_html('<a href="{}?as=screen">{}</a>', reverse("room", args=[room.code]), room.code)

    @admin.display(description="game", ordering="game")
    def title(self, room: RoomRecord) -> str:
        game = games.installed().get(room.game)
        return game.title if game else room.game

    @admin.display(description="owner", ordering="owner")
    def process(self, room: Any) -> str:
        return str(room.owner) if room.live else "None: waiting for a visitor"

    @admin.action(description="Close the selected rooms", permissions=["close"])
    def close(self, request: HttpRequest, rooms: QuerySet[RoomRecord]) -> None:
        count = store.close(rooms)
        self.message_user(request, f"Closed {count} room{pluralize(count)}.")

    def has_close_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: RoomRecord | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: RoomRecord | None = None) -> bool:
        return False
