import doctest
from pathlib import Path

import pytest

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("1/?card=turn&card=move&card=climb", 200),
        ("1/?card=turn", 400),
        ("1/", 400),
        ("0/", 404),
        ("4/", 404),
    ],
)
def test_the_tutorial_plays_only_a_legal_plan_for_a_real_lesson(client, path, status):
    assert client.get(f"/trainheist/tutorial/{path}").status_code == status


def test_the_manuals_example_gives_what_it_says():
    outcome = doctest.testfile(str(Path(__file__).parents[2] / "docs/trainheist.md"), module_relative=False)
    assert (outcome.failed, outcome.attempted) == (0, 2)
