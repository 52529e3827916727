"""Layouts that people make up for themselves."""

import codecs
import json

import pytest

from buzzr.sets.formats.reading import ENCODINGS

from .files import key, notes, questions, reading

COLOURS = {"Sky?": ["Blue"], "Grass?": ["Green"]}
SKY, GRASS = "Sky?,Red,Blue,Green", "Grass?,Pink,Grey,Green"
WRITTEN = {
    "a flag for each option": "Question,Option 1,Correct 1,Option 2,Correct 2\n"
    "Sky?,Red,0,Blue,1\nGrass?,Green,1,Red,0",
    "the same heading over each flag": "Question,A,Is correct,B,Is correct\n"
    "Sky?,Red,no,Blue,yes\nGrass?,Green,yes,Red,no",
    "stars": "Question,A,B\nSky?,Red,*Blue\nGrass?,Green*,Red",
    "options numbered from 0": f"question,option0,option1,option2,correct\n{SKY},1\n{GRASS},2",
    "keys that are headings": f"pregunta,r1,r2,r3,correcta\n{SKY},r2\n{GRASS},r3",
    "unknown words over the options": f"Question,Uno,Dos,Tres,Answer\n{SKY},2\n{GRASS},3",
    "keys in scientific notation": f"Question,A,B,C,Answer\n{SKY},2E+00\n{GRASS},3.00E+00",
    "only wrong options": "Question,Correct,Answer 2,Answer 3\nSky?,Blue,Red,Pink\nGrass?,Green,Red,Pink",
    "an answer's id": "question_id,question_text,answer_id,answer_text\n1,Sky?,11,Blue\n2,Grass?,12,Green",
    "a translation": "question_en,question_fr,answer_en,answer_fr\n"
    "Sky?,Ciel?,Blue,Bleu\nGrass?,Herbe?,Green,Vert",
    "a tally": "Question,Answer,Times correct\nSky?,Blue,4\nGrass?,Green,1",
    "topics under Type": "Question,Type,Answer\nSky?,Borders,Blue\nGrass?,Football matches,Green",
    "a level after a letter": f"{SKY},B,1\n{GRASS},C,3",
    "a level after the answer": f"{SKY},Blue,1\n{GRASS},Green,2",
    "a level before the key": f"{SKY},easy,2\n{GRASS},hard,3",
    "a type before the options": "Sky?,Multiple Choice,Red,Blue,2\nGrass?,Multiple Choice,Green,Pink,1",
    "a category before the answer": "Sky?,Nature,Blue\nGrass?,Nature,Green",
    "labelled lines": "Q: Sky?\nA: Blue\n\nQ: Grass?\nA: Green",
    "labelled answers": "Sky?\nAnswer: Blue\nGrass?\nAnswer: Green",
    "alternate lines": "Sky?\nBlue\nGrass?\nGreen",
    "one line each": "Sky? Blue\nGrass? Green",
    "mixed dashes": "Sky? - Blue\nGrass? – Green\nSky? - Blue",
    "keys in words": "Sky?\n"
    "A: Red\nB: Blue\nThe correct answer is B.\nGrass?\nA) Green\nB) Red\nAnswer: A (Green)",
    "bold keys": "**Sky?**\nA. Red\nB. Blue\n**Answer: B**\n\nGrass?\nA. Green\nB. Red\n**Answer:** A",
    "starred letters": "Sky?\na) Red\n*b) Blue\n\nGrass?\n*a) Green\nb) Red",
    "JSON with the answer's text": json.dumps(
        [
            {"question": prompt, "options": ["Red", right], "answer": right}
            for prompt, [right] in COLOURS.items()
        ]
    ),
    "JSON with an index": json.dumps(
        [
            {"question": "Sky?", "answers": ["Red", "Blue"], "correct": 1},
            {"question": "Grass?", "answers": ["Green", "Red"], "correct": 0},
        ]
    ),
    "JSON with flags": json.dumps(
        [
            {"question": prompt, "answers": [{"text": "Red"}, {"text": right, "correct": True}]}
            for prompt, [right] in COLOURS.items()
        ]
    ),
    "several Open Trivia responses": json.dumps(
        [
            {"results": [{"question": prompt, "correct_answer": right, "incorrect_answers": ["Red"]}]}
            for prompt, [right] in COLOURS.items()
        ]
    ),
}
UNCLEAR = {
    "no questions": ("1,Paris,Rome,Oslo,20,1\n2,Cat,Dog,Cow,20,3\n3,Red,Blue,Green,20,2", "columns"),
    "a board without clues": ("Science;100;Oxygen\nScience;200;Iron", "columns"),
    "a board whose clues are blank": ("Science;100;;Oxygen\nArt;200;;Monet", "columns"),
    "a grid of clues": ("100,Lake?,Lilies?,Seasons?\n200,Deepest?,Ear?,Fifth?", "columns"),
    "two columns of positions": (f"{SKY},2,1\n{GRASS},3,2", "columns"),
    "tables side by side": ("Question,Answer,,Question,Answer\nSky?,Blue,,Grass?,Green", "columns"),
    "an index that may count from 0": (f"question,a,b,c,correct_index\n{SKY},1\n{GRASS},2", "key"),
    "the same in JSON": ('[{"question": "Sky?", "options": ["Red", "Blue"], "answer": 1}]', "key"),
}


