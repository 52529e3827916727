"""Sets, rounds and questions, for the library and for hosts alike.

| `stage` | what the row is                                     | who sees it                         |
|---------|-----------------------------------------------------|-------------------------------------|
| hidden  | being written in batches, or waiting to be swept up | nobody                              |
| draft   | the copy that is edited                             | its shelf's devices, or the editors |
| edition | a frozen copy of a library draft, made to publish   | hosts whom the draft lets in        |
| draw    | random questions from restricted library sets       | hosts whom all of those let in      |

A host's own set has no editions: a match copies the draft.
"""

import json
import secrets
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from buzzr.rules import content
from buzzr.sets import limits
from rooms.identity import tokens

MODES = {
    "choice": "Multiple choice",
    "buzzer": "Buzzer",
    "typed": "Typed answer",
    "number": "Nearest number",
    "board": "Category board",
    "wager": "Final wager",
}
DIFFICULTIES = {"easy": "Easy", "medium": "Medium", "hard": "Hard"}
AGES = {"children": "Children", "teens": "Teens", "adults": "Adults", "family": "Family"}

POINTS = [MaxValueValidator(limits.POINTS)]
SECONDS = [MaxValueValidator(limits.SECONDS)]


def new_set_id() -> str:
    return secrets.token_hex(8)


class Unescaped(json.JSONEncoder):
    """SQLite stores JSON as it is written, and the admin's search could not find an escaped letter."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.ensure_ascii = False


class Shelf(models.Model):
    """One host's sets. Whoever has the secret can add their device to it."""

    secret = models.CharField(max_length=32, unique=True, default=tokens.issue, editable=False)
    created = models.DateTimeField(default=timezone.now, editable=False)
    # The editor urges the host to keep the link until they say that they have.
    link_kept = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = "host's shelf"
        verbose_name_plural = "hosts' shelves"

    def __str__(self) -> str:
        return f"Shelf {self.pk}"

    @property
    def secret_path(self) -> str:
        return reverse("sets:open", args=[self.secret])


class ShelfDevice(models.Model):
    shelf = models.ForeignKey(Shelf, models.CASCADE, related_name="devices")
    device = models.CharField("browser code", max_length=32)

    class Meta:
        verbose_name = "browser"
        constraints = [models.UniqueConstraint(fields=["device", "shelf"], name="sets_device_once_a_shelf")]

    def __str__(self) -> str:
        return self.device


class Upload(models.Model):
    """A file in the default storage. It never changes, so copies and editions share it."""

    name = models.CharField(max_length=64, primary_key=True)
    size = models.PositiveIntegerField()
    # Whose quota it counts against.
    shelf = models.ForeignKey(Shelf, models.SET_NULL, null=True, related_name="uploads")
    unused_since = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class QuestionSet(models.Model):
    class Stage(models.TextChoices):
        HIDDEN = "hidden"
        DRAFT = "draft"
        EDITION = "edition"
        DRAW = "draw"

    id = models.SlugField(max_length=100, primary_key=True, default=new_set_id, editable=False)
    stage = models.CharField(max_length=8, choices=Stage, default=Stage.DRAFT, editable=False)
    # None is the library.
    shelf = models.ForeignKey(Shelf, models.PROTECT, null=True, editable=False, related_name="sets")

    title = models.CharField(max_length=limits.NAME)
    description = models.TextField(max_length=limits.TEXT, blank=True)
    subject = models.CharField(max_length=limits.NAME, blank=True)
    difficulty = models.CharField(max_length=8, choices=DIFFICULTIES, blank=True)
    ages = models.CharField(max_length=8, choices=AGES, blank=True)

    edition = models.OneToOneField("self", models.SET_NULL, null=True, editable=False, related_name="draft")
    open_to_all = models.BooleanField(
        default=False, help_text="Anyone can then host it, copy it and read its answers, players included."
    )
    allowed_users = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    allowed_groups = models.ManyToManyField("auth.Group", blank=True, related_name="+")
    # The ids of the restricted sets that a draw took from. Unlike a relation, it outlasts their deletion.
    sources = models.JSONField(default=list, editable=False)

    # `store.touch` keeps these up to date. An edition keeps the time of the draft that it copies.
    edited = models.DateTimeField(default=timezone.now, editable=False)
    question_count = models.PositiveIntegerField("questions", default=0, editable=False)
    modes = models.CharField(max_length=64, blank=True, editable=False)
    size = models.PositiveBigIntegerField(default=0, editable=False)
    # None until somebody next asks.
    problem_count = models.PositiveIntegerField(null=True, editable=False)
    # An edition's title, subject and description, folded for search.
    words = models.TextField(blank=True, editable=False)

    class Meta:
        verbose_name = "set"

    def __str__(self) -> str:
        return self.title

    @property
    def shown(self) -> QuestionSet:
        """The copy that hosts get."""
        return self.edition or self

    @property
    def mode_keys(self) -> list[str]:
        return self.modes.split()

    @property
    def mode_names(self) -> list[str]:
        return [MODES[mode] for mode in self.mode_keys]


class Round(models.Model):
    set = models.ForeignKey(QuestionSet, models.CASCADE, related_name="rounds")
    position = models.PositiveIntegerField(default=0)
    name = models.CharField(max_length=limits.NAME, blank=True)
    mode = models.CharField(max_length=8, choices=MODES, default="choice")
    points = models.PositiveIntegerField(default=100, validators=POINTS)
    seconds = models.PositiveIntegerField(default=20, validators=SECONDS, help_text="0 is no timer.")

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.name or MODES[self.mode]


class Question(models.Model):
    """The fields mean what they do in `buzzr.rules.content.Question`."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="questions")
    position = models.PositiveIntegerField(default=0)
    prompt = models.TextField("question", max_length=limits.TEXT, blank=True)
    answers = models.JSONField(default=list, blank=True, encoder=Unescaped)
    options = models.JSONField(default=list, blank=True)
    explanation = models.TextField(max_length=limits.TEXT, blank=True)
    note = models.TextField("host's note", max_length=limits.TEXT, blank=True)
    image = models.ForeignKey(Upload, models.PROTECT, null=True, blank=True, related_name="+")
    audio = models.ForeignKey(Upload, models.PROTECT, null=True, blank=True, related_name="+")
    category = models.CharField(max_length=limits.NAME, blank=True)
    value = models.PositiveIntegerField("points", null=True, blank=True, validators=POINTS)
    seconds = models.PositiveIntegerField(null=True, blank=True, validators=SECONDS)
    # What the row counts for in a quota, in bytes.
    size = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.prompt[:80] or "New question"

    def save(self, **options: Any) -> None:
        self.size = weight_of(self)
        super().save(**options)


def weight_of(question: content.Question | Question) -> int:
    texts = (question.prompt, question.explanation, question.note, question.category)
    return limits.ROW_BYTES + len("".join((*texts, *question.answers, *question.options)).encode())


class SearchEntry(models.Model):
    """The folded words of a published question, in a table narrow enough to scan."""

    # The question's id. It is no foreign key, so that questions can be deleted without being fetched.
    id = models.BigIntegerField(primary_key=True)
    edition = models.ForeignKey(QuestionSet, models.CASCADE, related_name="+")
    words = models.TextField()

    def __str__(self) -> str:
        return self.words


class BuiltIn(models.Model):
    """A shipped set that has been installed. It outlives the set, so that a deleted one stays deleted."""

    slug = models.SlugField(max_length=100, primary_key=True)
    file_digest = models.CharField(max_length=64)
    # Of the set as it was installed: a draft that differs has been edited.
    content_digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.slug
