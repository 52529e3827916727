"""Random draws.

A draw is a copy, so it becomes the host's own only if they could have copied its questions. One that holds a
restricted question stays in the library, for whoever may host every set that it took from.
"""

from collections.abc import Collection, Iterator
from datetime import timedelta
from itertools import islice
from typing import Any, NamedTuple, cast

from django.db.models import CharField, Count, QuerySet, Value
from django.db.models.functions import Coalesce, NullIf

from buzzr.rules import content
from buzzr.sets import batches, limits, problems, shelves, store, uploads
from buzzr.sets.models import MODES, Question, QuestionSet
from buzzr.sets.publishing import fold
from rooms.contract import Refused

MOST_CATEGORIES = 500
RESTRICTED_KEPT_FOR = timedelta(days=30)


class _Drawn(NamedTuple):
    question: content.Question
    mode: content.Mode
    # The id of its library set, unless that is open to all.
    restricted_by: str | None


def _filed(sets: QuerySet[Any]) -> QuerySet[Any]:
    """Questions by `topic`: their own category, or else their set's subject or title."""
    blank = Value("")
    names = NullIf("category", blank), NullIf("round__set__subject", blank), "round__set__title"
    return Question.objects.filter(round__set__in=sets).annotate(
        topic=Coalesce(*names, output_field=CharField())
    )


def categories(sets: QuerySet[Any]) -> list[tuple[str, int]]:
    """Each with its number of questions, the largest first."""
    counted = _filed(sets).values_list("topic").annotate(n=Count("id"))
    return list(counted.order_by("-n", "topic")[:MOST_CATEGORIES])


def draw(sets: QuerySet[Any], chosen: Collection[str], count: int, device: str) -> QuestionSet:
    """Save up to `count` questions, in a round for each mode. No category means any."""
    pool = _filed(sets)
    if chosen:
        # A form gives a name back with other line breaks, and without the spaces around it.
        wanted = {tuple(name.split()) for name in chosen}
        topics = [name for name, _ in categories(sets) if tuple(name.split()) in wanted]
        pool = pool.filter(topic__in=topics)
    if not (drawn := list(islice(_shuffled(pool), count))):
        raise Refused("NOTHING_TO_DRAW", "Those categories have no questions that are ready to play.")
    rounds = [
        content.Round(name, cast(content.Mode, mode), questions)
        for mode, name in MODES.items()
        if (questions := [one.question for one in drawn if one.mode == mode])
    ]
    quiz = content.QuestionSet(f"Random draw: {', '.join(chosen) or 'anything'}"[: limits.NAME], rounds)
    if sources := {one.restricted_by for one in drawn if one.restricted_by}:
        return store.save_copy(quiz, stage=QuestionSet.Stage.DRAW, sources=sorted(sources))
    return store.save_copy(quiz, shelves.home(device))


def _shuffled(pool: QuerySet[Question]) -> Iterator[_Drawn]:
    """The playable questions, none twice."""
    library_set = "round__set__draft"
    rows = list(
        pool.order_by("?").values_list("id", "round__mode", library_set, f"{library_set}__open_to_all")
    )
    seen: set[tuple[str, ...]] = set()
    for batch in batches.of(rows):
        found = Question.objects.filter(pk__in=[row[0] for row in batch])
        questions = {pk: question for pk, _, question in store.questions_in(found)}
        for pk, round_mode, source, is_open in batch:
            if not (question := questions.get(pk)):
                continue
            # A square drawn from a board, or a wager, is asked like any buzzer question.
            mode = cast(content.Mode, "buzzer" if round_mode in ("board", "wager") else round_mode)
            identity = (fold(question.prompt), question.image, question.audio, *question.answers[:1])
            if identity not in seen and not any(problems.in_question(question, mode, uploads.exists)):
                seen.add(identity)
                question.value = None
                yield _Drawn(question, mode, None if is_open else source)
