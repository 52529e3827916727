"""Every benchmark still runs, briefly. How fast is for docs/performance.md to say."""

import json
import subprocess
import sys

import pytest

from bench.__main__ import names
from bench.server import ROOT
from tests.support.servers import require

PROGRAMS = {
    "chaos": ["redis-server"],
    "cluster": ["redis-server", "nginx"],
    "drawing": ["chromium"],
    "joining": ["chromium"],
    "seat": ["chromium"],
}


def numbers_in(figure):
    if isinstance(figure, dict | list):
        parts = figure.values() if isinstance(figure, dict) else figure
        return [number for part in parts for number in numbers_in(part)]
    return [figure] if isinstance(figure, int | float) else []


@pytest.mark.parametrize("name", names())
def test_a_quick_run_gives_figures(name):
    for program in PROGRAMS.get(name, ()):
        require(program)
    command = [sys.executable, "-m", "bench", name, "--quick", "--json"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert sum(number > 0 for number in numbers_in(json.loads(done.stdout))) >= 2, done.stdout
