from collector.rules import RULES
from collector.rules.actions import MAX_SEATS, Settings
from collector.rules.bot import REACTION_MS, chase_orbs
from rooms import games
from rooms.contract import Policy


class CollectorConfig(games.Game):
    name = "collector"
    title = "Collector"
    tagline = "Race for the orbs before they run out."
    bundled = True
    rules = RULES
    settings = Settings
    probe_spacing = 2.5

    bot = chase_orbs
    bot_levels = tuple(REACTION_MS)
    quick_play_seats = 4

    def policy(self, settings: Settings) -> Policy:
        return Policy(seats=settings.seats, late_join=True)

    def settings_for(self, players: int) -> dict[str, object]:
        return {"seats": min(max(players, Settings().seats), MAX_SEATS)}
