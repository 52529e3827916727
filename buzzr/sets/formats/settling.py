"""Settles how a table's keys are read, or asks the host when its rows allow two ways."""

from buzzr.sets.formats import keys, layout
from buzzr.sets.formats.haul import Haul
from buzzr.sets.formats.reading import KEYS, Ask, Key
from buzzr.sets.formats.records import Record
from buzzr.sets.formats.text import fold, quoted


def keys_from_headings(records: list[Record], headings: list[str]) -> None:
    """A key may be the heading over the right option, such as "r2"."""
    places = {fold(name): str(place) for place, name in enumerate(headings, start=1) if len(name) > 1}
    named = [one for one in records if fold(one.key) in places and one.key not in one.options]
    if 2 * len(named) > len(records):
        for one in named:
            one.keys = [places[fold(one.key)]]


def _options_are_wrong(keyed: list[Record], among: int) -> bool:
    """Whether the key is a column of answers in their own right, and not a loose way of naming an option."""

    def stands_alone(record: Record) -> bool:
        key = fold(record.key)
        echoes = any(len(option) > 3 and fold(option) in key for option in record.options)
        return not (keys.is_mark(record.key) or echoes)

    return len(keyed) > 1 and 10 * among <= len(keyed) < 2 * sum(map(stands_alone, keyed))


def settle_key(keyed: list[Record], haul: Haul, chosen: Key | None, counting: layout.Counting) -> Key | None:
    """None when the host has to say."""
    reading = haul.reading
    fitted = keys.fits([(record.key, record.options) for record in keyed])
    from_one = counting == "one"
    if counting in ("one", "zero"):
        del fitted["zero" if from_one else "position"]
    if not chosen and _options_are_wrong(keyed, len(fitted["text"])):
        haul.note(
            0, "The right answers are not among the options, so the options are taken as the wrong ones."
        )
        roles = reading.detected.columns or []
        reading.detected.columns = ["wrong" if role == "option" else role for role in roles]
        for record in keyed:
            record.wrong, record.options = record.wrong + record.options, []
        return "text"
    kinds = [chosen] if chosen else keys.contenders(fitted, counting == "either")
    kind = reading.detected.key = kinds[0]
    if len(kinds) > 1 and not (from_one and kind == "position"):
        first, second = fitted[kind], fitted[kinds[1]]
        at = next(at for at in first if second.get(at, first[at]) != first[at])
        question = (
            f"How should the key be read? In row {keyed[at].row}, {quoted(keyed[at].key)} could mean "
            f"{quoted(', '.join(first[at]))} or {quoted(', '.join(second[at]))}."
        )
        reading.asks.append(Ask("key", question, {kind: KEYS[kind] for kind in kinds}))
        return None
    if chosen:
        return chosen
    if kind != "text" and not from_one and 0 < 2 * len(fitted[kind]) < len(keyed) > 3:
        question = (
            f"Only {len(fitted[kind]):,} of {len(keyed):,} keys point at an option. How should they be read? "
            "If they are the answers and the options are all wrong ones, change the columns instead."
        )
        reading.asks.append(Ask("key", question, {kind: KEYS[kind]}))
        return None
    if not fitted[kind] and not any(keys.is_mark(record.key) for record in keyed):
        kind = reading.detected.key = "text"
    if kind == "zero":
        haul.note(0, "Options are counted from 0.")
    elif (
        kind == "position" and not from_one and fitted[kind] and fitted["zero"].keys() >= fitted[kind].keys()
    ):
        haul.note(0, "Options are counted from 1. If this file counts from 0, change how the key is read.")
    return kind
