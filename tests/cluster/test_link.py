"""The numbered link between two processes, over a Redis that loses, repeats and reorders."""

import copy
from random import Random

import pytest

from rooms.cluster import link
from rooms.cluster.link import HungUp, Knock, Link, Told


@pytest.mark.parametrize("seed", range(20))
def test_every_note_arrives_once_and_in_order(seed):
    random, ends = Random(seed), {"a": Link("a", "b"), "b": Link("b", "a")}
    flying, got = [], {"a": [], "b": []}
    for step in range(1, 600):
        now, is_stormy = step / 10, step <= 300
        for end in ends.values():
            if is_stormy:
                end.put(HungUp(step))
            if end.is_due(now):
                flying += [copy.deepcopy(end.take(now))] * (random.choice([0, 0, 1, 2]) if is_stormy else 1)
        random.shuffle(flying)
        while len(flying) > 3 * is_stormy:
            batch = flying.pop()
            notes, hole = ends[batch.receiver].receive(batch, now)
            assert not hole
            got[batch.receiver] += [note.socket for note in notes]
    assert got["a"] == got["b"] == list(range(1, 301))
    assert not any(end.is_due(1000) or end.waiting_since for end in ends.values())


def test_a_broadcast_crosses_once_but_never_joins_a_note_that_has_left():
    end, frame = Link("a", "b"), b"frame"
    for socket in (1, 2, 3):
        end.tell(socket, frame, binary=True)
    assert end.take(1).notes == [Told([1, 2, 3], frame, True)]
    end.is_due(10)
    end.tell(4, frame, binary=True)
    assert [note.sockets for note in end.take(10).notes] == [[1, 2, 3], [4]]


def test_a_backlog_is_bounded_and_the_other_side_learns_of_the_hole():
    near, far = Link("a", "b"), Link("b", "a")
    for _ in range(33):
        near.tell(1, bytes(link.MAX_BACKLOG_BYTES // 32), binary=True)
    assert near.overflowing
    near.drop_backlog()
    assert not near.overflowing
    assert far.receive(near.take(1), 1) == ([Knock()], True)
