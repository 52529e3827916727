"""When a room should move to the process that its players reach."""

from collections import Counter

from rooms.cluster.peer import Guest
from rooms.room import Room

# A Quick Play match may start the moment its room opens, so that room can still move this far into it.
OPENING_MS = 3000


def belongs_elsewhere(room: Room) -> bool:
    """Whether the proxy sends most of this room's sockets to another process, and a move would not be felt.

    That is how it stands after a failover, and for most of the rooms that Quick Play opens.
    """
    runner = room.playing
    just_begun = room.header.public and runner and runner.match.number == 1 and runner.now_ms() < OPENING_MS
    if (runner and not just_begun) or room.starting or room.pairing:
        return False
    outboxes = (connection.outbox for connection in room.connections)
    by_peer = Counter(outbox.peer for outbox in outboxes if isinstance(outbox, Guest) and outbox.routed)
    return 2 * max(by_peer.values(), default=0) > len(room.connections)