@pytest.mark.parametrize("form", WRITTEN)
def test_the_answers_are_those_the_author_meant(form):
    assert key(WRITTEN[form]) == COLOURS
    assert not reading(WRITTEN[form]).skipped


@pytest.mark.parametrize("form", UNCLEAR)
def test_an_unclear_layout_is_asked_about(form):
    text, choice = UNCLEAR[form]
    assert [ask.choice for ask in reading(text).asks] == [choice]


@pytest.mark.parametrize(
    ("first", "rest", "headings"),
    [
        ("English,Español", "dog,perro\ncat,gato", True),
        ("Country,Capital", "Peru,Lima\nMali,Bamako", True),
        ("Q,A", "Sky,Blue\nGrass,Green", True),
        ("Swali,Jibu", "Mji mkuu wa Kenya,Nairobi\nMlima mrefu zaidi,Kilimanjaro", True),
        ("Neno,Maana", "mbwa,dog\npaka,cat\nsimba,lion\ntembo,elephant", True),
        ("Dog,Perro", "Cat,Gato\nCow,Vaca", False),
        ("German,Deutsch", "Welsh,Walisisch\nGreek,Griechisch", False),
        ("time,tiempo", "dog,perro\ncat,gato", False),
    ],
)
def test_a_deck_s_headings_are_told_from_its_first_card(first, rest, headings):
    assert (first.split(",")[0] not in key(f"{first}\n{rest}")) == headings


def test_letters_typed_into_the_options_are_dropped():
    text = "Question,Option 1,Option 2,Correct\n1. Sky?,A. Red,B. Blue,2\n2. Grass?,a)Green,b)Red,a)Green"
    assert [(one.prompt, one.answers, one.options) for one in questions(reading(text))] == [
        ("1. Sky?", ["Blue"], ["Red", "Blue"]),
        ("2. Grass?", ["Green"], ["Green", "Red"]),
    ]


def test_initials_and_stars_that_belong_to_an_option_stay():
    text = "Question,A,B,Key\nFirst?,A. Lincoln,B. Obama,A\nPointer?,*p,&p,A"
    assert key(text) == {"First?": ["A. Lincoln"], "Pointer?": ["*p"]}
    assert key("Narnia?\nA. Milne\nB. Dahl\nC.C.S. Lewis\nANSWER: C") == {"Narnia?": ["C.S. Lewis"]}


@pytest.mark.parametrize("header", ["", "Category;Value;Answer;Question\n"])
def test_a_board_that_calls_its_clues_answers_asks_the_clues(header):
    text = (
        "Lakes;100;The Scottish word for one;What is a loch?\nLakes;200;The deepest on Earth;What is Baikal?"
    )
    assert key(header + text)["The deepest on Earth"] == ["What is Baikal?"]


def test_a_board_may_count_its_points_from_one():
    [part] = reading(
        "Lakes;1;Scottish?;Loch\nLakes;2;Deepest?;Baikal\nArt;1;Ear?;Gogh\nArt;2;Lily?;Monet"
    ).set.rounds
    assert (part.mode, [one.value for one in part.questions]) == ("board", [1, 2, 1, 2])


def test_a_template_s_unquoted_key_keeps_every_position():
    text = "Question Text,Answer 1,Answer 2,Answer 3,Correct Answer(s),,\nPrimes?,2,4,5,1,3,"
    assert key(text) == {"Primes?": ["2", "5"]}


def test_an_alternative_answer_is_accepted_too():
    assert key("Question,Answer,Alternative answer\nBig Apple?,New York,NYC") == {
        "Big Apple?": ["New York", "NYC"]
    }


def test_t_and_f_pick_true_and_false():
    assert key("Question,A,B,Answer\nUp,True,False,T\nDown,True,False,F") == {
        "Up": ["True"],
        "Down": ["False"],
    }


def test_open_trivia_saved_as_a_table_is_unescaped():
    text = "difficulty,question,correct_answer,incorrect_answers/0\neasy,Who&#039;s it?,R&amp;B,Jazz"
    assert key(text) == {"Who's it?": ["R&B"]}


def test_a_legacy_encoding_is_named_beside_a_sample_of_its_text():
    text = "Question,Answer\nCapital of Colombia?,Bogotá"
    assert "Bogotá” looks wrong" in notes(reading(text.encode("cp1252")))
    assert not notes(reading(text))


@pytest.mark.parametrize("end", ["?", "."])
def test_a_sentence_whose_commas_part_heading_words_is_not_a_header(end):
    cards = {
        **COLOURS,
        f'Which word, meaning "little book", is an opera text{end}': ["Libretto"],
        "Snow?": ["White"],
    }
    assert key("\n".join(f"{prompt}\t{answer}" for prompt, [answer] in cards.items())) == cards


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_chosen_encoding_is_used_and_goes_by_the_name_that_detection_gives(encoding):
    word = next(word for word in ("é", "ж", "α", "א", "ب", "ก") if word.encode(encoding, "ignore"))
    result = reading(f"Question,Answer\nWhich?,{word}\n".encode(encoding), encoding=encoding)
    assert result.set.rounds[0].questions[0].answers == [word]
    assert result.detected.encoding == codecs.lookup(encoding).name
