"""What each endpoint takes in its query string."""

from typing import Any

from rest_framework import serializers

from leaderboard.models import MEASURES, OVERALL
from rooms import rest
from rooms.identity import names

MAX_ID = 2**53


def _id(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID, help_text=help_text)


class _Query(serializers.Serializer[Any]):
    limit = rest.LimitField(default=10)
    game = rest.GameField(default=OVERALL, allow_blank=True, help_text="One game. Blank is all of them.")


class _SearchQuery(_Query):
    search = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=names.MAX_CODE_POINTS,
        help_text="The start of any word in a name, in any case and with or without accents.",
    )


class BoardQuery(_SearchQuery):
    by = serializers.ChoiceField(
        list(MEASURES),
        default="score",
        error_messages={"invalid_choice": f"Choose one of: {', '.join(MEASURES)}."},
        help_text="What the board is ordered by. Only players with a rating are on a rating board.",
    )
    offset = serializers.IntegerField(default=0, min_value=0, max_value=MAX_ID, help_text="Rows to skip.")
    player = _id("Only this player's row, with their rank.")
    around = _id("The page that this player is on, in place of `offset`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = [name for name in ("search", "player", "around") if attrs.get(name)]
        if len(given) > 1:
            raise serializers.ValidationError({name: [f"Give one of: {', '.join(given)}."] for name in given})
        return attrs


class PlayersQuery(_SearchQuery):
    before = _id("Only players with a lower id. `next` sets it.")


class MatchesQuery(_Query):
    player = _id("Only this player's matches.")
    before = _id("Only matches with a lower id. `next` sets it.")


class Path(serializers.Serializer[Any]):
    id = _id("The number in the path.")
