import pytest
from django.core.cache import cache
from django.core.management import call_command
from redis import RedisError

from leaderboard.models import Match
from rooms import games, rest
from rooms.identity import tokens
from tests.leaderboard.matches import play, player

pytestmark = pytest.mark.django_db

LISTS = ["/api/leaderboard", "/api/players", "/api/matches", "/api/games", "/api/sets"]


def test_a_player_has_totals_and_ranks_for_each_game(client):
    play({"Ada": 3, "Bo": 5})
    play({"Ada": 4}, "buzzr")
    ada = client.get(f"/api/players/{player('Ada').pk}").json()
    assert (ada["name"], ada["overall"]["total_score"]) == ("Ada", 7)
    assert {one["game"]: one["ranks"] for one in ada["games"]} == {
        "buzzr": {"score": 1, "wins": 1, "rating": None},
        "collector": {"score": 2, "wins": 2, "rating": 2},
    }


def walk(client, path):
    page, rows = {"next": path}, []
    while page["next"]:
        page = client.get(page["next"]).json()
        rows += page["results"]
    return rows


def test_players_and_matches_are_paged_and_filtered(client):
    for n in range(5):
        play({f"Ada {n}": n, "Bo": 9} if n < 4 else {"Cy": 1}, "buzzr" if n % 2 else "collector")

    def names(query):
        return [row["name"] for row in walk(client, f"/api/players/?limit=2&{query}")]

    def last_placed(query):
        return [row["results"][-1]["name"] for row in walk(client, f"/api/matches/?limit=2&{query}")]

    assert (
        names("search=ada") == last_placed(f"player={player('Bo').pk}") == [f"Ada {n}" for n in (3, 2, 1, 0)]
    )
    assert names("search=ada&game=buzzr") == last_placed("game=buzzr") == ["Ada 3", "Ada 1"]
    assert (len(names("")), len(last_placed(""))) == (6, 5)


def test_a_listed_match_has_its_best_ten_and_its_own_page_has_everyone(client):
    play({"Rex@bot": 99} | {f"P{n}": 50 - n for n in range(15)})
    [listed] = client.get("/api/matches/", {"player": player("P14").pk}).json()["results"]
    assert [one["rank"] for one in listed["results"]] == [*range(2, 12), 16]
    whole = client.get(f"/api/matches/{listed['id']}/").json()
    assert (whole["people"], whole["bots"], len(whole["results"])) == (15, 1, 15)


def test_the_games_are_those_installed(client):
    assert [game["id"] for game in client.get("/api/games/").json()["results"]] == list(games.installed())
    collector = client.get("/api/games/collector/").json()
    assert (collector["quick_play"], collector["settings"]["seats"]) == (True, 8)


def test_no_answer_holds_a_token_a_device_a_code_or_the_key_to_a_match(client):
    result = play({"Ada": 3, "Bo": 1}, "buzzr", state={"answer": "Canberra"})
    ada, match = player("Ada").pk, Match.objects.get().pk
    pages = ["/leaderboard/", f"/players/{ada}/", f"/matches/{match}/"]
    for path in [*LISTS, f"/api/players/{ada}", f"/api/matches/{match}", *pages]:
        response = client.get(path)
        assert response.status_code == 200
        secrets = [tokens.digest(who) for who in ("Ada", "Bo", "host", "tv")]
        for secret in [*secrets, result.id, result.code, "Canberra", "/me/link/"]:
            assert secret not in response.text, path


@pytest.mark.parametrize(
    ("path", "parameter"),
    [
        ("leaderboard?limit=ten", "limit"),
        ("leaderboard?game=chess", "game"),
        ("leaderboard?by=height", "by"),
        ("leaderboard?offset=-1", "offset"),
        (f"leaderboard?offset={10**30}", "offset"),
        ("leaderboard?search=a%00", "search"),
        (f"leaderboard?search={'a' * 201}", "search"),
        ("leaderboard?around=1&search=a", "around"),
        ("leaderboard?format=xml", "format"),
        ("players/?before=x", "before"),
        ("players/x/", "id"),
        ("matches/?player=1.5", "player"),
        (f"matches/{10**30}/", "id"),
        ("sets/?page=x", "page"),
        ("sets/?limit=x", "limit"),
    ],
)
def test_a_bad_parameter_gets_a_400_that_names_it(client, path, parameter):
    response = client.get(f"/api/{path}")
    assert (response.status_code, parameter in response.json()) == (400, True)


@pytest.mark.parametrize("path", ["players/7/", "matches/7/", "games/chess/"])
def test_what_does_not_exist_is_a_404(client, path):
    assert client.get(f"/api/{path}").status_code == 404


def test_an_etag_holds_until_the_board_changes(client):
    play({"Ada": 1})
    known = {"If-None-Match": client.get("/api/leaderboard")["ETag"]}
    assert client.get("/api/leaderboard", headers=known).status_code == 304
    play({"Ada": 1})
    assert client.get("/api/leaderboard", headers=known).status_code == 200


def test_other_sites_may_read_but_not_open_rooms(client):
    origin = {"Origin": "https://club.example"}
    for path in [*LISTS, "/api/schema/"]:
        response = client.get(path, headers=origin)
        assert response["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in response
    asking = origin | {"Access-Control-Request-Method": "POST"}
    assert "Access-Control-Allow-Origin" not in client.options("/api/rooms/", headers=asking)
    assert "Access-Control-Allow-Origin" not in client.get("/me/", headers=origin)


def test_an_address_is_throttled_for_the_minute_whatever_it_claims_to_be(client, settings, monkeypatch):
    settings.API_READS_A_MINUTE = 2
    monkeypatch.setattr(rest, "time", lambda: 6015)
    answers = [client.get("/api/games/", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[-1]["Retry-After"] == "45"
    assert client.get("/api/games/", REMOTE_ADDR="127.0.0.2").status_code == 200
    assert client.post("/api/rooms/", {"game": "collector"}).status_code == 201
    monkeypatch.setattr(rest, "time", lambda: 6060)
    assert client.get("/api/games/").status_code == 200


def test_one_address_can_open_200_rooms_but_not_any_number(client, settings, monkeypatch):
    monkeypatch.setattr(rest, "time", lambda: 0)
    assert {client.post("/api/rooms/", {"game": "collector"}).status_code for _ in range(200)} == {201}
    settings.NEW_ROOMS_AN_HOUR = 200
    assert client.post("/api/rooms/", {"game": "collector"}).status_code == 429


def test_the_api_answers_while_the_cache_is_down(client, monkeypatch):
    def refuse(*_):
        raise RedisError

    monkeypatch.setattr(cache, "add", refuse)
    assert client.get("/api/games/").status_code == 200


def test_the_schema_is_valid_and_covers_every_endpoint(client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")
    paths = client.get("/api/schema/?format=json").json()["paths"]
    details = {f"/api/{name}/{{id}}/" for name in ("players", "matches", "games")}
    assert set(paths) == {f"{path}/" for path in LISTS} | details | {"/api/rooms/"}


@pytest.mark.parametrize(
    ("body", "status"),
    [('{"game": "collector"}', 201), ("game=collector", 201), ('{"game": ', 400), ("game=chess", 400)],
)
def test_a_room_opens_from_curl_with_no_content_type_given(client, body, status):
    assert client.post("/api/rooms/", body, "application/x-www-form-urlencoded").status_code == status
