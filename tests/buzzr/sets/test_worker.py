import os
import signal
import subprocess
import sys

import psutil
import pytest

from buzzr.sets import worker
from rooms import pacing
from rooms.contract import Refused


def test_a_worker_that_dies_is_a_refusal():
    with pytest.raises(Refused):
        worker.run(int, "not a number")


def test_a_worker_that_never_answers_is_ended_and_refused(monkeypatch):
    monkeypatch.setattr(worker, "SECONDS", 0.05)
    before = set(psutil.Process().children())
    with pytest.raises(Refused):
        worker.run(signal.pause)
    assert set(psutil.Process().children()) <= before


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has these scheduling classes.")
@pytest.mark.parametrize("busy", [False, True])
def test_a_worker_is_nicer_than_the_server_and_takes_only_spare_time_while_games_are_busy(monkeypatch, busy):
    monkeypatch.setattr(pacing, "games_are_busy", busy)
    at_the_start, communicate = [], subprocess.Popen.communicate

    def watched(process, *args):
        at_the_start.extend((psutil.Process(process.pid).nice(), os.sched_getscheduler(process.pid)))
        return communicate(process, *args)

    monkeypatch.setattr(subprocess.Popen, "communicate", watched)
    assert worker.run(int, "7") == 7
    assert at_the_start == [min(19, os.nice(0) + worker.NICER_BY), os.SCHED_IDLE if busy else os.SCHED_OTHER]
