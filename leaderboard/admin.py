"""Every edit here goes through `leaderboard.changes`, so that the totals follow."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from leaderboard import changes, links, search
from leaderboard.models import Match, Player
from rooms.contract import Refused

RECENT_MATCHES = 20


def _link(thing: Match | Player) -> str:
    address = reverse(f"admin:leaderboard_{thing._meta.model_name}_change", args=[thing.pk])
    return format_html('<a href="{}"><bdi>{}</bdi></a>', address, thing)


class HistoryAdmin(admin.ModelAdmin[Any]):
    ordering = ("-pk",)
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    view_on_site = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


class PlayerForm(forms.ModelForm[Player]):
    name = forms.CharField(widget=forms.TextInput({"dir": "auto"}))
    move_to = forms.RegexField(
        r"^[0-9a-f]{32}$",
        strip=True,
        required=False,
        label="Move to browser",
        help_text="The browser code that the player finds at /me/. Their private link is replaced.",
    )

    def clean_name(self) -> str:
        if "name" not in self.changed_data:
            return self.instance.name
        try:
            return changes.allowed_name(self.instance, self.cleaned_data["name"])
        except Refused as refusal:
            raise forms.ValidationError(refusal.message) from None


@admin.register(Player)
class PlayerAdmin(HistoryAdmin):
    form = PlayerForm
    fields = ("name", "banned", "hidden", "filtered", "move_to", "recent_matches")
    readonly_fields = ("hidden", "filtered", "recent_matches")
    list_display = ("name", "id", "on_the_boards")
    list_filter = ("banned", "hidden", "filtered")
    search_fields = ("name",)
    search_help_text = "The start of any word in a name."
    actions = ("hide", "show")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        return (queryset.filter(pk__in=search.matching(search_term)) if search_term else queryset), False

    @admin.display(boolean=True)
    def on_the_boards(self, player: Player) -> bool:
        return player.public

    @admin.display
    def recent_matches(self, player: Player) -> str:
        results = player.results.select_related("match").order_by("-match_id")[:RECENT_MATCHES]
        lines = ((_link(one.match), one.rank, one.score) for one in results)
        return format_html_join("", "<div>{}: rank {}, score {}</div>", lines)

    @admin.action(description="Hide selected players", permissions=["change"])
    def hide(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self._set_banned(request, players, banned=True)

    @admin.action(description="Stop hiding selected players", permissions=["change"])
    def show(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self._set_banned(request, players, banned=False)

    def _set_banned(self, request: HttpRequest, players: QuerySet[Player], *, banned: bool) -> None:
        for player in players:
            changes.update([player.pk], banned=banned)
            self.log_change(request, player, "Hidden." if banned else "No longer hidden.")
        self.message_user(request, f"Players changed: {len(players)}.")

    def save_model(self, request: HttpRequest, edited: Player, form: Any, change: bool) -> None:
        if "name" in form.changed_data:
            changes.rename(Player.objects.get(pk=edited.pk), edited.name)
        if device := form.cleaned_data["move_to"]:
            changes.move(Player.objects.get(pk=edited.pk), device)
            links.replace(edited)
        if "banned" in form.changed_data:
            changes.update([edited.pk], banned=edited.banned)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        return [f"{player} and their results" for player in objs], {"players": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, player: Player) -> None:
        changes.delete(player)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Player]) -> None:
        for player in queryset:
            changes.delete(player)


@admin.register(Match)
class MatchAdmin(HistoryAdmin):
    readonly_fields = ("game", "outcome", "ended_at", "people", "bots", "standings")
    fields = ("void", *readonly_fields)
    list_display = ("__str__", "id", "outcome", "people", "bots", "counts")
    list_filter = ("void", "game")
    search_fields = ("results__player__name",)
    search_help_text = "A player's name."
    actions = ("make_void", "restore")

    def has_delete_permission(self, request: HttpRequest, obj: Match | None = None) -> bool:
        return False

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if search_term:
            return queryset.filter(results__player__in=search.matching(search_term)), True
        return queryset, False

    @admin.display(boolean=True)
    def counts(self, match: Match) -> bool:
        return bool(match.people) and not match.void

    @admin.display
    def standings(self, match: Match) -> str:
        results = match.results.select_related("player").order_by("place")
        lines = ((one.rank, _link(one.player), one.score) for one in results)
        return format_html_join("", "<div>{}. {}, score {}</div>", lines)

    @admin.action(description="Void selected matches", permissions=["change"])
    def make_void(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        self._set_void(request, matches, void=True)

    @admin.action(description="Count selected matches again", permissions=["change"])
    def restore(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        self._set_void(request, matches, void=False)

    def _set_void(self, request: HttpRequest, matches: QuerySet[Match], *, void: bool) -> None:
        for match in matches:
            changes.set_void(match, void=void)
            self.log_change(request, match, "Made void." if void else "Counted again.")
        self.message_user(request, f"Matches changed: {len(matches)}. The stats have followed.")

    def save_model(self, request: HttpRequest, match: Match, form: Any, change: bool) -> None:
        changes.set_void(match, void=match.void)
