import asyncio

from rooms import next_game, night
from rooms.saving.checkpoint import Night
from rooms.seats import Seat
from tests.rooms.test_joining import names, reason
from tests.support.waiting import eventually


def table(standings):
    return [(row.name, row.rank, row.score) for row in standings.standings.values()]


def test_standings_add_up_placings_and_ties_share():
    ada, bo, cy = (Seat(n, name, n, device=name) for n, name in enumerate(["Ada", "Bo", "Cy"]))
    tonight = Night()
    night.award(tonight, [(ada, 1), (bo, 1), (cy, 3)])
    assert table(tonight) == [("Ada", 1, 10), ("Bo", 1, 10), ("Cy", 3, 6)]
    night.award(tonight, [(cy, 1), (bo, 3), (ada, 400)])
    assert table(tonight) == [("Cy", 1, 16), ("Bo", 1, 16), ("Ada", 3, 11)]


def test_points_follow_a_person_to_a_new_seat_but_not_a_stranger_with_their_name():
    tonight = Night()
    night.award(tonight, [(Seat(0, "Ada", 0, device="hers"), 1), (Seat(1, "Bo", 1, device="his"), 2)])
    night.award(tonight, [(Seat(2, "ADA", 0, device="hers"), 1), (Seat(3, "Bo", 1, device="other"), 3)])
    assert table(tonight) == [("ADA", 1, 20), ("Bo", 2, 8), ("Bo", 3, 6)]


async def follow(room, game, clients):
    """Each client is told of the move and comes back by the new path."""
    for client in clients:
        await client.until(lambda c=client: c.closed)
        assert client.messages[-1] == {"type": "moved", "game": game}
    room.game = game
    return [await room.back(client) for client in clients]


async def test_seats_names_and_colours_follow_the_room_to_another_game(server, party):
    room = await party(server, "collector", seconds=20)
    host, players = await room.host(), await room.players("Ada", "Bo")
    await host.ok("add_bot")
    assert await reason(host, "choose_game", game="chess") == "NO_SUCH_GAME"
    await host.ok("choose_game", game="buzzr")
    stale = await (await room.socket()).request("join", token=players[0].token)
    assert (stale["reason"], stale["game"]) == ("WRONG_GAME", "buzzr")
    moved = await follow(room, "buzzr", players)
    assert [(p.seat, p.me["name"], p.me["colour"]) for p in moved] == [(0, "Ada", 0), (1, "Bo", 1)]
    assert names(moved[1]) == ["Ada", "Bo"]
    await (await room.host()).ok("choose_game", game="collector")
    assert (await follow(room, "collector", moved))[0].room["settings"]["seconds"] == 20


async def test_the_phones_vote_and_the_most_wanted_game_wins(stage, party):
    room = await party(stage, "collector")
    host, players = await room.host(), await room.players("Ada", "Bo", "Cy", "Asleep")
    assert await reason(players[0], "vote", game="buzzr") == "NO_VOTE"
    await host.ok("open_vote")
    for player, game in zip(players, ("buzzr", "buzzr", "trainheist"), strict=False):
        await player.ok("vote", game=game)
    await players[0].ok("vote", game="trainheist")
    await host.until(
        lambda: host.room["vote"] and host.room["vote"]["tally"] == {"trainheist": 2, "buzzr": 1}
    )
    stage.clock.advance(next_game.VOTE_MS + 1000)
    assert (await follow(room, "trainheist", players))[0].room["vote"] is None


async def test_those_a_game_has_no_place_for_watch_and_get_the_next_turn(stage, party):
    room = await party(stage, "collector", seats=12)
    host, players = await room.host(), await room.players(*"ABCDEFGHIJ")
    await host.ok("choose_game", game="trainheist")
    players = [*await follow(room, "trainheist", players), await room.player("K")]
    host = await room.host()
    turns = []
    for number in (1, 2):
        await host.ok("start_match")
        await asyncio.gather(
            *(p.until(lambda p=p, n=number: (p.room["match"] or {}).get("number") == n) for p in players)
        )
        turns.append("".join(player.me["name"] for player in players if player.me["playing"]))
        assert all(player.view for player in players)
        await host.ok("end_match", match=number)
    assert turns == ["ABCDEFGH", "ABCDEIJK"]


