"""Corrections made late, or on top of one another."""

import pytest

from buzzr.rules import actions as do
from buzzr.rules.report import report
from rooms.contract import Line
from tests.buzzr.quiz import BOARD, BUZZER, CHOICE, NUMBER, TYPED, Quiz, refused


@pytest.mark.parametrize(
    ("accepted", "key", "scores"),
    [
        (True, ("Bach",), [0, 0, 100]),
        (True, ("Tchaikovsky", "Bach"), [100, 100, 100]),
        (False, ("Tchaikovsky", "Chaikovski"), [100, 100, 0]),
        (False, ("Tchaikovsky", "Bach"), [100, 0, 100]),
    ],
)
def test_a_new_key_overrules_only_the_rulings_that_it_bears_on(accepted, key, scores):
    quiz = Quiz(TYPED).until("open")
    quiz.all_answer("Tchaikovsky", "Chaikovski", "Bach")
    quiz.move()
    quiz.host(do.MarkSpelling(0, "chaikovski", accepted))
    quiz.host(do.FixKey(0, key))
    assert quiz.scores == scores
    quiz.undo()
    assert quiz.scores == [100, 100 * accepted, 0]


def test_a_slip_in_a_game_from_paper_does_not_end_the_question():
    quiz = Quiz().until("open")
    quiz.judged(0, correct=True)
    quiz.undo()
    quiz.move(do.Judge, correct=False)
    assert [quiz.own(seat).can_buzz for seat in range(3)] == [False, True, True]


def test_a_question_from_paper_has_no_answer_to_show_before_judging():
    quiz = Quiz().until("open")
    quiz.wins_race(0)
    with refused("NOTHING_TO_REVEAL"):
        quiz.move(do.Reveal)
    assert quiz.screen["question"]["answers"] == []


def test_a_ruling_undone_after_moving_on_is_waiting_when_the_host_goes_back():
    quiz = Quiz(BUZZER).until("open")
    quiz.judged(1, correct=False)
    quiz.until("reading").undo()
    quiz.move(do.Back)
    quiz.move(do.Judge, correct=True)
    assert quiz.scores == [0, 100, 0]


def test_the_pick_follows_a_changed_ruling():
    quiz = Quiz(BOARD).until("board")
    for seat in (0, 1):
        quiz.move(do.Pick, card=seat)
        quiz.until("open").judged(seat, correct=True)
        quiz.move()
    assert quiz.screen["board"]["picker"] == "Player 1"
    quiz.undo()
    assert quiz.screen["board"]["picker"] == "Player 0"
    quiz.host(do.Mark(1, 2, True))
    assert quiz.screen["board"]["picker"] == "Player 2"


def test_a_kick_gives_nobody_the_floor_once_the_answer_is_up():
    quiz = Quiz(BUZZER).until("open")
    quiz.buzz(0)
    quiz.wins_race(1)
    quiz.move(do.Reveal)
    quiz.seat(0, "kicked")
    assert quiz.phase == "revealed"


def tiebreak_between_three():
    quiz = Quiz(CHOICE, players=4).until("open")
    quiz.all_answer([0], [0], [0], [1])
    quiz.until("final").move(do.Tiebreak, prompt="How many?", answer="10")
    quiz.until("open").all_answer("10", "11", "12")
    return quiz.until("final")


def test_a_ruling_on_a_tiebreak_changes_its_order():
    quiz = tiebreak_between_three()
    quiz.host(do.Mark(2, 0, False))
    quiz.host(do.Mark(2, 2, True))
    assert quiz.state.ranks[2] == 1


def test_a_tiebreak_holds_for_those_whom_a_correction_leaves_alone():
    quiz = tiebreak_between_three()
    quiz.host(do.Adjust(2, -100))
    assert quiz.state.ranks == {0: 1, 1: 2, 2: 3, 3: 3}


def test_only_contenders_are_told_to_get_ready_for_a_tiebreak():
    quiz = Quiz(CHOICE).until("open")
    quiz.all_answer([0], [0], [1])
    quiz.until("final").move(do.Tiebreak)
    assert [quiz.own(seat).waiting for seat in range(3)] == [False, False, True]


def test_a_game_from_paper_can_start_after_a_tiebreak():
    quiz = Quiz()
    for move in (do.EndNow, do.Tiebreak, do.Back, do.Back):
        quiz.move(move)
    quiz.until("open").judged(0, correct=True)
    assert quiz.scores == [100, 0, 0]


def test_the_guess_of_a_team_that_has_been_emptied_cannot_be_the_nearest():
    quiz = Quiz(NUMBER, players=2, teams="each", team_count=2).until("open")
    quiz.all_answer("88", "80")
    quiz.host(do.MovePlayer(0, quiz.state.players[1].side))
    assert (quiz.screen["question"]["answered"], quiz.screen["question"]["expected"]) == (1, 1)
    quiz.move()
    assert quiz.scores == [100]


def test_a_guess_cannot_be_the_nearest_if_its_player_was_kicked_while_the_question_was_off_the_screen():
    quiz = Quiz(NUMBER).until("open")
    quiz.all_answer("88", "80")
    quiz.move(do.Back)
    quiz.move(do.Back)
    quiz.seat(0, "kicked")
    quiz.until("revealed")
    assert quiz.scores == [100, 0]


def test_the_screen_does_not_wait_for_a_newcomer_who_cannot_answer():
    quiz = Quiz(CHOICE).until("open")
    quiz.seat(3, "joined")
    assert quiz.screen["question"]["expected"] == 3


def test_a_buzz_is_timed_from_its_press_and_not_from_the_end_of_the_window():
    quiz = Quiz(BUZZER, speed_points=True).until("open")
    quiz.wait(2100)
    quiz.buzz(0, Line((200,)))
    quiz.wait(151)
    quiz.move(do.Judge, correct=True)
    assert report(quiz.state).answers.rows == [[1, "Player 0", "Player 0", "", "correct", 95, None, 2.0]]


def test_results_count_an_answer_given_aloud_and_leave_out_a_void_question():
    quiz = Quiz(CHOICE, players=2).until("open")
    quiz.answer(0, [0])
    quiz.move()
    quiz.host(do.Mark(0, 1, True))
    quiz.until("open").all_answer([0, 1], [0, 1])
    quiz.host(do.Void(1, True))
    quiz.until("over")
    tables = report(quiz.state)
    assert [row[2:] for row in tables.players.rows] == [[100, 1, 1], [100, 1, 1]]
    assert tables.questions.rows[0][4:7] == [2, 2, 100]
    assert [standing.credit for standing in quiz.rules.result(quiz.state)] == [1, 1]


def test_show_the_board_shows_it_even_when_it_has_been_played_out():
    quiz = Quiz(BOARD).until("board")
    for card in range(4):
        quiz.move(do.Pick, card=card)
        quiz.until("revealed").move()
    while quiz.phase != "intro":
        quiz.move(do.Back)
    quiz.move()
    assert quiz.phase == "board"
