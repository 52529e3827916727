"""Who may host which set. Everyone in a room sees its set's id, so an id alone opens nothing private."""

from typing import Any

from django.db.models import Q, QuerySet

from buzzr.rules import content
from buzzr.sets import store, uploads
from buzzr.sets.models import QuestionSet, ShelfDevice
from buzzr.sets.publishing import Unfit
from rooms.contract import Refused
from rooms.games import Starter


def drafts() -> QuerySet[QuestionSet]:
    return QuestionSet.objects.filter(stage=QuestionSet.Stage.DRAFT)


def own(device: str | None) -> QuerySet[QuestionSet]:
    return drafts().filter(shelf__in=ShelfDevice.objects.filter(device=device or "").values("shelf"))


def published() -> QuerySet[QuestionSet]:
    """Library drafts that have an edition. The draft has the id and the access; the edition, the text."""
    return drafts().filter(shelf=None, edition__isnull=False)


def allowed(user: Any) -> QuerySet[QuestionSet]:
    """The published sets that this user, signed in or not, may host."""
    if user.has_perm("sets.view_questionset"):
        return published()
    may = Q(open_to_all=True)
    if user.is_authenticated:
        may |= Q(pk__in=published().filter(allowed_users=user).values("pk"))
        may |= Q(pk__in=published().filter(allowed_groups__user=user).values("pk"))
    return published().filter(may)


def hostable(set_id: str, device: str | None, user: Any) -> QuestionSet:
    """A host's own draft, a library set that they are allowed, or a draw from such sets."""
    if not set_id.isprintable():
        set_id = ""
    for sets in (own(device), allowed(user)):
        if stored := sets.filter(pk=set_id).select_related("edition").first():
            return stored
    draw = QuestionSet.objects.filter(pk=set_id, stage=QuestionSet.Stage.DRAW).first()
    if draw and allowed(user).filter(pk__in=draw.sources).count() == len(draw.sources):
        return draw
    if draw or published().filter(pk=set_id).exists():
        raise Refused("SET_RESTRICTED", "That set is only for signed-in hosts whom the admin has allowed.")
    raise not_found()


def not_found() -> Refused:
    return Refused(
        "SET_NOT_FOUND", "That set is not here. If it is yours, open your secret link in this browser first."
    )


def readable(set_id: str, device: str | None, user: Any) -> tuple[QuestionSet, content.QuestionSet]:
    """A hostable set, with the questions that hosts get from it."""
    while True:
        stored = hostable(set_id, device, user)
        quiz = store.load(stored.shown)
        # Publishing or deleting may have removed rows while they were being read.
        if QuestionSet.objects.filter(pk=stored.pk, stage=stored.stage, edition=stored.edition).exists():
            return stored, quiz


def playable_set(set_id: str, starter: Starter) -> content.QuestionSet:
    """A match's own copy of a set, with URLs for its media."""
    stored, quiz = readable(set_id, starter.device, starter.user)
    if stored.shelf_id and (found := store.problems_in(stored, quiz)):
        raise Unfit(stored.title, found)
    return store.with_media(quiz, {name: uploads.url(name) for name in store.media_of(quiz)})


def copyable(set_id: str, device: str | None, user: Any) -> content.QuestionSet:
    stored, quiz = readable(set_id, device, user)
    if not (stored.shelf_id or stored.open_to_all):
        raise Refused("SET_RESTRICTED", "This set can be hosted and printed, but not copied.")
    return quiz
