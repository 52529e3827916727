"""Storing a match's results for its hosts, and letting them expire."""

import msgspec
from django.utils import timezone

from buzzr.models import KEPT_FOR, Reader, Results
from buzzr.rules.report import report
from buzzr.rules.state import Show
from rooms.results import MatchResult


def keep(result: MatchResult, **_: object) -> None:
    """A match that was abandoned part-way is kept too, since its answers are no less wanted."""
    show = result.state
    if not isinstance(show, Show) or show.settings.rehearsal or result.outcome == "FAILED":
        return
    # The podium links to the results, however little was played.
    if result.outcome == "ABANDONED" and not show.plays:
        return
    fields = {
        "title": show.title,
        "code": result.code,
        "ended_at": result.ended_at,
        "players": len(show.players),
        "report": msgspec.json.encode(report(show)),
    }
    results, created = Results.objects.get_or_create(id=result.id, defaults=fields)
    if created:
        digests = {*result.host_devices, *result.host_tokens}
        Reader.objects.bulk_create(Reader(results=results, digest=digest) for digest in digests)


def expire(**_: object) -> None:
    # One at a time, so that no transaction keeps a running game waiting.
    for results in Results.objects.filter(ended_at__lt=timezone.now() - KEPT_FOR).only("id"):
        results.delete()
