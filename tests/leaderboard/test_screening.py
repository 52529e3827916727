import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard import screening
from leaderboard.models import Player, Screening
from rooms.housekeeping import tidy
from rooms.moderation.models import BlockedWord
from tests.leaderboard.matches import column, play

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def threads(monkeypatch):
    """Those that would have started, over five batches of players. Only the last player is in the lead."""
    monkeypatch.setattr(screening, "BATCH", 2)
    monkeypatch.setattr(screening, "LEADERS", 1)
    play({f"Turnip {n}": 20 - n for n in range(8)} | {"Bo": 1})
    play({"Turnip 8": 99})
    held = []

    class Held(threading.Thread):
        def start(self):
            held.append(self)

    monkeypatch.setattr(screening, "Thread", Held)
    return held


def hidden():
    return Player.objects.filter(filtered=True).count()


def test_an_edit_screens_one_batch_and_leaves_the_rest_to_a_thread(threads):
    BlockedWord.objects.create(word="turnip")
    assert hidden() == 2
    threads.pop().run()
    assert (column("rank"), Screening.objects.count()) == ({"Bo": 1}, 0)


def test_the_leaders_are_screened_before_the_rest(threads, monkeypatch):
    BlockedWord.objects.create(word="turnip")
    monkeypatch.setattr(screening, "_next_batch", lambda _: False)
    threads.pop().run()
    assert ("Turnip 8" in column("rank"), "Turnip 7" in column("rank")) == (False, True)


def test_a_later_edit_takes_the_work_over(threads):
    BlockedWord.objects.create(word="turnip")
    BlockedWord.objects.create(word="swede")
    threads[0].run()
    assert hidden() == 2
    threads[1].run()
    assert hidden() == 9


def test_screening_that_a_restart_cut_short_is_finished_later(threads):
    BlockedWord.objects.create(word="turnip")
    threads.clear()
    tidy.send(None)
    assert not threads
    Screening.objects.update(moved_at=timezone.now() - timedelta(minutes=1))
    tidy.send(None)
    threads.pop().run()
    assert hidden() == 9
