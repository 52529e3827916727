"""A socket that is carried to another process."""

from rooms.cluster.link import Batch, Closed
from rooms.cluster.peer import Peer
from rooms.sockets.outbox import CLOSE_RETRY, AsgiOutbox

SAID = {"type": "websocket.receive", "text": "{}"}


async def test_a_socket_that_its_owner_closes_is_read_to_its_end():
    """Otherwise the server misses the client's half of the close, and waits a second for it."""
    peer, unread = Peer("here", "there", lambda: None), [SAID, SAID, {"type": "websocket.disconnect"}]

    async def send(message):
        assert message == {"type": "websocket.close", "code": CLOSE_RETRY}

    async def receive():
        peer.receive(Batch("there", "here", notes=[Closed(0, CLOSE_RETRY)]))
        return unread.pop(0)

    await peer.carry({"path": "/ws/collector/", "headers": []}, outbox := AsgiOutbox(send), SAID, receive)
    assert outbox.closed and unread == []
