"""Rounds with their questions inline, and the questions of the whole library."""

from typing import Any, cast

from adminsortable2.admin import SortableStackedInline
from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet, TextField
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from buzzr.sets import batches, limits, media, ordering, store, uploads
from buzzr.sets.admin.base import NEW_ROWS_AT_ONCE, ROWS_A_PAGE, LibraryAdmin, PagedFormSet, library
from buzzr.sets.admin.merging import EditsOnlyForm
from buzzr.sets.forms import TEXT_BOX, QuestionForm
from buzzr.sets.models import Question, Round, Upload
from rooms.contract import Refused

TEXTS: dict[Any, Any] = {TextField: TEXT_BOX}
QUESTION_FIELDS = (
    "prompt",
    ("options", "answers"),
    ("category", "value", "seconds"),
    ("explanation", "note"),
    ("picture", "sound"),
    "shown",
)


class MediaInput(forms.ClearableFileInput):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        field = forms.FileInput(self.attrs).render(name, None, attrs, renderer)
        if not isinstance(value, str):
            return format_html('<div class="media-field">{}</div>', field)
        tag = '<img src="{}" alt="The picture" loading="lazy">'
        if not value.endswith(".webp"):
            tag = '<audio src="{}" controls preload="none"></audio>'
        return format_html(
            '<div class="media-field">{}<label><input type="checkbox" name="{}"> Remove</label>{}</div>',
            format_html(tag, uploads.url(value)),
            self.clear_checkbox_name(name),
            field,
        )


class AdminQuestionForm(EditsOnlyForm, QuestionForm):
    picture = forms.FileField(required=False, widget=MediaInput({"accept": "image/*,.heic"}))
    sound = forms.FileField(label="Audio", required=False, widget=MediaInput({"accept": "audio/*"}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(picture=self.instance.image_id, sound=self.instance.audio_id)

    def clean_picture(self) -> None:
        self._take("picture", "image")

    def clean_sound(self) -> None:
        self._take("sound", "audio")

    def _take(self, field: str, kind: media.Kind) -> None:
        sent = self.cleaned_data[field]
        upload: Upload | None = None
        if isinstance(sent, UploadedFile):
            try:
                upload = uploads.keep(uploads.clean(kind, sent), shelf=None)
            except Refused as refusal:
                raise ValidationError(refusal.message) from None
        if upload or sent is False:
            setattr(self.instance, kind, upload)


class QuestionInline(SortableStackedInline):  # type: ignore[misc]
    model = Question
    form = AdminQuestionForm
    formset = PagedFormSet
    formfield_overrides = TEXTS
    template = "admin/sets/paged_stacked.html"
    fields = QUESTION_FIELDS
    extra = 0
    max_num = ROWS_A_PAGE + NEW_ROWS_AT_ONCE
    show_change_link = True


def set_link(part: Round) -> str:
    address = reverse("admin:sets_questionset_change", args=[part.set_id])
    return format_html('<a href="{}"><bdi>{}</bdi></a>', address, part.set.title)


@admin.register(Round)
class RoundAdmin(LibraryAdmin[Round]):
    inlines = [QuestionInline]
    fields = ("in_set", ("name", "mode"), ("points", "seconds"), "shown")
    readonly_fields = ("in_set",)
    list_display = ("__str__", "in_set", "mode", "points", "seconds")
    list_filter = ("mode",)
    search_fields = ("name", "set__title")
    ordering = ("set__title", "position")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Round]:
        return Round.objects.filter(set__in=library()).select_related("set").order_by(*self.ordering)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # A round is added on its set's page.

    @admin.display(description="Set")
    def in_set(self, part: Round) -> str:
        return set_link(part)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if form.has_changed() or any(rows.has_changed() for rows in formsets):
            store.touch(form.instance.set)

    def response_post_save_change(self, request: HttpRequest, part: Round) -> Any:
        return redirect("admin:sets_questionset_change", part.set_id)

    def delete_model(self, request: HttpRequest, part: Round) -> None:
        batches.delete(part.questions.all())
        part.delete()
        store.touch(part.set)


class SingleQuestionForm(AdminQuestionForm):
    number = forms.IntegerField(
        required=False, min_value=1, max_value=limits.QUESTIONS, help_text="Its place in the round."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["number"] = ordering.number_of(self.instance)
        if field := cast("forms.ModelChoiceField[Round] | None", self.fields.get("round")):
            field.queryset = self.instance.round.set.rounds.all()


@admin.register(Question)
class QuestionAdmin(LibraryAdmin[Question]):
    form = SingleQuestionForm
    formfield_overrides = TEXTS
    fields = ("in_set", ("round", "number"), *QUESTION_FIELDS)
    readonly_fields = ("in_set",)
    list_display = ("__str__", "key", "category", "in_set")
    list_filter = (
        "round__mode",
        ("image", admin.EmptyFieldListFilter),
        ("audio", admin.EmptyFieldListFilter),
    )
    list_per_page = 50
    search_fields = ("prompt", "answers", "category")
    ordering = ("-id",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Question]:
        return Question.objects.filter(round__set__in=library()).select_related("round__set")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # A question is added on its round's page.

    @admin.display(description="Set")
    def in_set(self, question: Question) -> str:
        return set_link(question.round)

    @admin.display(description="Answer")
    def key(self, question: Question) -> str:
        return " / ".join(question.answers)[:80]

    def save_model(self, request: HttpRequest, question: Question, form: Any, change: bool) -> None:
        if {"round", "number"} & set(form.changed_data):
            ordering.place(question, form.cleaned_data.get("number", form.initial["number"]))
        else:
            question.save()
        if form.has_changed():
            store.touch(question.round.set)

    def delete_model(self, request: HttpRequest, question: Question) -> None:
        question.delete()
        store.touch(question.round.set)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Question]) -> None:
        sets = list(library().filter(pk__in=queryset.values("round__set")))
        batches.delete(queryset)
        for stored in sets:
            store.touch(stored)
