from django.apps import AppConfig

from rooms.results import match_ended


class LeaderboardConfig(AppConfig):
    name = "leaderboard"

    def ready(self) -> None:
        from leaderboard import history, recording, screening
        from rooms.housekeeping import tidy
        from rooms.identity.profiles import names_wanted
        from rooms.moderation.name_filter import filter_changed

        match_ended.connect(recording.record)
        names_wanted.connect(history.public_names)
        filter_changed.connect(screening.start)
        tidy.connect(screening.resume)
