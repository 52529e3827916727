"""What is swept up, and when. A draft or its edition never expires."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from buzzr.sets import batches, draws, store, uploads
from buzzr.sets.models import QuestionSet, Shelf, Upload

# Longer than any import, which is all that keeps a set hidden for long.
HIDDEN_SETS = timedelta(hours=1)
# Longer than any match, which may still show a picture that has since left its set.
UNUSED_UPLOADS = timedelta(days=2)
EMPTY_SHELVES = timedelta(days=30)


def tidy(**_: Any) -> None:
    now = timezone.now()
    unfinished = Q(stage=QuestionSet.Stage.HIDDEN, edited__lt=now - HIDDEN_SETS)
    # A draft deleted in the middle of publishing leaves its new edition behind.
    orphaned = Q(stage=QuestionSet.Stage.EDITION, draft=None)
    drawn = Q(stage=QuestionSet.Stage.DRAW, edited__lt=now - draws.RESTRICTED_KEPT_FOR)
    for abandoned in QuestionSet.objects.filter(unfinished | orphaned | drawn):
        store.delete(abandoned)

    Upload.objects.filter(uploads.IN_USE, unused_since__isnull=False).update(unused_since=None)
    Upload.objects.filter(~uploads.IN_USE, unused_since=None).update(unused_since=now)
    uploads.delete_unused(Upload.objects.filter(unused_since__lt=now - UNUSED_UPLOADS))

    empty = Shelf.objects.filter(sets=None, uploads=None, created__lt=now - EMPTY_SHELVES)
    batches.delete(empty.annotate(holders=Count("devices")).filter(holders__lte=1))
