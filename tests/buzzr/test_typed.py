import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buzzr.rules.spelling import spelling
from buzzr.rules.typed import judge


def cases(text):
    """Each line is `key = typed`."""
    return [line.strip().split(" = ") for line in text.strip().splitlines()]


CORRECT = """
    Buenos Aires = BUENOS\u00a0 ai\u200bres
    Spider-Man = spiderman
    St. John's = st johns
    Hawai'i = Hawaiʻi
    Salt & pepper = salt and pepper
    C. S. Lewis = CS Lewis
    A. A. Milne = AA Milne
    AC/DC = acdc
    São Tomé = sao tome
    Tromsø = Tromso
    Straße = strasse
    Αθήνα = ΑΘΗΝΑ
    The Sahara = sahara
    An octopus = octopus
    Who is Frida Kahlo? = frida kahlo
    The The = the the
    Forty-two = 42
    100 = a hundred
    1,000,000 = one million
    2.5 = 2,50
    1984 = nineteen eighty-four
    -273 = minus 273
    ½ = 1/2
    50% = 50 percent
    30 seconds = thirty seconds
    1 second = one second
    Louis XIV = Louis the 14th
    Elizabeth I = elizabeth the first
    World War II = world war two
    Catch-22 = catch 22
    H₂O = h2o
    E=mc² = e = mc^2
    C++ = c plus plus
    1905 = nineteen oh five
    أحمد = احمد
    :) = :)
    (Mount) Fuji = fuji
    Kidney(s) = kidneys
    ガンダム = ｶﾞﾝﾀﾞﾑ
    2024 = ٢٠٢٤
    .com = what is .COM?
    ...Baby One More Time = baby one more time
    Wham! = wham
    ¿Qué? = que
    Star Wars: A New Hope = star wars - a new hope
"""
CLOSE = """
    Mississippi = Missisipi
    Nietzsche = Neecha
    Marie Curie = Curie
    Marie Curie = Curie, Marie
    Isaac Newton = Newtin
    Everest = Mount Everest
    United Nations = UN
    Colour = color
    Peru = Preu
    Grey = gray
    The Who = who
    Someone = some one
    10:30 = 10.30
    すし = スシ
    Bee = bees
    1989 = 89
    20 July 1969 = July 20th 1969
    0.25 = 1/4
    1000 = 1.000
    14 = XIV
    8 = 8 legs
    Rocky II = Rocky
    東京都 = 東京
"""
WRONG = """
    1815 = 1816
    2.5 = 25
    -5 = 5
    3/4 = 34
    3/4 = 4/3
    10² = 102
    Thirteen = thirty
    George V = George VI
    Boeing 747 = Boeing 737
    20 July 1969 = 21 July 1969
    Mali = Bali
    Ant = elephant
    Gold = silver or gold
    Gold = not gold
    The Police = the
    + = -
    :) = ;)
    北京 = 南京
"""
# Each differs from its key in a way that is easy to tidy out of existence.
NEVER_CORRECT = """
    C++ = C
    C# = C
    A- = A
    O+ = O-
    B♭ = B
    A minor = minor
    Vitamin A = Vitamin
    Second = 2
    Third = 3
    1½ = 11/2
    3:1 = 31
    3:1 = 3/1
    5! = 5
    0101 = 101
    3 = 3.000
    $5 = £5
    x-y = xy
    2(x+1) = 2x+1
    f(x) = f
    <br> = br
    it's = its
    dogs' = dog's
    má = mà
    мой = мои
    سأل = سال
    Atheist = a theist
    Generation X = Generation 10
    Jet Li = Jet 51
    Niger = Nigeria
    Slovakia = Slovenia
    Sulfate = sulfite
    ไม้ = ไม่
"""


@pytest.mark.parametrize(
    ("key", "typed", "verdict"),
    [
        (key, " = ".join(typed), verdict)
        for verdict, text in {"correct": CORRECT, "close": CLOSE, "wrong": WRONG}.items()
        for key, *typed in cases(text)
    ],
)
def test_a_typed_answer_gets_its_verdict(key, typed, verdict):
    assert judge(typed, [key]) == verdict


@pytest.mark.parametrize(("one", "other"), cases(NEVER_CORRECT))
def test_nothing_wrong_is_marked_correct(one, other):
    assert "correct" not in (judge(one, [other]), judge(other, [one]))


def test_any_accepted_answer_will_do():
    assert judge("burma", ["Myanmar", "Burma"]) == "correct"


TEXT = st.text(max_size=40) | st.text("0123456789 .,-/:^()½²'ivxathe", max_size=12)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(TEXT, TEXT)
def test_any_text_is_judged_and_a_key_matches_itself(key, typed):
    assert judge(typed, [key]) in ("correct", "close", "wrong")
    assert judge(key, [key]) == ("correct" if spelling(key) else "wrong")


# The punctuation is what was asked for.
TELLING = r"""
    .com = com
    .NET Core = net core
    What is .org? = org
    -ing = ing
    pre- = pre
    --help = -help
    -x = x
    /usr = usr
    :hover = hover
    !important = important
    \n = n
    C: = C
    http:// = http
    std::cout = std cout
    n! = n
    5‰ = 5
    <b> = </b>
    5' = 5"
    __init__ = init
"""


@pytest.mark.parametrize(("one", "other"), [*cases(TELLING), ("x != y", "x = y")])
def test_punctuation_that_changes_the_meaning_is_left_to_the_host(one, other):
    assert (judge(one, [other]), judge(other, [one]), judge(one, [one])) == ("close", "close", "correct")


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("44 BC", "44 BCE"),
        ("5 km", "5 kilometers"),
        ("Dr. No", "doctor no"),
        ("1960s", "the sixties"),
        ("12", "a dozen"),
    ],
)
def test_another_way_to_say_the_key_is_close(key, typed):
    assert judge(typed, [key]) == "close"
