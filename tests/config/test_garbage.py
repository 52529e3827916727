from config.garbage import LONGEST_CROWDED_SECONDS, LONGEST_SECONDS, Growth


def seconds_until_due(first, *later, sockets=0):
    growth = Growth(first)
    return next((second for second, blocks in enumerate(later, 1) if growth.is_due(blocks, sockets)), None)


def test_growth_that_lasts_brings_a_collection():
    assert seconds_until_due(1000, 1400, *[1600] * 30) == 11


def test_work_in_progress_does_not():
    assert seconds_until_due(1000, *[5000, 5000, 1000] * 20) is None
    assert seconds_until_due(5000, 1000, *[5000] * 20) is None


def test_growth_counts_from_when_the_crowd_left():
    assert seconds_until_due(5000, *[1000] * 10, *[1600] * 30) == 20


def test_a_steady_server_still_collects_now_and_then():
    assert seconds_until_due(1000, *[1000] * 1000) == LONGEST_SECONDS


def test_a_crowd_arriving_brings_none_but_growth_beyond_it_does():
    assert seconds_until_due(470_000, *[1_220_000] * 1000, sockets=2800) is None
    assert seconds_until_due(470_000, *[1_600_000] * 1000, sockets=2800) == 10


def test_a_routine_collection_waits_for_the_crowd_to_leave_but_not_for_ever():
    growth = Growth(1000)
    assert not any(growth.is_due(1000, 500) for _ in range(2 * LONGEST_SECONDS))
    assert [growth.is_due(1000, 20) for _ in range(10)] == [False] * 9 + [True]
    assert seconds_until_due(1000, *[1000] * 5000, sockets=500) == LONGEST_CROWDED_SECONDS
