"""No answer is lost on the way to the final scores."""

import pytest

from buzzr.rules import actions as do
from rooms.contract import Acted
from tests.buzzr.quiz import CHOICE, NUMBER, TYPED, WAGER, Quiz


@pytest.mark.parametrize("answers", [2, 3])
@pytest.mark.parametrize("steps_back", [0, 1, 2])
@pytest.mark.parametrize(
    ("mode", "given"),
    [(CHOICE, ([0], [1], [1])), (TYPED, ("Tchaikovsky", "Bach", "Bach")), (NUMBER, ("90", "1", "2"))],
)
def test_ending_now_scores_answers_that_were_not_yet_revealed(mode, given, steps_back, answers):
    quiz = Quiz(mode).until("open")
    quiz.all_answer(*given[:answers])
    for move in [*[do.Back] * steps_back, do.EndNow]:
        quiz.move(move)
    assert (quiz.phase, quiz.scores) == ("final", [100, 0, 0])


def test_ending_now_leaves_a_skipped_question_unscored():
    quiz = Quiz(CHOICE).until("open")
    quiz.all_answer([0], [0], [0])
    quiz.move(do.Skip)
    quiz.move(do.EndNow)
    assert quiz.scores == [0, 0, 0]


@pytest.mark.parametrize(("closed", "scores"), [(True, [50, -50, -50]), (False, [0, 0, 0])])
def test_ending_now_settles_wagers_only_once_answers_have_closed(closed, scores):
    quiz = Quiz(WAGER).until("wager")
    for seat in range(3):
        quiz.send(Acted(seat, do.Wager(0, 50)))
    quiz.until("open").answer(0, "Baikal")
    if closed:
        quiz.move()
    quiz.move(do.EndNow)
    assert quiz.scores == scores


@pytest.fixture
def unruled():
    quiz = Quiz(TYPED, CHOICE).until("open")
    quiz.all_answer("Chaikovsky", "Tchaikovski", "Bach")
    return quiz.until("final")


def test_the_final_scores_lead_back_to_close_answers_before_the_show_finishes(unruled):
    controls = unruled.screen["controls"]
    assert (controls["next"], controls["unruled"]) == ("Check 2 close answers", 2)
    assert unruled.desk["unruled_plays"] == [0]
    unruled.move()
    assert (unruled.phase, unruled.screen["question"]["close_calls"]) == ("revealed", 2)
    unruled.host(do.MarkSpelling(0, "chaikovsky", True))
    unruled.move()
    assert (unruled.phase, unruled.scores, unruled.screen["controls"]["unruled"]) == ("final", [100, 0, 0], 1)
    unruled.move()
    assert unruled.phase == "over"


def test_close_answers_to_a_void_question_need_no_ruling(unruled):
    unruled.host(do.Void(0, True))
    assert (unruled.screen["controls"]["next"], unruled.desk["unruled_plays"]) == ("Finish the show", [])
