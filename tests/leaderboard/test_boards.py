from random import Random

import pytest

from leaderboard import search
from leaderboard.models import MEASURES, Stat
from tests.leaderboard.matches import board, column, play, player

pytestmark = pytest.mark.django_db


@pytest.fixture
def crowd():
    """Ties, negative totals, and values on either side of every bucket's edge."""
    random = Random(5)
    edges = [-65537, -257, -256, -1, 0, 0, 1, 255, 256, 257, 65535, 65536, 2**33]
    play({f"P{n}": random.choice(edges) for n in range(60)})
    for _ in range(12):
        play({f"P{n}": random.randrange(3) for n in random.sample(range(70), 4)})
    play({"Loner": 256})


def expected(by):
    values = dict(Stat.objects.filter(game="").values_list("player", MEASURES[by]))
    values = {pk: value for pk, value in values.items() if value is not None}
    return sorted((1 + sum(other > value for other in values.values()), pk) for pk, value in values.items())


def ranks(rows):
    return [(row["rank"], row["player"]) for row in rows]


def test_equals_share_a_rank():
    play({"Ada": 5, "Bo": 5, "Cy": 2})
    assert column("rank") == column("rank", by="wins") == {"Ada": 1, "Bo": 1, "Cy": 3}


@pytest.mark.parametrize("by", MEASURES)
def test_every_way_to_a_row_gives_the_rank_that_counting_gives(crowd, client, by):
    everyone = expected(by)
    assert ranks(board(by=by, limit=100)) == everyone
    for offset in range(1, len(everyone) + 3, 2):
        assert ranks(board(by=by, offset=offset, limit=3)) == everyone[offset : offset + 3]
    for place in range(0, len(everyone), 6):
        rank, pk = everyone[place]
        assert ranks(board(by=by, player=pk)) == [(rank, pk)]
        assert ranks(board(by=by, around=pk, limit=5)) == everyone[place - place % 5 :][:5]
        assert client.get(f"/api/players/{pk}/").json()["overall"]["ranks"][by] == rank


@pytest.mark.parametrize("few", [2000, 2])
def test_a_search_keeps_board_ranks_for_rare_and_common_names(crowd, monkeypatch, few):
    monkeypatch.setattr(search, "FEW", few)
    wanted = [row for row in board(limit=100) if row["name"].startswith("P1")]
    assert len(wanted) == 11
    assert board(search="p1", limit=100) == wanted
    assert board(search="p1", limit=4, offset=4) == wanted[4:8]


@pytest.mark.parametrize("few", [2000, 0])
@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("ott", ["Happy Otter"]),
        (" HAPPY  o", ["Happy Otter"]),
        ("zoe", ["Zoë"]),
        ("Ｚｏë", ["Zoë"]),
        ("美咲", ["田中美咲"]),
        ("42", ["x_ace42"]),
        ("ace", ["x_ace42"]),
        ("🦊", ["Fox🦊"]),
        ("%", ["100%"]),
        ("_", ["x_ace42"]),
        ("tter", []),
    ],
)
def test_a_search_finds_the_start_of_any_word(monkeypatch, few, typed, found):
    monkeypatch.setattr(search, "FEW", few)
    play(dict.fromkeys(["Happy Otter", "Zoë", "田中美咲", "x_ace42", "Fox🦊", "100%"], 1))
    assert list(column("rank", search=typed)) == found


def test_next_and_previous_walk_the_whole_board(crowd, client):
    page, seen = {"next": "/api/leaderboard/?by=wins&limit=16"}, []
    while page["next"]:
        page = client.get(page["next"]).json()
        seen += page["results"]
    assert ranks(seen) == expected("wins")
    assert client.get(page["previous"]).json()["results"] == seen[: -len(page["results"])][-16:]


def test_the_limit_is_clamped():
    play({f"P{n}": n for n in range(120)})
    assert [len(board(limit=limit)) for limit in (-3, 0, 7, 10**30)] == [1, 1, 7, 100]
    assert len(board()) == 10


@pytest.mark.parametrize(
    ("path", "queries"),
    [
        ("leaderboard?limit=100", 1),
        ("leaderboard?limit=100&game=collector&by=rating", 1),
        ("leaderboard?offset=30&limit=100", 4),
        ("leaderboard?search=p&limit=100", 3),
        ("leaderboard?player={}", 1),
        ("players/{}/", 2),
        ("players/?limit=100", 1),
        ("matches/?limit=100", 2),
    ],
)
def test_a_question_takes_a_fixed_number_of_queries(crowd, client, django_assert_num_queries, path, queries):
    path = path.format(player("P3").pk)
    with django_assert_num_queries(queries):
        assert client.get(f"/api/{path}").status_code == 200
