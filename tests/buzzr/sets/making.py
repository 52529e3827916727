"""Sets, files and people for the tests of this folder."""

import io
import wave

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from buzzr.rules.content import Question, QuestionSet, Round
from buzzr.sets import publishing, shelves, store
from rooms.games import Starter
from rooms.identity import devices, tokens


def quiz(*questions, title="Rivers", mode="typed", **details):
    questions = questions or [Question("Which river flows through Cairo?", ["Nile", "The Nile"])]
    return QuestionSet(title, [Round("First", mode, list(questions))], **details)


def numbered(count, **fields):
    return [Question(f"What follows {n}?", [str(n + 1)], **fields) for n in range(count)]


def published(content=None, files=None, open_to_all=True):
    draft = store.save(content or quiz(), files)
    draft.open_to_all = open_to_all
    draft.save()
    publishing.publish(draft)
    return draft


def picture(size=(40, 30), kind="PNG", colour="red", **options):
    encoded = io.BytesIO()
    Image.new("RGB", size, colour).save(encoded, kind, **options)
    return encoded.getvalue()


def sound(frames=4000):
    encoded = io.BytesIO()
    with wave.open(encoded, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(n % 251 for n in range(frames)))
    return encoded.getvalue()


def upload(data, name="file"):
    return SimpleUploadedFile(name, data)


class Host(Client):
    """A browser with a device cookie."""

    def __init__(self):
        super().__init__()
        self.cookies[devices.COOKIE] = cookie = tokens.issue()
        self.device = tokens.digest(cookie)

    @property
    def starter(self):
        session = self.cookies.get(settings.SESSION_COOKIE_NAME)
        return Starter(self.device, session and session.value)

    @property
    def shelf(self):
        return shelves.home(self.device)

    def owns(self, content=None, files=None):
        return store.save(content or quiz(), files, self.shelf)

    def autosave(self, address, **fields):
        return self.post(address, fields, headers={"Accept": "text/plain"})


def first_question(stored):
    return stored.rounds.first().questions.first()


def prompts(stored):
    return [question.prompt for question in store.questions_of(store.load(stored))]
