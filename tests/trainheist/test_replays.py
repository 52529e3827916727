import pytest
from msgspec.structs import replace

from rooms.contract import Entrant, SeatChanged
from rooms.results import match_ended
from rooms.testing import Table
from tests.leaderboard.matches import browser, player, result_of
from trainheist.models import Replay
from trainheist.rules import RULES
from trainheist.rules.state import Settings

pytestmark = pytest.mark.django_db
ADDRESS = "/trainheist/replays/abc/"


def end(*players, events=(), **details):
    """Players are best first, and written as for `result_of`."""
    result = result_of({who: -at for at, who in enumerate(players)}, "trainheist")
    cast = [Entrant(one.seat, one.name, one.bot) for one in result.placings]
    table = Table(RULES, Settings(), cast)
    for event in events:
        table.send(event)
    table.wait(10**7)
    match_ended.send("trainheist", result=replace(result, id="abc", state=table.state, **details))
    return [one.entrant.seat for one in table.state.players]


def names(client, seats):
    """By seat, without the number that tells one stranger from another."""
    shown = client.get(ADDRESS).context["story"]["names"]
    return [shown[seats.index(seat)].rstrip(" 1234") for seat in sorted(seats)]


def test_a_finished_match_is_stored_once_and_its_names_stay_text(client):
    for _ in range(2):
        seats = end("Rex@bot", "</script><b>", "مريم")
    assert (Replay.objects.count(), names(client, seats)) == (1, ["Rex", "</script><b>", "مريم"])
    assert "</script><b>" not in client.get(ADDRESS).text


@pytest.mark.parametrize(("do", "shown"), [("delete", "Stranger"), ("hide", "Stranger"), ("rename", "Bob")])
def test_a_replay_follows_a_players_profile(client, do, shown):
    seats = end("Rex@bot", "Ada", "Boris", "Cy")
    browser("Boris").post(f"/me/{player('Boris').pk}/", {"do": do, "name": "Bob"})
    assert names(client, seats) == ["Rex", "Ada", shown, "Cy"]
    assert "Boris" not in str(Replay.objects.values().get())


@pytest.mark.parametrize(
    "event", [SeatChanged(Entrant(1, "Boris"), "kicked"), SeatChanged(Entrant(1, "Boris", True), "returned")]
)
def test_the_name_of_a_player_who_lost_their_seat_is_not_kept(client, event):
    assert names(client, end("Ada", "Boris@kicked", events=[event])) == ["Ada", "Stranger"]


def test_an_unranked_match_keeps_the_names_that_the_filter_allows(client):
    assert names(client, end("Jolly Otter", "Shit", ranked=False)) == ["Jolly Otter", "Stranger"]


def test_an_abandoned_match_has_no_replay(client):
    end("Ada", "Bo", outcome="ABANDONED")
    assert client.get(ADDRESS).status_code == 404
