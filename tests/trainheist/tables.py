"""Scripted players at a real table."""

import asyncio

from rooms.sockets.limits import REQUESTS_A_SECOND

# Leaves a standing figure in its car, and hits nobody.
IDLE = ["turn", "climb", "revenge"]
UNTIMED = {"planning_seconds": 0, "step_seconds": 0}


async def start(players):
    for player in players:
        await player.ok("set_ready")
    await reach(players, "schemin")


async def seated(party, server, count=3, **settings):
    """A room whose match has begun, and its players in turn order."""
    room = await party(server, "trainheist", **(UNTIMED | settings))
    players = await room.players(*(f"Player {number}" for number in range(count)))
    await start(players)
    return room, sorted(players, key=lambda player: player.private["bandit"])


async def reach(clients, phase):
    for client in clients:
        await client.until(lambda client=client: client.view and client.view["phase"] == phase)


async def plan(player, cards=IDLE, **fields):
    return await player.act("plan", **{"round": player.view["position"]["round"], "cards": cards, **fields})


async def plan_all(players):
    acks = await asyncio.gather(*map(plan, players))
    await reach(players, "executing")
    return acks


def aboard(player):
    return any(figure["bandit"] == player.private["bandit"] for figure in player.view["position"]["figures"])


async def play_out(player, cards=IDLE):
    """Plays the same cards every round and presses Next, to the end of the match."""
    while (view := player.view)["phase"] != "finished":
        if aboard(player):
            await (
                plan(player, cards) if view["phase"] == "schemin" else player.act("next", step=view["step"])
            )
        await player.until(lambda: player.view["step"] != view["step"])
        # A script is quicker than the rate limit, which is meant for people.
        await asyncio.sleep(1 / REQUESTS_A_SECOND)
