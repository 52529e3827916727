"""A player's private link. It is signed, so the database holds nothing that opens a profile."""

from django.core import signing
from django.db.models import F

from leaderboard.models import Player


def _signer() -> signing.Signer:
    return signing.Signer(salt="leaderboard.link", sep=".")


def secret_of(player: Player) -> str:
    return _signer().sign(f"{player.pk}-{player.link_number}")


def player_with(secret: str) -> Player | None:
    try:
        pk, link_number = _signer().unsign(secret).split("-")
    except signing.BadSignature:
        return None
    return Player.objects.filter(pk=pk, link_number=link_number).first()


def replace(player: Player) -> None:
    Player.objects.filter(pk=player.pk).update(link_number=F("link_number") + 1)
