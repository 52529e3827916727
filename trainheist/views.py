"""Replays and the tutorial. Both send the browser finished steps, because it holds no rules."""

import msgspec
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from rooms.contract import Refused
from trainheist import replays
from trainheist.models import Replay
from trainheist.rules.cards import checked_plan, hand
from trainheist.rules.ghosts import previews
from trainheist.rules.lessons import LEARNER, LESSONS, NAMES
from trainheist.rules.narration import verdict
from trainheist.rules.position import Position, set_up
from trainheist.rules.records import Record, steps_of
from trainheist.rules.rounds import Step


@require_safe
def replay(request: HttpRequest, match_id: str) -> HttpResponse:
    stored = get_object_or_404(Replay, pk=match_id)
    record = msgspec.convert(stored.record, Record)
    story = _story(replays.names_in(stored), set_up(record.players), steps_of(record))
    return render(request, "trainheist/replay.html", {"story": story})


@require_safe
def tutorial(request: HttpRequest) -> HttpResponse:
    lessons = [
        {
            "title": lesson.title,
            "task": lesson.task,
            "hint": lesson.hint,
            "moral": lesson.moral,
            "hand": hand(horse=False),
            "previews": msgspec.to_builtins(previews(lesson.position, LEARNER, horse=False)),
            "story": _story(NAMES, lesson.position, []),
        }
        for lesson in LESSONS
    ]
    return render(request, "trainheist/tutorial.html", {"lessons": lessons})


@require_safe
def attempt(request: HttpRequest, number: int) -> HttpResponse:
    if not 1 <= number <= len(LESSONS):
        raise Http404
    lesson = LESSONS[number - 1]
    try:
        steps = lesson.play(checked_plan(request.GET.getlist("card"), horse=False))
    except Refused as refusal:
        return JsonResponse({"reason": refusal.reason, "message": refusal.message}, status=400)
    return JsonResponse(
        {"passed": lesson.passed(steps[-1].after), "story": _story(NAMES, lesson.position, steps)}
    )


def _story(names: list[str], start: Position, steps: list[Step]) -> object:
    ending = steps[-1].after.ending if steps else None
    return msgspec.to_builtins(
        {"names": names, "start": start, "steps": steps, "verdict": ending and verdict(ending)}
    )
