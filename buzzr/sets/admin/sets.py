"""Library sets: details, rounds, access, publishing, import and export."""

from typing import Any

from adminsortable2.admin import SortableTabularInline
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from buzzr.sets import problems, publishing, store
from buzzr.sets.admin.base import NEW_ROWS_AT_ONCE, ROWS_A_PAGE, LibraryAdmin, PagedFormSet, library
from buzzr.sets.admin.merging import EditsOnlyForm
from buzzr.sets.admin.questions import TEXTS
from buzzr.sets.models import QuestionSet, Round
from buzzr.sets.views import exporting, importing
from rooms.contract import Refused

PROBLEMS_SHOWN = 200
STATUSES = {
    "draft": ("Draft", Q(edition=None)),
    "changed": ("Published, with unpublished changes", Q(edition__edited__lt=F("edited"))),
    "published": ("Published", Q(edition__edited=F("edited"))),
}


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(key, label) for key, (label, _) in STATUSES.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[QuestionSet]) -> QuerySet[QuestionSet]:
        status = STATUSES.get(self.value() or "")
        return queryset.filter(status[1]) if status else queryset


class RoundInline(SortableTabularInline):  # type: ignore[misc]
    model = Round
    form = EditsOnlyForm
    formset = PagedFormSet
    template = "admin/sets/paged_tabular.html"
    fields = ("name", "mode", "points", "seconds", "contents", "shown")
    readonly_fields = ("contents",)
    extra = 0
    max_num = ROWS_A_PAGE + NEW_ROWS_AT_ONCE

    def get_queryset(self, request: HttpRequest) -> QuerySet[Round]:
        return Round.objects.annotate(question_count=Count("questions")).order_by("position", "id")

    @admin.display(description="Questions")
    def contents(self, part: Round) -> str:
        if not part.pk:
            return "Save, then add questions"
        address = reverse("admin:sets_round_change", args=[part.pk])
        return format_html(
            '<a href="{}" class="changelink">Edit questions ({})</a>',
            address,
            part.question_count,  # type: ignore[attr-defined]
        )


@admin.register(QuestionSet)
class SetAdmin(LibraryAdmin[QuestionSet]):
    inlines = [RoundInline]
    formfield_overrides = TEXTS
    fieldsets = (
        (
            None,
            {"fields": ("title", "description", ("subject", "difficulty", "ages"), "status", "readiness")},
        ),
        (
            "Who may host it",
            {
                "fields": ("open_to_all", "allowed_users", "allowed_groups", "shown"),
                "description": "Whoever can host a set can read its answers. Changes here apply at once.",
            },
        ),
    )
    readonly_fields = ("status", "readiness")
    filter_horizontal = ("allowed_users", "allowed_groups")
    list_display = ("title", "subject", "question_count", "status", "open_to_all", "edited")
    list_filter = (StatusFilter, "open_to_all", "subject", "difficulty", "ages")
    search_fields = ("title", "subject", "description")
    ordering = ("-edited",)
    actions = ("publish", "unpublish", "duplicate")

    def get_queryset(self, request: HttpRequest) -> QuerySet[QuestionSet]:
        return library().select_related("edition")

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("import/", guard(self.import_view), name="sets_import"),
            path("<slug:set_id>/export.<slug:extension>", guard(self.export_view), name="sets_export"),
            *super().get_urls(),
        ]

    @admin.display
    def status(self, draft: QuestionSet) -> str:
        if not draft.edition:
            return STATUSES["draft"][0]
        return STATUSES["changed" if draft.edition.edited < draft.edited else "published"][0]

    @admin.display(description="Checks")
    def readiness(self, draft: QuestionSet) -> str:
        if draft._state.adding:
            return "Save the set, then add its questions."
        found = store.problems_in(draft)
        rounds = list(draft.rounds.values_list("pk", flat=True))
        rows = [(problem, _address(problem, rounds)) for problem in found[:PROBLEMS_SHOWN]]
        return render_to_string("admin/sets/problems.html", {"rows": rows, "more": len(found) - len(rows)})

    def save_model(self, request: HttpRequest, draft: QuestionSet, form: Any, change: bool) -> None:
        # Only the form's own columns, so that a publish meanwhile is not undone.
        draft.save(update_fields=[*store.DETAILS, "open_to_all"] if change else None)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if set(form.changed_data) & set(store.DETAILS) or any(rows.has_changed() for rows in formsets):
            store.touch(form.instance)

    def response_change(self, request: HttpRequest, draft: QuestionSet) -> HttpResponse:
        one = library().filter(pk=draft.pk)
        for action in (self.publish, self.unpublish):
            if f"_{action.__name__}" in request.POST:
                action(request, one)
                return redirect(request.get_full_path())
        if "_duplicate" in request.POST and self.has_add_permission(request):
            return self.duplicate(request, one)
        return super().response_change(request, draft)

    def delete_model(self, request: HttpRequest, draft: QuestionSet) -> None:
        store.delete(draft)

    @admin.action(description="Publish selected sets", permissions=["change"])
    def publish(self, request: HttpRequest, drafts: QuerySet[QuestionSet]) -> None:
        for draft in drafts:
            try:
                publishing.publish(draft)
            except Refused as refusal:
                messages.error(request, f"Not published. {refusal.message}")
                continue
            self.log_change(request, draft, "Published.")
            audience = "everyone" if draft.open_to_all else "the signed-in hosts whom you allow"
            messages.success(request, f"Published “{draft}” to {audience}.")

    @admin.action(description="Unpublish selected sets", permissions=["change"])
    def unpublish(self, request: HttpRequest, drafts: QuerySet[QuestionSet]) -> None:
        for draft in drafts:
            publishing.unpublish(draft)
            self.log_change(request, draft, "Unpublished.")
            messages.success(request, f"Unpublished “{draft}”.")

    @admin.action(description="Duplicate selected sets", permissions=["add"])
    def duplicate(self, request: HttpRequest, drafts: QuerySet[QuestionSet]) -> HttpResponse:
        copies = [store.duplicate(store.load(draft)) for draft in drafts]
        for copy in copies:
            self.log_addition(request, copy, "Duplicated.")
            messages.success(request, f"Made the draft “{copy}”.")
        if len(copies) == 1:
            return redirect("admin:sets_questionset_change", copies[0].pk)
        return redirect("admin:sets_questionset_changelist")

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            return importing.answer(request, lambda: None, "admin:sets_questionset_change")
        context = self.admin_site.each_context(request) | importing.LIMITS
        return render(
            request, "admin/sets/import.html", context | {"title": "Import questions", "opts": self.opts}
        )

    def export_view(self, request: HttpRequest, set_id: str, extension: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            return exporting.download(store.load(get_object_or_404(library(), pk=set_id)), extension)
        except Refused as refusal:
            messages.error(request, refusal.message)
            return redirect("admin:sets_questionset_change", set_id)


def _address(problem: problems.Problem, rounds: list[int]) -> str:
    if not problem.round:
        return ""
    address = reverse("admin:sets_round_change", args=[rounds[problem.round - 1]])
    page, row = divmod(problem.question - 1, ROWS_A_PAGE)
    return f"{address}?page={page + 1}#questions-{row}" if problem.question else address
