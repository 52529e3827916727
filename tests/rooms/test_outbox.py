from unittest.mock import Mock

from rooms.sockets.outbox import CLOSE_TOO_SLOW, COUNT_EVERY_BYTES, MAX_UNREAD_BYTES, DirectOutbox, Feed


async def test_a_feed_closes_the_socket_that_reads_nothing_and_outlives_one_that_has_gone():
    feed, closes = Feed(), Mock()
    gone = DirectOutbox(Mock(write=Mock(side_effect=RuntimeError)), closes.gone)
    stalled, reader = DirectOutbox(Mock(), closes.stalled), DirectOutbox(Mock(), closes.reader)
    for outbox in (gone, stalled, reader):
        feed.add(outbox)
    sent = 0
    while not stalled.closed:
        assert sent * 1000 < MAX_UNREAD_BYTES + 3 * COUNT_EVERY_BYTES
        feed.send(bytes(1000))
        reader.read_bytes, sent = reader.sent_bytes, sent + 1
    assert sent * 1000 > MAX_UNREAD_BYTES
    closes.stalled.assert_called_once_with(CLOSE_TOO_SLOW)
    assert (reader.closed, reader.transport.write.call_count) == (False, sent)
