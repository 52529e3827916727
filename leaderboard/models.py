"""`Player`, `Match` and `Result` are the history. `Stat`, `Tally` and `NameStart` follow from it."""

from django.db import models
from django.urls import reverse

from rooms import games

# The `game` of the totals across all games.
OVERALL = ""
# What a board can be ordered by, and the field of `Stat` that holds it.
MEASURES = {"score": "total_score", "wins": "wins", "rating": "rating"}
# The fields of `Result` that move a game's rating, and then the overall one.
GAINS = ("skill", "certainty", "overall_skill", "overall_certainty")


def title_of(label: str) -> str:
    """History outlasts a game that has been uninstalled."""
    game = games.installed().get(label)
    return game.title if game else label or "Overall"


class Player(models.Model):
    """One name on one device. Two strangers called Sam are two players."""

    device = models.CharField(max_length=32)
    name_key = models.TextField()
    name = models.TextField()
    hidden = models.BooleanField("hidden by themselves", db_default=False)
    banned = models.BooleanField("hidden by an admin", db_default=False)
    filtered = models.BooleanField("hidden by the name filter", db_default=False)
    # Part of the private link, so that raising it withdraws the old one.
    link_number = models.PositiveIntegerField(db_default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["device", "name_key"], name="one_player_a_device_and_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leaderboard:player", args=[self.pk])

    @property
    def public(self) -> bool:
        return not (self.hidden or self.banned or self.filtered)


class Match(models.Model):
    # The id that the room gave it. It opens the replay, so the public number is the primary key instead.
    key = models.CharField(max_length=64, unique=True)
    game = models.CharField(max_length=50)
    outcome = models.CharField(max_length=10)
    ended_at = models.DateTimeField()
    duration_ms = models.PositiveBigIntegerField()
    people = models.PositiveIntegerField()
    bots = models.PositiveIntegerField()
    void = models.BooleanField(default=False, help_text="A void match counts for nobody and is not shown.")

    class Meta:
        verbose_name_plural = "matches"
        indexes = [models.Index(fields=["game", "id"], name="matches_of_a_game")]

    def __str__(self) -> str:
        return f"{self.title} at {self.ended_at:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        return reverse("leaderboard:match", args=[self.pk])

    @property
    def title(self) -> str:
        return title_of(self.game)


class Result(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="results", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="results", db_index=False)
    # As in `rooms.identity.profiles.places`. Unlike a rank it is never shared.
    place = models.PositiveIntegerField()
    rank = models.PositiveIntegerField()
    score = models.BigIntegerField()
    won = models.BooleanField()
    rated = models.BooleanField()
    # What the match added to the game's rating and to the overall one: see `ratings.Evidence`.
    skill = models.BigIntegerField()
    certainty = models.BigIntegerField()
    overall_skill = models.BigIntegerField()
    overall_certainty = models.BigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["match", "place"], name="results_of_a_match"),
            models.Index(fields=["player", "match"], name="results_of_a_player"),
        ]

    def __str__(self) -> str:
        return f"{self.player} came {self.rank}"


class Stat(models.Model):
    """A player's running totals in one game, so that a board costs the same however long the history."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="stats", db_index=False)
    game = models.CharField(max_length=50, blank=True)
    # The game again, or null while the player is hidden.
    board = models.CharField(max_length=50, null=True)  # noqa: DJ001
    # `search.words` of the name. The indexes carry it, so that a search can walk a board without a join.
    words = models.TextField()
    matches = models.PositiveIntegerField()
    wins = models.PositiveIntegerField()
    total_score = models.BigIntegerField()
    best_score = models.BigIntegerField()
    skill = models.BigIntegerField()
    certainty = models.BigIntegerField()
    # Null until the first rated match.
    rating = models.IntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "game"], name="one_stat_a_player_and_game")]
        indexes = [
            models.Index(fields=["board", "player", "words"], name="board_by_player"),
            *(
                models.Index(fields=["board", f"-{field}", "player", "words"], name=f"board_by_{by}")
                for by, field in MEASURES.items()
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.title}"

    @property
    def title(self) -> str:
        return title_of(self.game)


class Tally(models.Model):
    """How many players on a board have `value >> shift == bucket`. See `leaderboard.tallies`."""

    board = models.CharField(max_length=50, blank=True)
    measure = models.CharField(max_length=20)
    shift = models.SmallIntegerField()
    bucket = models.BigIntegerField()
    players = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["board", "measure", "shift", "bucket"], name="one_tally_a_bucket")
        ]

    def __str__(self) -> str:
        return f"{self.players} players in bucket {self.bucket}"


class NameStart(models.Model):
    """A name from one of its words onwards. Bytes sort alike in every database and locale."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="name_starts")
    text = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text", "player"], name="one_start_a_player")]

    def __str__(self) -> str:
        return bytes(self.text).decode()


class Screening(models.Model):
    """An unfinished pass of the name filter over every player. There is at most one."""

    # A player's id.
    done_up_to = models.BigIntegerField()
    moved_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Screened up to player {self.done_up_to}"
