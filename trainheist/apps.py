from typing import Any

from django.urls import reverse

from rooms import games
from rooms.contract import Policy
from rooms.results import match_ended
from trainheist.rules import POLICY, RULES, bots
from trainheist.rules.position import CARS
from trainheist.rules.state import Settings


class TrainHeist(games.Game):
    name = "trainheist"
    title = "Train Heist"
    tagline = "Plan three moves in secret, then watch it all go wrong. Last bandit aboard wins."
    bundled = True
    rules = RULES
    settings = Settings
    min_players = min(CARS)
    probe_spacing = 2
    bot = bots.bot
    bot_levels = bots.LEVELS
    quick_play_seats = 4

    def ready(self) -> None:
        from trainheist import replays

        match_ended.connect(replays.store)

    def policy(self, settings: Any) -> Policy:
        return POLICY

    def replay_url(self, match_id: str) -> str:
        return reverse("trainheist:replay", args=[match_id])
