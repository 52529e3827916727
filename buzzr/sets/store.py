"""Between a set's rows and its plain data. A set is hidden while its batches are written or deleted."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any, cast

import msgspec
from django.db import connection, transaction
from django.db.models import Count, QuerySet, Sum, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from buzzr.rules import content
from buzzr.sets import batches, limits, media, problems, quota, uploads, worker
from buzzr.sets.models import MODES, Question, QuestionSet, Round, SearchEntry, Shelf, Upload, weight_of
from rooms.contract import Refused
from rooms.pacing import paced

Stage = QuestionSet.Stage

DETAILS = ("title", "description", "subject", "difficulty", "ages")
_COLUMNS = (
    *("round_id", "position", "size", "prompt", "answers", "options", "explanation", "note"),
    *("image_id", "audio_id", "category", "value", "seconds"),
)
_texts = msgspec.json.Decoder(list[str]).decode


def questions_in(rows: QuerySet[Question]) -> Iterator[tuple[int, int, content.Question]]:
    """Each question after its id and its round's. Making model instances would take five times as long."""
    as_text = (Cast("answers", TextField()), Cast("options", TextField()))
    others = ("explanation", "note", "image", "audio", "category", "value", "seconds")
    cells = rows.values_list("id", "round", "prompt", *as_text, *others)
    # Reading in pieces lets it rest between them. PostgreSQL would need a cursor, which a pooler can lose.
    for row in paced(cells.iterator(batches.SIZE) if connection.vendor == "sqlite" else cells):
        pk, round_id, prompt, answers, options, explanation, note, image, audio, *rest = row
        lists = _texts(answers), _texts(options)
        yield (
            pk,
            round_id,
            content.Question(prompt, *lists, explanation, note, image or "", audio or "", *rest),
        )


def plain(row: Question) -> content.Question:
    texts = row.prompt, row.answers, row.options, row.explanation, row.note
    return content.Question(
        *texts, row.image_id or "", row.audio_id or "", row.category, row.value, row.seconds
    )


def load(stored: QuestionSet) -> content.QuestionSet:
    rounds = {
        row.pk: content.Round(row.name, cast(content.Mode, row.mode), [], row.points, row.seconds)
        for row in Round.objects.filter(set=stored)
    }
    for _, round_id, question in questions_in(Question.objects.filter(round__in=rounds)):
        part = rounds[round_id]
        # The row keeps its options, so that changing a round's mode and back loses nothing.
        if part.mode != "choice":
            question.options = []
        part.questions.append(question)
    return content.QuestionSet(rounds=list(rounds.values()), **_details(stored))


def _details(source: QuestionSet | content.QuestionSet) -> dict[str, Any]:
    return {name: getattr(source, name) for name in DETAILS}


def questions_of(quiz: content.QuestionSet) -> Iterator[content.Question]:
    return paced(chain.from_iterable(part.questions for part in quiz.rounds))


def media_of(quiz: content.QuestionSet) -> dict[str, media.Kind]:
    kinds: dict[str, media.Kind] = {}
    for question in questions_of(quiz):
        kinds[question.image] = "image"
        kinds[question.audio] = "audio"
    kinds.pop("", None)
    return kinds


def _own_weight(description: str, rounds: int) -> int:
    return len(description.encode()) + (limits.ROW_BYTES + 2 * limits.NAME) * (1 + rounds)


def _size(quiz: content.QuestionSet) -> int:
    return sum(map(weight_of, questions_of(quiz))) + _own_weight(quiz.description, len(quiz.rounds))


def _modes(used: Iterable[str]) -> str:
    return " ".join(sorted(set(used), key=list(MODES).index))


def save(
    quiz: content.QuestionSet, files: Mapping[str, bytes] | None = None, shelf: Shelf | None = None
) -> QuestionSet:
    """Make a new draft, in the library unless there is a shelf. When it raises `Refused`, nothing is kept.

    `files` holds unchecked bytes for every image and audio name in the set.
    """
    limits.check(quiz)
    kinds = media_of(quiz)
    cleaned = worker.run(media.clean_all, kinds, dict(files or {})) if kinds else {}
    uploads.make_room(shelf, _size(quiz) + sum(len(file.data) for file in cleaned.values()))
    names = {}
    try:
        for name, file in cleaned.items():
            names[name] = uploads.keep(file, shelf).name
        return _save_draft(with_media(quiz, names), shelf)
    except BaseException:
        uploads.delete_unused(Upload.objects.filter(name__in=names.values()))
        raise


