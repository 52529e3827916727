"""Fills a database as a season of parties would, and lists what people then ask of it."""

from datetime import timedelta

import msgspec
from django.contrib import admin
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bench.visitor import Author
from buzzr.models import Reader, Results
from buzzr.rules import content
from buzzr.rules.report import Report, Table
from buzzr.sets import publishing, shelves, store
from buzzr.sets.models import Question
from leaderboard.models import Match, Player
from rooms import games
from rooms.identity import tokens
from rooms.results import MatchResult, Placing, match_ended
from rooms.saving import store as room_store
from rooms.saving.checkpoint import Header

# At the usual size. Each is multiplied by the scale.
LIBRARY_SETS, OWN_SETS, QUESTIONS, MATCHES, PLAYERS = 10, 5, 50, 20, 30
ROUNDS = 5

# A path, and the fields to post to it if any.
Request = tuple[str, dict[str, str] | None]


def seed(scale: int) -> tuple[str, str, dict[str, Request]]:
    """A host's device cookie, their session as an admin, and requests by name."""
    author, cookie = Author(scale), tokens.issue()
    device, browser = tokens.digest(cookie), Client()
    browser.force_login(User.objects.create_superuser(f"admin{scale}"), "config.passwords.Backend")
    requests = _rooms() | _sets(author, device, scale) | _results(author, device, scale)
    requests |= _history(author, scale)
    # Loading the URLs takes some models out of the admin.
    requests["admin_home"] = reverse("admin:index"), None
    for model in admin.site._registry:
        label = f"{model._meta.app_label}_{model._meta.model_name}"
        requests[f"admin_{label}_list"] = reverse(f"admin:{label}_changelist"), None
    return cookie, browser.session.session_key or "", requests


def _gets(**paths: str) -> dict[str, Request]:
    return {name: (path, None) for name, path in paths.items()}


def _rooms() -> dict[str, Request]:
    return _gets(
        home="/",
        train_tutorial="/trainheist/tutorial/",
        **{
            f"room_{game}": f"/{room_store.create(Header(game=game, settings={})).code}"
            for game in games.installed()
        },
    )


def _quiz(author: Author, questions: int, rounds: int = ROUNDS) -> content.QuestionSet:
    def question() -> content.Question:
        prompt, *options, right, explanation = author.row()
        return content.Question(prompt, [options[int(right) - 1]], options, explanation)

    parts = (
        content.Round(author.text(2), "choice", [question() for _ in range(questions // rounds)])
        for _ in range(rounds)
    )
    return content.QuestionSet(author.text(3), list(parts), subject=author.text(1))


def _sets(author: Author, device: str, scale: int) -> dict[str, Request]:
    for _ in range(LIBRARY_SETS * scale):
        publishing.publish(store.save_copy(_quiz(author, QUESTIONS), open_to_all=True))
    for _ in range(OWN_SETS * scale):
        store.save_copy(_quiz(author, QUESTIONS), shelves.home(device))
    large = _quiz(author, QUESTIONS * scale, ROUNDS + scale // 2)
    publishing.publish(public := store.save_copy(large, open_to_all=True))
    own = store.save_copy(large, shelves.home(device))
    question, listed = (Question.objects.filter(round__set=one)[0] for one in (own, public))
    return _gets(
        my_sets="/sets/",
        library="/sets/library/",
        library_search=f"/sets/library/?q={listed.prompt.split()[0]}",
        picker="/sets/picker/",
        draw="/sets/draw/",
        set_page=f"/sets/{public.pk}/",
        editor=f"/sets/{own.pk}/edit/",
        printout=f"/sets/{own.pk}/print/",
        export_xlsx=f"/sets/{own.pk}/export.xlsx",
        export_zip=f"/sets/{own.pk}/export.zip",
        api_sets="/api/sets/",
        admin_set=f"/admin/sets/questionset/{public.pk}/change/",
        admin_round=f"/admin/sets/round/{listed.round_id}/change/",
        admin_question=f"/admin/sets/question/{listed.pk}/change/",
        admin_question_search="/admin/sets/question/?q=zzzz",
    ) | {
        "save_question": (f"/sets/questions/{question.pk}/save/", {"prompt": author.text(9)}),
        "save_round": (f"/sets/rounds/{question.round_id}/save/", {"name": author.text(2)}),
        "save_set": (f"/sets/{own.pk}/save/", {"title": author.text(2)}),
        "move_question": (f"/sets/questions/{question.pk}/", {"do": "move", "round": "1", "to": "3"}),
    }


def _results(author: Author, device: str, scale: int) -> dict[str, Request]:
    names, numbers = [author.text(2) for _ in range(PLAYERS * scale)], range(1, QUESTIONS + 1)
    report = Report(
        Table(["Rank", "Player", "Score", "Answered", "Right"], [[1, name, 900, 50, 9] for name in names]),
        Table(["Rank", "Name", *"ABCDE", "Score"], [[1, name, *range(ROUNDS), 900] for name in names]),
        Table(
            ["Question", "Round", "Prompt", "Answer", "Answered", "Right", "Right %", "Counted"],
            [[n, "A", author.text(14), author.text(2), 30, 15, 50, "yes"] for n in numbers],
        ),
        Table(
            ["Question", "Name", "Given by", "Answer", "Verdict", "Points", "Wager", "Seconds"],
            [[n, who, who, author.text(2), "correct", 100, None, 3.25] for n in numbers for who in names],
        ),
    )
    fields = {"ended_at": timezone.now(), "players": len(names), "report": msgspec.json.encode(report)}
    for _ in range(OWN_SETS * scale):
        results = Results.objects.create(id=tokens.issue(), title=author.text(3), code="ABCD", **fields)
        Reader.objects.create(results=results, digest=device)
    page = f"/results/{results.pk}/"
    return _gets(
        results_list="/results/",
        results=page,
        results_csv=f"{page}answers.csv",
        results_xlsx=f"{page}results.xlsx",
    )


def _history(author: Author, scale: int) -> dict[str, Request]:
    people = [(author.text(2), tokens.digest(tokens.issue())) for _ in range(PLAYERS * scale)]
    for number in range(MATCHES * scale):
        table = [people[0], *author.random.sample(people[1:], 7)]
        placings = [
            Placing(n, name, False, device, n + 1, 9 - n, 9 - n) for n, (name, device) in enumerate(table)
        ]
        ended_at = timezone.now() - timedelta(minutes=MATCHES * scale - number)
        result = MatchResult(
            tokens.issue(), "collector", "", "FINISHED", True, ended_at, 1, placings, [], [], None
        )
        match_ended.send("collector", result=result)
    return _gets(
        leaderboard="/leaderboard/",
        api_leaderboard="/api/leaderboard?limit=100",
        player=f"/players/{Player.objects.get(device=people[0][1]).pk}/",
        match=f"/matches/{Match.objects.latest('ended_at').pk}/",
    )
