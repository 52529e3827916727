"""What players and admins can change. The totals follow in the same transaction."""

from collections.abc import Collection

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType

from leaderboard import storage, totals
from leaderboard.models import Match, Player, Result
from rooms.contract import Refused
from rooms.identity import names
from rooms.moderation import name_filter


def allowed_name(player: Player, typed: str) -> str:
    name = names.clean(typed)
    if name_filter.is_offensive(name):
        raise Refused("USERNAME_INVALID", "This server does not allow that name in public.")
    if Player.objects.filter(device=player.device, name_key=names.key(name)).exclude(pk=player.pk).exists():
        raise Refused("USERNAME_TAKEN", "Another player on this device has that name.")
    return name


def rename(player: Player, typed: str) -> None:
    # A refusal must leave the caller's transaction usable.
    with storage.exclusive(savepoint=True):
        name = allowed_name(player, typed)
        if name != player.name:
            update([player.pk], name=name, name_key=names.key(name), filtered=False)


def update(player_ids: Collection[int], **fields: object) -> None:
    with storage.exclusive():
        Player.objects.filter(pk__in=player_ids).update(**fields)
        totals.recount(player_ids)


def delete(player: Player) -> None:
    """Other players keep their results, and the ratings they won or lost."""
    with storage.exclusive():
        player.results.all().delete()
        totals.recount([player.pk])
        Player.objects.filter(pk=player.pk).delete()
        logged = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Player))
        logged.filter(object_id=str(player.pk)).update(object_repr=f"Deleted player {player.pk}")


def move(player: Player, device: str) -> None:
    """A record that the device already has under the same name is merged into this one."""
    with storage.exclusive():
        same_name = Player.objects.filter(device=device, name_key=player.name_key)
        kept: dict[str, object] = {}
        if twin := same_name.exclude(pk=player.pk).first():
            twin.results.exclude(match__in=player.results.values("match")).update(player=player)
            delete(twin)
            kept = {reason: True for reason in ("hidden", "banned") if getattr(twin, reason)}
        update([player.pk], device=device, **kept)


def set_void(match: Match, *, void: bool) -> None:
    with storage.exclusive():
        Match.objects.filter(pk=match.pk).update(void=void)
        totals.recount(list(Result.objects.filter(match=match).values_list("player", flat=True)))
