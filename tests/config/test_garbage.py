from config.garbage import LONGEST_SECONDS, Growth


def seconds_until_due(first, *later):
    growth = Growth(first)
    return next((second for second, blocks in enumerate(later, 1) if growth.is_due(blocks)), None)


def test_growth_that_lasts_brings_a_collection():
    assert seconds_until_due(1000, 1400, *[1600] * 30) == 11


def test_work_in_progress_does_not():
    assert seconds_until_due(1000, *[5000, 5000, 1000] * 20) is None
    assert seconds_until_due(5000, 1000, *[5000] * 20) is None


def test_growth_counts_from_when_the_crowd_left():
    assert seconds_until_due(5000, *[1000] * 10, *[1600] * 30) == 20


def test_a_steady_server_still_collects_now_and_then():
    assert seconds_until_due(1000, *[1000] * 1000) == LONGEST_SECONDS
