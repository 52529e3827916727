"""The words that a new installation blocks. Any that is also somebody's name, such as Dick, is left out."""

_ANYWHERE = (
    "asshole arsehole bitch blowjob bullshit cocksuck dickhead dildo faggot fuck hitler nigger shithead"
)
_ALONE = (
    "anal anus arse ass bastard boobs chink cock cunt dyke fag jizz kkk nazi nigga paedo paki pedo penis "
    "porn pussy rape rapist retard shit shitty slut spic tits tranny twat "
    "vagina wank wanker wetback whore"
)
# Surnames that the words above would catch. Each passes unless an admin blocks it too.
NAMES = ("annal", "annus", "babitch", "de cock", "fagg", "rappe", "van dyke", "whitler")
# Each word, and whether it is blocked inside longer words too.
WORDS = [(word, True) for word in _ANYWHERE.split()] + [(word, False) for word in _ALONE.split()]
