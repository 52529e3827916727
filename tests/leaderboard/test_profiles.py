import re

import pytest
from django.test import Client

from leaderboard import history
from leaderboard.models import Match, Player, Result
from rooms.identity.devices import COOKIE
from tests.leaderboard.matches import board, browser, column, play, player

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    play({"Ada": 5, "Bo": 3})
    return player("Ada")


def change(who, do, device=None, **fields):
    return browser(device or who.name).post(f"/me/{who.pk}/", {"do": do, **fields}, follow=True)


def link_of(who, device=None):
    return re.search(r"/me/link/[^<]+", browser(device or who.name).get(f"/me/{who.pk}/").text)[0]


def test_a_device_lists_its_own_players(ada):
    page = browser("Ada").get("/me/").text
    assert ("<bdi>Ada</bdi>" in page, "<bdi>Bo</bdi>" in page) == (True, False)


def test_a_renamed_player_keeps_their_record_and_is_found_by_the_new_name(ada):
    change(ada, "rename", name="  Countess ")
    play({"countess@Ada": 2})
    assert column("total_score") == {"countess": 7, "Bo": 3}
    assert (list(column("rank", search="count")), board(search="ada")) == (["countess"], [])


@pytest.mark.parametrize(
    ("name", "why"),
    [("", "Type a name"), ("x" * 21, "at most 20"), ("A\0", "hidden"), ("CY", "Another player")],
)
def test_a_bad_name_is_refused_with_the_reason(ada, name, why):
    play({"Cy@Ada": 1})
    response = change(ada, "rename", name=name)
    assert (response.status_code, why in response.text, player("Ada")) == (400, True, ada)


def test_a_hidden_player_is_nowhere_in_public_and_goes_on_scoring(ada, client):
    change(ada, "hide")
    play({"Ada": 5, "Bo": 3})
    match = Match.objects.last().pk
    for path in [
        *(f"/api/leaderboard?{query}" for query in ("", "offset=1", "search=ad", f"player={ada.pk}")),
        *("/api/players/", "/api/players/?search=ad", "/api/matches/", f"/api/matches/{match}"),
        *("/leaderboard/", f"/matches/{match}/"),
    ]:
        assert "Ada" not in client.get(path).text, path
    assert client.get(f"/api/matches/?player={ada.pk}").json()["results"] == []
    assert client.get(f"/api/players/{ada.pk}").status_code == 404
    assert client.get(f"/players/{ada.pk}/").status_code == 404
    assert browser("Ada").get(f"/players/{ada.pk}/").status_code == 200
    assert column("rank", player=player("Bo").pk) == {"Bo": 1}
    change(ada, "show")
    assert column("total_score") == {"Ada": 10, "Bo": 6}


def test_deleting_leaves_nothing_and_takes_nothing_from_others(ada):
    [_, before] = board()
    change(ada, "delete")
    assert board() == board(player=before["player"]) == [before | {"rank": 1}]
    assert (Player.objects.count(), Result.objects.count()) == (1, 1)


@pytest.mark.parametrize("do", ["rename", "hide", "delete", "replace"])
def test_only_its_own_device_changes_a_player(ada, do):
    before, link = board(), link_of(ada)
    assert change(ada, do, "Bo", name="Oops").status_code == 404
    forged = Client(enforce_csrf_checks=True)
    forged.cookies[COOKIE] = "Ada"
    assert forged.post(f"/me/{ada.pk}/", {"do": do, "name": "Oops"}).status_code == 403
    assert (board(), link_of(ada)) == (before, link)


def test_the_private_link_moves_a_record_only_when_confirmed(ada):
    link = link_of(ada)
    assert browser("tablet").get(link).status_code == 200
    assert browser("Ada").get(f"/me/{ada.pk}/").status_code == 200
    browser("tablet").post(link)
    assert browser("Ada").get(f"/me/{ada.pk}/").status_code == 404
    play({"Ada@tablet": 1})
    assert column("total_score") == {"Ada": 6, "Bo": 3}


def test_recovering_merges_what_was_played_meanwhile(ada):
    link = link_of(ada)
    play({"ada@new": 4, "Bo": 1})
    browser("new").post(link)
    first, _ = board()
    assert (first["player"], first["total_score"], first["wins"]) == (ada.pk, 9, 2)


def test_a_replaced_or_altered_link_opens_nothing(ada):
    link = link_of(ada)
    altered = link.replace(f"/{ada.pk}-", f"/{player('Bo').pk}-")
    change(ada, "replace")
    assert [browser("x").post(path).status_code for path in (link, altered, "/me/link/é/")] == [404] * 3
    assert browser("x").post(link_of(ada)).status_code == 302


def test_the_chart_has_the_rating_after_each_rated_match(ada):
    seen = [column("rating")["Ada"]]
    for scores in ({"Ada": 1, "Bo": 2}, {"Ada": 3, "Cy": 2}):
        play({"Ada": 9, "Rex@bot": 0})
        play(scores, "trainheist")
        seen.append(column("rating")["Ada"])
    assert [rating for _, rating in history.ratings_of(ada.stats.get(game=""))] == seen
    assert ", ".join(map(str, [1000, *seen])) in browser("Cy").get(f"/players/{ada.pk}/").text


def test_a_profile_and_a_match_link_to_the_replay(client):
    replay = f"/trainheist/replays/{play({'Ada': 5, 'Bo': 3}, 'trainheist').id}/"
    match = Match.objects.get().pk
    for path in (f"/players/{player('Ada').pk}/", f"/matches/{match}/", f"/api/matches/{match}/"):
        assert replay in client.get(path).text


def test_a_bad_parameter_on_the_board_page_is_named(client):
    response = client.get("/leaderboard/?by=height")
    assert (response.status_code, "by: Choose one of" in response.text) == (400, True)


@pytest.mark.parametrize("device", ["Bo", "stranger"])
def test_no_other_device_sees_a_private_link_a_browser_code_or_a_hidden_profile(ada, device):
    link, other = link_of(ada), browser(device)
    for path in ("/me/", f"/me/{ada.pk}/", f"/players/{ada.pk}/", f"/matches/{Match.objects.get().pk}/"):
        page = other.get(path).text
        assert (link in page, ada.device in page) == (False, False), path
    change(ada, "hide")
    assert [other.get(f"/{page}/{ada.pk}/").status_code for page in ("me", "players")] == [404, 404]
