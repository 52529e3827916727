from django.db import models


class Replay(models.Model):
    """A finished match. Its id cannot be guessed, so only people who are given the link can watch."""

    match_id = models.CharField(primary_key=True, max_length=64)
    ended_at = models.DateTimeField()
    # In turn order, like the plans in the record. Each is a name, the place of a profile, or null.
    cast = models.JSONField()
    record = models.JSONField()

    def __str__(self) -> str:
        return f"The heist of {self.ended_at:%Y-%m-%d %H:%M}"
