"""Searching sets and their questions."""

from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower

from buzzr.sets import access, limits
from buzzr.sets.models import Question, QuestionSet, SearchEntry
from buzzr.sets.publishing import fold

MOST_WORDS = 8


class Hit(NamedTuple):
    question: Question
    edition: QuestionSet


def _words(query: str) -> list[str]:
    return fold(query[: limits.NAME].replace("\0", " ")).split()[:MOST_WORDS]


def _with_every(field: str, query: str) -> Q:
    return Q(*((f"{field}__contains", word) for word in _words(query)))


def library_sets(user: Any, query: str = "") -> QuerySet[QuestionSet]:
    """Published sets, each with `allowed` for this user."""
    return (
        access.published()
        .filter(_with_every("edition__words", query))
        .annotate(allowed=Exists(access.allowed(user).filter(pk=OuterRef("pk"))))
        .select_related("edition")
        .order_by(Lower("edition__title"), "pk")
    )


def own_sets(device: str, query: str = "") -> list[QuestionSet]:
    words = _words(query)
    sets = access.own(device).order_by("-edited")
    return [s for s in sets if all(word in fold(f"{s.title} {s.subject}") for word in words)]


def questions(sets: QuerySet[QuestionSet], query: str, start: int, count: int) -> list[Hit]:
    """Published questions of these sets with every word in their text, category or answers."""
    if not _words(query):
        return []
    entries = SearchEntry.objects.filter(
        _with_every("words", query), Exists(sets.filter(edition=OuterRef("edition")))
    )
    ids = list(entries.order_by("id").values_list("id", flat=True)[start : start + count])
    found = Question.objects.filter(pk__in=ids).select_related("round__set__draft").order_by("id")
    return [Hit(question, question.round.set) for question in found]
