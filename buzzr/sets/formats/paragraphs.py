"""In a typed list, the numbered lines that stand before a question's options or answer."""

from buzzr.sets.formats.haul import Haul
from buzzr.sets.formats.text import quoted


def leave_out(line: tuple[int, str], haul: Haul, lacking: str) -> None:
    haul.skip(line[0], f"{quoted(line[1])} has no {lacking}.")


def last_paragraph(loose: list[tuple[int, str]], haul: Haul, lacking: str) -> tuple[int, str]:
    """The question's line and text. Whatever stands apart above it is left out."""
    start = len(loose) - 1
    while start and loose[start - 1][0] == loose[start][0] - 1:
        start -= 1
    if start:
        leave_out(loose[0], haul, lacking)
    return loose[start][0], "\n".join(line for _, line in loose[start:])
