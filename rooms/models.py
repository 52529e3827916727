from django.db import models
from django.utils import timezone


class Lease(models.Model):
    """A process's right to the rooms that name it. Once it has expired it is never renewed."""

    process = models.CharField(primary_key=True, max_length=50)
    # Unix time on the database's clock, so that machines need not agree on it.
    expires_at = models.FloatField()
    # The process's latest `rooms.cluster.metrics.Reading`.
    reading = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.process


class RoomRecord(models.Model):
    """The row outlives the room for a while, to say that it has ended."""

    code = models.CharField(primary_key=True, max_length=4)
    game = models.CharField(max_length=50)
    # The process that has it in memory, if that one's lease still runs.
    owner = models.CharField(max_length=50, blank=True)
    # Goes up each time a process takes the room. A write that names an older epoch does nothing.
    epoch = models.PositiveIntegerField(default=0)
    players = models.PositiveIntegerField(default=0)
    # Quick Play could seat somebody here.
    vacant = models.BooleanField(default=False)
    ended = models.BooleanField(default=False)
    saved_at = models.DateTimeField("last saved", default=timezone.now)

    class Meta:
        verbose_name = "room"
        indexes = [
            models.Index(fields=["game"], condition=models.Q(vacant=True), name="vacant_rooms"),
            models.Index(fields=["owner"], condition=models.Q(ended=True), name="ended_rooms"),
        ]

    def __str__(self) -> str:
        return self.code


class JournalBatch(models.Model):
    """A room's first row is its snapshot. Each later one is a write, with one JSON entry a line.

    Every write updates the room's own row, and SQLite would copy a snapshot that was kept there each time.
    """

    room = models.ForeignKey(RoomRecord, models.CASCADE, related_name="journal")
    entries = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.room_id} batch {self.pk}"


class Ticket(models.Model):
    """Leads a Quick Play client that never learnt its room's code back to its seat."""

    # The hash of the seat's token or join key.
    secret = models.CharField(primary_key=True, max_length=32)
    room = models.ForeignKey(RoomRecord, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"A seat in {self.room_id}"
