"""The state of one match.

A *side* is whoever scores: a team, or else a player, in which case its number is the seat's.
A *card* is a question as dealt, and a *play* is what has happened on one card.

Invariants:

- `Side.score`, `Show.ranks` and a play's `key`, `void`, `verdicts`, `points` and `close_calls` are caches.
  Only `scoring` writes them, from the answers and `Show.log`.
- An answer that everybody gives scores nothing until its reveal, so that no score gives a key away.
- `opens_at_ms` is set exactly while a question's clock runs.

| phase     | Next leads to                      | otherwise                                           |
|-----------|------------------------------------|-----------------------------------------------------|
| warmup    | intro                              |                                                     |
| intro     | board, wager or reading            |                                                     |
| board     | standings or final                 | a pick: reading                                     |
| wager     | reading                            |                                                     |
| reading   | open                               |                                                     |
| open      | revealed; closed for typed answers | a race: judging. Time up, or nobody left: closed    |
| judging   |                                    | correct: revealed. Wrong: open, or closed           |
| closed    | revealed                           | more time: open                                     |
| revealed  | the next question, board, standings or final |                                           |
| standings | intro                              |                                                     |
| final     | revealed, for close answers; over  | a tiebreak: reading                                 |
"""

from typing import Literal

from msgspec import Struct

from buzzr.rules.content import Mode
from buzzr.rules.settings import Settings

Phase = Literal[
    "warmup", "intro", "board", "wager", "reading", "open", "judging", "closed", "revealed", "standings",
    "final", "over",
]  # fmt: skip
Verdict = Literal["correct", "close", "wrong"]
Presence = Literal["here", "dropped", "left"]


class Card(Struct, omit_defaults=True):
    mode: Mode
    round: int
    points: int
    seconds: int
    prompt: str = ""
    answers: list[str] = []
    options: list[str] = []
    # Fixed when dealt, so that a key widened later accepts either option instead of demanding both.
    several: bool = False
    explanation: str = ""
    note: str = ""
    image: str = ""
    audio: str = ""
    category: str = ""

    @property
    def buzzed(self) -> bool:
        return self.mode in ("buzzer", "board")

    @property
    def typed(self) -> bool:
        return self.mode in ("typed", "wager")


class Round(Struct):
    name: str
    mode: Mode
    first: int
    count: int
    # The sides in a tiebreak. Empty in any other round.
    contenders: list[int] = []

    @property
    def cards(self) -> range:
        return range(self.first, self.first + self.count)


class Player(Struct):
    name: str
    side: int
    # The first opening that this player may take part in.
    from_opening: int
    presence: Presence = "here"
    dropped_ms: int = 0
    locked_until_ms: int = 0
    tries: int = 0


class Side(Struct):
    name: str
    size: int = 0
    score: int = 0


class Press(Struct, frozen=True, array_like=True, gc=False):
    seat: int
    side: int
    arrived_ms: int
    correction_ms: float
    # On the question's clock.
    elapsed_ms: int

    @property
    def adjusted_ms(self) -> float:
        return self.arrived_ms - self.correction_ms


# A long show keeps 100,000 of these, which the garbage collector need not walk.
class Given(Struct, frozen=True, array_like=True, gc=False):
    """A side's one go at a card. For a buzzer, it is having won a race."""

    seat: int
    elapsed_ms: int
    text: str = ""
    spelling: str = ""
    picks: tuple[int, ...] = ()


class Ruling(Struct, frozen=True, omit_defaults=True):
    """One line of the log. Of two that rule on the same thing, the later holds."""

    kind: Literal["side", "spelling", "key", "void", "points"]
    play: int | None = None
    side: int = 0
    spelling: str = ""
    # Correct, or void.
    yes: bool = False
    key: tuple[str, ...] = ()
    points: int = 0
    # Made while the side had the floor, which undoing gives back.
    live: bool = False


class Play(Struct):
    card: int
    # Zero is no timer.
    limit_ms: int
    key: list[str]
    used_ms: int = 0
    asked: bool = False
    revealed: bool = False
    skipped: bool = False
    given: dict[int, Given] = {}
    wagers: dict[int, int] = {}
    # Spellings that the host has put on the screen.
    shown: list[str] = []
    # Positions in `Show.log`, so that scoring a play never reads the whole log.
    rulings: list[int] = []
    void: bool = False
    verdicts: dict[int, Verdict] = {}
    points: dict[int, int] = {}
    # How many spellings wait for a ruling.
    close_calls: int = 0
    # The final scores have sent the host back here, which they do only once.
    recalled: bool = False


class Stop(Struct, frozen=True, array_like=True):
    """A place in the running order."""

    kind: Literal["warmup", "intro", "board", "question", "standings", "final"]
    round: int = 0
    card: int = 0


class Show(Struct, kw_only=True):
    settings: Settings
    title: str
    seed: int
    # Read from paper: cards are added as they are needed.
    endless: bool
    rounds: list[Round]
    cards: list[Card]

    players: dict[int, Player] = {}
    sides: dict[int, Side] = {}
    # Best first.
    ranks: dict[int, int] = {}

    phase: Phase = "warmup"
    stop: Stop = Stop("warmup")
    # Where Back leads.
    trail: list[Stop] = []
    # Counts changes of phase. A host's move names the step it saw, so that a second tap does nothing.
    step: int = 0
    paused: bool = False
    # When a pause that a restart caused lifts at the latest. The host's own pause has no such time.
    resumes_at_ms: int | None = None
    plays: list[Play] = []
    play_of_card: dict[int, int] = {}
    reveals: int = 0

    opening: int = 0
    opens_at_ms: int | None = None
    reading_ends_ms: int | None = None
    window_ends_ms: int | None = None
    # By seat.
    presses: dict[int, Press] = {}
    # The winner of the race, while the host judges.
    floor: Press | None = None

    log: list[Ruling] = []
    # The earlier play that the host is looking at.
    reviewing: int | None = None

    @property
    def asking(self) -> bool:
        return self.stop.kind == "question"

    @property
    def round(self) -> Round:
        return self.rounds[self.stop.round]

    @property
    def card(self) -> Card:
        return self.cards[self.stop.card]

    @property
    def play_number(self) -> int:
        return self.play_of_card[self.stop.card]

    @property
    def play(self) -> Play:
        return self.plays[self.play_number]

    def enter(self, phase: Phase) -> None:
        self.phase = phase
        self.step += 1
