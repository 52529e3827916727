from buzzr.rules import RULES
from buzzr.rules.settings import Settings, Setup, policy
from rooms import games
from rooms.contract import Policy
from rooms.results import match_ended


class BuzzrConfig(games.Game):
    name = "buzzr"
    title = "Buzzr"
    tagline = "The quiz show with a buzzer in every pocket."
    bundled = True
    rules = RULES
    settings = Settings

    def settings_for(self, players: int) -> dict[str, object]:
        return {"rehearsal": False} if players > 1 else {}

    def policy(self, settings: Settings) -> Policy:
        return policy(settings)

    def load_setup(self, settings: Settings, starter: games.Starter) -> Setup:
        from buzzr.sets.access import playable_set

        return Setup(settings, playable_set(settings.set, starter) if settings.set else None)

    def ready(self) -> None:
        from buzzr import keeping
        from rooms.housekeeping import tidy

        match_ended.connect(keeping.keep)
        tidy.connect(keeping.expire)
