from collections import Counter

import msgspec
import pytest

from rooms.contract import Acted, Entrant, Refused, Resumed, SeatChanged
from rooms.testing import Table, entrants
from tests.trainheist import tables
from trainheist.rules import RULES
from trainheist.rules.ghosts import safe_plans
from trainheist.rules.sketches import position
from trainheist.rules.state import Next, Player, Scheme, Settings

IDLE = " ".join(tables.IDLE)


class Heist(Table):
    """A match in which seat n is bandit n."""

    def __init__(self, drawn="/0< | /1< | /2< | / | /", **settings):
        train = position(drawn)
        super().__init__(RULES, Settings(**settings), entrants(len(train.loot)))
        self.state.players = [Player(entrant, entrant.bot) for entrant in entrants(len(train.loot))]
        self.state.position = train

    @property
    def view(self):
        return RULES.view(self.state, "screen")

    def plan(self, seat, cards=IDLE, for_round=None):
        self.send(Acted(seat, Scheme(round=for_round or self.view.position.round, cards=cards.split())))

    def plan_all(self, *plans):
        for seat, cards in enumerate(plans or [IDLE] * len(self.state.players)):
            self.plan(seat, cards)
        return self

    def next(self, *seats, step=None):
        for seat in seats:
            self.send(Acted(seat, Next(step=step or self.view.step)))

    def change(self, seat, change, bot=False):
        self.send(SeatChanged(Entrant(seat, f"Player {seat}", bot), change))

    def refuses(self, reason, act, *args, **kwargs):
        before = msgspec.json.encode(self.state)
        with pytest.raises(Refused, match=reason):
            act(*args, **kwargs)
        assert msgspec.json.encode(self.state) == before

    def ranks(self):
        self.wait(60_000)
        return [(standing.seat, standing.rank, standing.score) for standing in RULES.result(self.state)]


def test_turn_order_and_bags_are_shuffled_afresh():
    matches = [RULES.start(Settings(), entrants(4), seed) for seed in range(400)]
    assert min(Counter(match.players[0].entrant.seat for match in matches).values()) > 70
    assert len({match.record.values[0] for match in matches}) == 6


def test_a_plan_can_be_changed_until_the_last_one_is_in():
    heist = Heist()
    heist.plan(0, "move turn shoot")
    heist.plan(1)
    heist.plan(0, "climb turn shoot")
    assert [bandit.ready for bandit in heist.view.bandits] == [True, True, False]
    heist.plan(2)
    assert (heist.view.phase, heist.view.step, heist.view.event.card) == ("executing", 1, "climb")
    assert not any(bandit.ready for bandit in heist.view.bandits)


def test_illegal_late_and_out_of_phase_requests_change_nothing():
    heist = Heist()
    heist.plan(0)
    heist.refuses("ILLEGAL_PLAN", heist.plan, 0, "move move move")
    heist.refuses("WRONG_ROUND", heist.plan, 0, for_round=2)
    heist.refuses("WRONG_PHASE", heist.next, 0)
    heist.refuses("NOT_ABOARD", heist.plan, 7)
    heist.plan_all("move turn shoot", IDLE, IDLE)
    heist.refuses("WRONG_PHASE", heist.plan, 1)
    heist.refuses("NOT_ABOARD", heist.next, 0)
    heist.next(1, 2)
    heist.refuses("WRONG_STEP", heist.next, 1, step=1)


def test_a_missing_plan_becomes_a_safe_one_after_45_seconds():
    heist = Heist("/0< | /1< | /2>")
    safe = safe_plans(heist.state.position, 2, horse=False)
    heist.plan(0)
    heist.wait(44_999)
    assert heist.view.phase == "schemin"
    heist.wait(1)
    own = RULES.private_view(heist.state, 2)
    assert heist.view.phase == "executing"
    assert own.fallback and own.plan in safe
    assert heist.state.record.rounds[0][2] == own.plan


def test_a_step_waits_for_everyones_next_or_three_seconds():
    heist = Heist().plan_all()
    heist.next(0, 0, 1)
    assert heist.view.step == 1
    heist.next(2)
    heist.wait(2999)
    assert heist.view.step == 2
    heist.wait(1)
    assert heist.view.step == 3


def test_the_uncoupling_leads_straight_to_planning():
    heist = Heist().plan_all()
    heist.wait(9 * 3000)
    assert (heist.view.phase, heist.view.position.round, heist.view.due_ms) == ("schemin", 2, 72_000)
    assert RULES.private_view(heist.state, 0).plan == ()
    assert [(line.step, line.round) for line in heist.view.log] == [(step, 1) for step in range(1, 11)]


def test_with_timers_off_people_who_are_here_take_as_long_as_they_like():
    heist = Heist(planning_seconds=0, step_seconds=0)
    heist.wait(10**7)
    heist.plan_all().wait(10**7)
    assert heist.view.step == 1


def test_next_is_not_awaited_from_bots_or_people_who_dropped():
    heist = Heist(step_seconds=0).plan_all()
    heist.change(2, "left")
    heist.change(2, "returned", bot=True)
    heist.next(0)
    heist.change(1, "dropped")
    assert heist.view.step == 2
    heist.change(0, "dropped")
    heist.wait(2999)
    assert heist.view.step == 2
    heist.wait(1)
    assert heist.view.step == 3


def test_with_the_timer_off_a_sleeping_phone_holds_planning_for_45_seconds():
    heist = Heist(planning_seconds=0)
    heist.plan_all(IDLE, IDLE).wait(100_000)
    heist.change(2, "dropped")
    heist.wait(44_999)
    assert heist.view.phase == "schemin"
    heist.wait(1)
    assert heist.view.phase == "executing"


@pytest.mark.parametrize("change", ["left", "kicked"])
def test_a_seat_that_was_left_keeps_its_figure_and_plans_at_once(change):
    heist = Heist().plan_all(IDLE, IDLE)
    heist.change(2, change)
    assert heist.view.phase == "executing"
    assert 2 in heist.view.position.bandits_in()


def test_leaving_keeps_a_plan_already_made_and_returning_can_replace_a_fallback():
    heist = Heist()
    heist.plan(0, "move turn shoot")
    heist.change(0, "left")
    heist.change(1, "left")
    heist.change(1, "returned")
    heist.plan(1, "climb move turn")
    heist.plan(2)
    assert heist.state.record.rounds[0][:2] == [("move", "turn", "shoot"), ("climb", "move", "turn")]


def test_a_restart_gives_everyone_a_whole_planning_timer():
    heist = Heist()
    heist.wait(44_000)
    heist.send(Resumed())
    assert heist.view.due_ms == 89_000


def test_standings_go_by_how_long_each_lasted_and_then_by_loot():
    heist = Heist("0</ | /4< | 1< 2</3<")
    heist.state.position.loot = [(340, 350), (), (310,), (), ()]
    heist.plan_all("move turn shoot", *[IDLE] * 4)
    assert heist.ranks() == [
        (4, 1, heist.state.record.values[1]),
        (2, 2, 310),
        (1, 3, 0),
        (3, 3, 0),
        (0, 5, 690),
    ]


def test_nobody_ranks_first_when_nobody_wins():
    assert Heist("/ | 0</1<").plan_all().ranks() == [(0, 2, 0), (1, 2, 0)]
