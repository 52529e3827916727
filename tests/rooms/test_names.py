import pytest

from rooms.contract import Refused
from rooms.identity import codes, names


@pytest.mark.parametrize(
    "name",
    [
        "A",
        "美咲",
        "Мария",
        "محمد",
        "علی\u200cرضا",
        "प्रिया",
        "ශ්\u200dරී",
        "Nguyễn Thị",
        "O'Brien",
        "<b>x</b>",
        "x" * 20,
        "❤️",
        "👩🏽\u200d🚀",
        "👨\u200d👩\u200d👧\u200d👦" * 20,
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    ],
)
def test_a_name_in_any_script_is_kept_as_typed(name):
    assert names.clean(name) == name


def test_spacing_and_composition_are_tidied():
    assert names.clean("  Zoe\u0308\u00a0 Lee\n") == "Zoë Lee"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("", "USERNAME_TOO_SHORT"),
        (" \u3000 ", "USERNAME_TOO_SHORT"),
        ("x" * 21, "USERNAME_TOO_LONG"),
        ("x" * 100_000, "USERNAME_TOO_LONG"),
        *(
            (f"A{hidden}da", "USERNAME_INVALID")
            for hidden in "\x00\n\t\x7f\u00ad\u200b\u200c\u200d\u202e\u2028\u2800\u3164\ufe0f\ufeff\U000e0041"
        ),
        ("Z" + "\u0336" * 12, "USERNAME_INVALID"),
        ("\u0301Ada", "USERNAME_INVALID"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_name_is_refused_with_its_reason(name, reason):
    with pytest.raises(Refused, match=reason):
        names.clean(name)


@pytest.mark.parametrize(
    ("one", "other"), [("Ada", "ＡＤＡ"), ("Straße", "STRASSE"), ("❤", "❤️"), ("ΟΔΟΣ", "οδος")]
)
def test_names_that_read_the_same_are_the_same(one, other):
    assert names.key(names.clean(one)) == names.key(names.clean(other))


def test_an_accent_makes_a_different_name():
    assert names.key("Rene") != names.key("René")


def test_there_are_made_up_names_for_the_largest_room():
    taken = set()
    for _ in range(600):
        taken.add(names.key(names.clean(names.invent(taken))))
    assert len(taken) == 600


def test_a_rude_code_is_drawn_again(monkeypatch):
    letters = iter("FCKRXKKKKXRT")
    monkeypatch.setattr(codes.secrets, "choice", lambda _: next(letters))
    assert codes.draw() == "KXRT"


def test_codes_have_no_vowels_and_nothing_that_passes_for_one():
    assert not set("".join(codes.draw() for _ in range(2000))) & set("AEIOUYLQV")
