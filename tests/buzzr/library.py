"""Runs inside a test server's `manage.py shell`."""

import copy
import io
import wave

from PIL import Image

from buzzr.sets import media, publishing, store, uploads
from tests.buzzr.quiz import EVERY_MODE

LONG_PROMPT = "Which metal is liquid in a warm room? " + "Here is a clue that goes on and on. " * 24
LONG_OPTIONS = [
    "Perth, which is a very long way from all of the other big cities on this list",
    "Hobart, which is on an island to the south of the mainland, and rather small",
]


def publish():
    picture, sound = io.BytesIO(), io.BytesIO()
    Image.effect_mandelbrot((800, 600), (-2, -1.1, 1, 1.1), 40).save(picture, "PNG")
    with wave.open(sound, "wb") as clip:
        clip.setparams((1, 1, 8000, 0, "NONE", ""))
        clip.writeframes(b"\x80" * 8000 * 120)
    quiz = copy.deepcopy(EVERY_MODE)
    buzzer, choice = quiz.rounds[:2]
    buzzer.questions[0].audio = uploads.keep(media.clean("audio", sound.getvalue()), None).name
    buzzer.questions[1].prompt = LONG_PROMPT.strip()
    choice.questions[0].image = uploads.keep(media.clean("image", picture.getvalue()), None).name
    choice.questions[0].options[2:] = LONG_OPTIONS
    for each in quiz.rounds:
        each.seconds = 120
    stored = store.save_copy(quiz, open_to_all=True)
    publishing.publish(stored)
    return stored.pk
