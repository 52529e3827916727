"""One full room, with its screen and host. No delay is added, so the times are the server's own."""

import asyncio
from random import Random

from bench.buzz_studio import Device, advance_to, move, open_studio, sees, sleep_until
from bench.client import clock_ms
from bench.figures import Figures, percentile
from bench.server import Endpoint
from buzzr.rules.question import ARMING_MS

# People who all react to one light press within about this long of each other.
PRESSES_WITHIN_MS = 150
CHOICE_SET = "across-africa"


async def all_press(server: Endpoint, phones: int, races: int) -> Figures:
    random = Random(1)
    studio = await open_studio(server, [None] * phones, random)
    shown_ms, counted = [], []
    for _ in range(races):
        await advance_to(studio.host, "open")
        await asyncio.gather(*(sees(phone, "open") for phone in studio.phones))
        first_ms = clock_ms() + ARMING_MS
        times_ms = [first_ms, *(first_ms + random.uniform(0, PRESSES_WITHIN_MS) for _ in range(phones - 1))]
        acks = await asyncio.gather(*map(Device.press_at, studio.phones, times_ms, strict=True))
        await sees(studio.screen, "judging")
        # From the first press, which is a little before the first arrival.
        shown_ms.append(studio.screen.phase_changed_ms - first_ms)
        counted.append(sum(ack["ok"] for ack in acks))
        await sees(studio.host, "judging")
        await move(studio.host, "judge", correct=True)
    await studio.close()
    return {
        "winner_shown_ms_p50": percentile(shown_ms, 50),
        "winner_shown_ms_p99": percentile(shown_ms, 99),
        "presses_in_window_p50": percentile(counted, 50),
    }


async def all_answer(server: Endpoint, phones: int, questions: int) -> Figures:
    random = Random(2)
    studio = await open_studio(server, [None] * phones, random, set=CHOICE_SET)
    acks_ms: list[float] = []
    reveals_ms = []
    for _ in range(questions):
        await advance_to(studio.host, "open")
        await asyncio.gather(*(sees(phone, "open") for phone in studio.phones))
        start_ms = clock_ms() + 100
        acks_ms += await asyncio.gather(
            *(_answer(phone, start_ms + random.uniform(0, 1000), random) for phone in studio.phones)
        )
        await asyncio.gather(*(sees(device, "closed") for device in (studio.host, *studio.phones)))
        asked_ms = clock_ms()
        await move(studio.host)
        await asyncio.gather(*(sees(phone, "revealed") for phone in studio.phones))
        reveals_ms.append(max(phone.phase_changed_ms for phone in studio.phones) - asked_ms)
    await studio.close()
    return {
        "answer_ack_ms_p50": percentile(acks_ms, 50),
        "answer_ack_ms_p99": percentile(acks_ms, 99),
        "reveal_to_last_phone_ms_p50": percentile(reveals_ms, 50),
        "reveal_to_last_phone_ms_max": percentile(reveals_ms, 100),
    }


async def _answer(phone: Device, when_ms: float, random: Random) -> float:
    await sleep_until(when_ms)
    question = phone.view["question"]
    pick = random.randrange(len(question["options"]))
    await phone.ok(
        "answer", match=phone.room["match"]["number"], play=question["play"], picks=[pick], once=f"{when_ms}"
    )
    return clock_ms() - when_ms
