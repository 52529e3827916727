"""Publishing freezes a copy of a library draft. Hosts see only that edition."""

import unicodedata

import regex
from django.db import transaction

from buzzr.sets import batches, problems, store
from buzzr.sets.models import Question, QuestionSet, SearchEntry
from rooms.contract import Refused

_ACCENTS = regex.compile(r"\p{Block=Combining_Diacritical_Marks}")


class Unfit(Refused):
    def __init__(self, title: str, found: list[problems.Problem]) -> None:
        super().__init__("SET_NOT_READY", f"“{title}” is not ready. {problems.summary(found)}")
        self.problems = found


def fold(text: str) -> str:
    """Text as search compares it: without letter case or accents, the same on every database."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def publish(draft: QuestionSet) -> None:
    """Raises `Unfit`, and leaves any earlier edition in place, when the draft has problems."""
    quiz = store.load(draft)
    if found := store.problems_in(draft, quiz):
        raise Unfit(draft.title, found)
    with store.hidden_copy(quiz, words=fold(f"{quiz.title} {quiz.subject} {quiz.description}")) as edition:
        entries = [
            (pk, edition.pk, fold(" ".join((question.prompt, question.category, *question.answers))))
            for pk, _, question in store.questions_in(Question.objects.filter(round__set=edition))
        ]
        batches.insert(SearchEntry, ("id", "edition_id", "words"), entries)
        previous = _swap(draft, edition)
    if previous:
        store.delete(previous)


def unpublish(draft: QuestionSet) -> None:
    if previous := _swap(draft, None):
        store.delete(previous)


@transaction.atomic
def _swap(draft: QuestionSet, edition: QuestionSet | None) -> QuestionSet | None:
    previous = QuestionSet.objects.select_for_update().get(pk=draft.pk).edition
    if previous:
        previous.stage = QuestionSet.Stage.HIDDEN
        previous.save(update_fields=["stage"])
    if edition:
        edition.stage, edition.edited = QuestionSet.Stage.EDITION, draft.edited
        edition.save(update_fields=["stage", "edited"])
    draft.edition = edition
    draft.save(update_fields=["edition"])
    return previous