async def test_a_phone_that_locks_between_matches_keeps_its_seat_and_the_night_ends_with_a_podium(
    stage, party
):
    room = await party(stage, "collector", seconds=60)
    host, (ada, bo) = await room.host(), await room.players("Ada", "Bo")
    assert await reason(host, "end_night") == "NO_STANDINGS"
    await host.ok("start_match")
    assert await reason(host, "choose_game", game="buzzr") == "ALREADY_STARTED"
    live = stage.registry.rooms[room.code]
    live.runner.match.state.runners[bo.seat].score = 3
    stage.clock.advance(64_000)
    bo.reset()
    await eventually(lambda: live.seats.away_since_ms)
    stage.clock.advance(300_000)
    await host.ok("start_match")
    assert list(live.runner.match.cast) == [ada.seat]
    bo = await room.back(bo)
    assert bo.me["playing"]
    stage.clock.advance(64_000)
    await host.ok("end_night")
    await bo.until(lambda: bo.room["night"]["over"])
    assert [(row["name"], row["score"]) for row in bo.room["night"]["standings"]] == [("Bo", 20), ("Ada", 18)]
    await host.ok("choose_game", game="collector")
    await bo.until(lambda: bo.room["night"] == {"matches": 0, "standings": [], "over": False})


async def test_hosting_a_quiz_never_passes_to_a_player(stage, party):
    room = await party(stage, "buzzr")
    host, ada = await room.host(), await room.player("Ada")
    await host.ok("leave")
    stage.clock.advance(120_000)
    assert await reason(ada, "start_match") == "NOT_HOST"


async def test_a_classroom_stays_off_the_leaderboard_in_other_games(server, party):
    room = await party(server, "buzzr", classroom=True)
    await (await room.host()).ok("choose_game", game="collector")
    room.game = "collector"
    door = await (await room.socket()).ok("peek")
    assert (door["ranked"], door["generated_names"]) == (False, True)


async def test_the_nights_podium_survives_a_second_press_and_follows_renames_and_kicks(stage, party):
    room = await party(stage, "collector", seconds=5)
    host, (rude, bo, cy) = await room.host(), await room.players("Rude", "Bo", "Cy")
    await host.ok("start_match")
    stage.clock.advance(9000)
    await host.ok("rename_seat", seat=rude.seat, name="Ada")
    await host.until(lambda: host.room["board"] and host.room["board"][0]["name"] == "Ada")
    await host.ok("kick", seat=cy.seat)
    for _ in range(2):
        await host.ok("end_night")
    assert [row["name"] for row in (await room.screen()).room["night"]["standings"]] == ["Ada", "Bo"]
    bo.reset()
    await eventually(lambda: stage.registry.rooms[room.code].seats.away_since_ms)
    stage.clock.advance(60_000)
    await host.ok("choose_game", game="collector")
    stage.clock.advance(2000)
    await room.back(bo)


async def test_phones_in_a_large_room_are_told_who_is_in_a_small_match(server, party):
    room = await party(server, "buzzr")
    players = await asyncio.gather(*(room.player(f"P{n}") for n in range(34)))
    await (await room.host()).ok("choose_game", game="collector")
    last = (await follow(room, "collector", players))[-1]
    assert last.room["seats"] is None
    await (await room.host()).ok("start_match")
    await last.phase("playing")
    assert {str(seat["seat"]) for seat in last.room["seats"]} == last.view["runners"].keys()
    assert len(last.room["seats"]) == 32


async def test_a_rehearsal_does_not_come_back_with_a_full_room(server, party):
    room = await party(server, "buzzr", rehearsal=True)
    await (await room.host()).ok("choose_game", game="collector")
    room.game = "collector"
    players = await room.players("Ada", "Bo")
    await (await room.host()).ok("choose_game", game="buzzr")
    assert (await follow(room, "buzzr", players))[0].room["places"] == 500