def with_media(quiz: content.QuestionSet, names: Mapping[str, str]) -> content.QuestionSet:
    """The same set with each media name replaced."""

    def renamed(question: content.Question) -> content.Question:
        if not (question.image or question.audio):
            return question
        image, audio = names.get(question.image, ""), names.get(question.audio, "")
        return msgspec.structs.replace(question, image=image, audio=audio)

    rounds = [msgspec.structs.replace(r, questions=[*map(renamed, paced(r.questions))]) for r in quiz.rounds]
    return msgspec.structs.replace(quiz, rounds=rounds)


def save_copy(quiz: content.QuestionSet, shelf: Shelf | None = None, **fields: Any) -> QuestionSet:
    """Make a new draft of a set whose media are already stored."""
    uploads.make_room(shelf, _size(quiz))
    return _save_draft(quiz, shelf, **fields)


def _save_draft(
    quiz: content.QuestionSet, shelf: Shelf | None, stage: str = Stage.DRAFT, **fields: Any
) -> QuestionSet:
    with hidden_copy(quiz, shelf, **fields) as stored:
        # Counted now, or the host's list would have to load each new set.
        stored.stage, stored.problem_count = stage, len(problems.in_set(quiz, uploads.exists))
        stored.save(update_fields=["stage", "problem_count"])
    return stored


@contextmanager
def hidden_copy(
    quiz: content.QuestionSet, shelf: Shelf | None = None, **fields: Any
) -> Iterator[QuestionSet]:
    """Write the set where nobody sees it, for the block to show. If either fails, it is deleted."""
    limits.check(quiz)
    size = _size(quiz)
    with transaction.atomic():
        if shelf and shelf.sets.count() >= limits.SETS_A_HOST:
            raise Refused(
                "QUOTA", f"You have {limits.SETS_A_HOST} sets, which is the limit. Delete one first."
            )
        quota.check(shelf, size)
        stored = QuestionSet.objects.create(
            stage=Stage.HIDDEN,
            shelf=shelf,
            size=size,
            question_count=sum(len(part.questions) for part in quiz.rounds),
            modes=_modes(part.mode for part in quiz.rounds),
            **_details(quiz),
            **fields,
        )
    try:
        rounds = Round.objects.bulk_create(
            Round(set=stored, position=at, name=r.name, mode=r.mode, points=r.points, seconds=r.seconds)
            for at, r in enumerate(quiz.rounds, start=1)
        )
        rows = [
            (row.pk, position, weight_of(question), *_cells(question))
            for row, part in zip(rounds, quiz.rounds, strict=True)
            for position, question in enumerate(paced(part.questions), start=1)
        ]
        batches.insert(Question, _COLUMNS, rows)
        yield stored
    except BaseException:
        delete(stored)
        raise


def _cells(q: content.Question) -> tuple[object, ...]:
    lists = msgspec.json.encode(q.answers).decode(), msgspec.json.encode(q.options).decode()
    files = q.image or None, q.audio or None
    return q.prompt, *lists, q.explanation, q.note, *files, q.category, q.value, q.seconds


def delete(stored: QuestionSet) -> None:
    """Delete a set, and its edition if it has one."""
    doomed = QuestionSet.objects.filter(pk__in=[stored.pk, stored.edition_id])
    doomed.update(stage=Stage.HIDDEN, edition=None)
    batches.delete(SearchEntry.objects.filter(edition__in=doomed))
    batches.delete(Question.objects.filter(round__set__in=doomed))
    doomed.delete()


def touch(stored: QuestionSet) -> None:
    """Record that a draft, or a round or question in it, has changed."""
    modes = list(Round.objects.filter(set=stored).values_list("mode", flat=True))
    totals = Question.objects.filter(round__set=stored).aggregate(n=Count("id"), size=Sum("size", default=0))
    stored.edited, stored.problem_count = timezone.now(), None
    stored.modes, stored.question_count = _modes(modes), totals["n"]
    stored.size = totals["size"] + _own_weight(stored.description, len(modes))
    stored.save(update_fields=["edited", "problem_count", "modes", "question_count", "size"])


def duplicate(quiz: content.QuestionSet, shelf: Shelf | None = None) -> QuestionSet:
    suffix = " (copy)"
    title = quiz.title[: limits.NAME - len(suffix)] + suffix
    return save_copy(msgspec.structs.replace(quiz, title=title), shelf)


def problems_in(stored: QuestionSet, quiz: content.QuestionSet | None = None) -> list[problems.Problem]:
    found = problems.in_set(quiz or load(stored), uploads.exists)
    if stored.problem_count != len(found):
        stored.problem_count = len(found)
        QuestionSet.objects.filter(pk=stored.pk, edited=stored.edited).update(problem_count=len(found))
    return found
