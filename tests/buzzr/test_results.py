import csv
import io
import zipfile
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from python_calamine import CalamineWorkbook

from buzzr.models import Reader, Results
from buzzr.rules import actions as do
from rooms.housekeeping import tidy
from rooms.identity import devices, tokens
from rooms.results import MatchResult, match_ended
from tests.buzzr.quiz import CHOICE, TYPED, Quiz

pytestmark = pytest.mark.django_db
FORMULA = "=1+1"
MARKUP = "{=SUM(1)}<b>"


def finish(days_ago=0, **settings):
    quiz = Quiz(CHOICE, TYPED, **settings)
    quiz.seat(0, "renamed", FORMULA)
    quiz.until("open").all_answer([0], [1], [0])
    quiz.until("standings").until("open").all_answer("Tchaikovsky", MARKUP)
    quiz.host(do.Adjust(1, -5))
    keep(quiz.until("over"), days_ago)


def keep(quiz, days_ago=0):
    ended_at = timezone.now() - timedelta(days=days_ago)
    result = MatchResult(
        f"m{days_ago}",
        "buzzr",
        "KXRT",
        "FINISHED",
        False,
        ended_at,
        1,
        [],
        [],
        [tokens.digest("laptop")],
        quiz.state,
    )
    match_ended.send("buzzr", result=result)


@pytest.fixture
def host(client):
    client.cookies[devices.COOKIE] = "laptop"
    finish()
    return client


def table(host, name):
    return list(csv.reader(io.StringIO(host.get(f"/results/m0/{name}.csv").content.decode("utf-8-sig"))))


def test_results_are_given_by_player_round_and_question(host):
    assert table(host, "players")[2] == ["2", "Player 2", "100", "1", "1"]
    assert table(host, "rounds")[0] == [
        "Rank",
        "Name",
        "Take your pick",
        "Spell it out",
        "Adjustments",
        "Score",
    ]
    assert table(host, "rounds")[3] == ["3", "Player 1", "0", "0", "-5", "-5"]
    assert table(host, "questions")[1][3:] == ["Canberra", "3", "2", "67", "yes"]
    assert table(host, "answers")[2][:6] == ["1", "Player 1", "Player 1", "Sydney", "wrong", "0"]


def test_what_players_typed_stays_text_everywhere(host):
    assert table(host, "players")[1][1] == f"'{FORMULA}"
    book = host.get("/results/m0/results.xlsx").content
    players = CalamineWorkbook.from_filelike(io.BytesIO(book)).get_sheet_by_name(
        "Players", load_merged_cells=False
    )
    assert players.to_python()[1][1] == FORMULA
    with zipfile.ZipFile(io.BytesIO(book)) as parts:
        assert not any(b"<f" in parts.read(name) for name in parts.namelist() if "worksheets/" in name)
    assert "{=SUM(1)}&lt;b&gt;" in host.get("/results/m0/?name=Player+1").text


@pytest.mark.parametrize("path", ["", "players.csv", "results.xlsx"])
def test_only_a_host_can_read_them(host, path):
    assert host.get(f"/results/m0/{path}").status_code == 200
    assert Client().get(f"/results/m0/{path}").status_code == 404


def test_only_a_host_can_list_or_delete_them(host):
    assert "/results/m0/" in host.get("/results/").text
    assert "/results/m0/" not in Client().get("/results/").text
    assert Client().post("/results/m0/delete/").status_code == 404
    assert host.post("/results/m0/delete/").status_code == 302
    assert not Results.objects.exists()
    assert not Reader.objects.exists()


def test_a_result_sent_twice_is_kept_once(host):
    finish()
    assert (Results.objects.count(), Reader.objects.count()) == (1, 1)


def test_results_expire_after_ninety_days():
    finish(days_ago=89)
    finish(days_ago=91)
    tidy.send(None)
    assert [results.id for results in Results.objects.all()] == ["m89"]


def test_a_rehearsal_stores_nothing():
    finish(rehearsal=True)
    assert not Results.objects.exists()


@pytest.mark.parametrize("path", ["", "players.csv", "answers.csv", "results.xlsx"])
def test_a_show_ended_in_its_warm_up_has_results(client, path):
    client.cookies[devices.COOKIE] = "laptop"
    quiz = Quiz(CHOICE)
    quiz.move(do.EndNow)
    keep(quiz.until("over"))
    assert client.get(f"/results/m0/{path}").status_code == 200
