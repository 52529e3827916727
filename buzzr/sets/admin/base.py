"""What the library's admin pages share: short transactions, and inlines a page at a time."""

from typing import Any

from adminsortable2.admin import CustomInlineFormSet, SortableAdminBase
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Model, QuerySet
from django.forms import Script
from django.http import HttpRequest, HttpResponse

from buzzr.sets import access, limits
from buzzr.sets.admin.merging import EditsOnlyForm
from buzzr.sets.models import Question, QuestionSet, Round
from rooms.contract import Refused

# Django takes a few milliseconds to draw a question's sixteen fields, and refuses a form of over 1,000.
ROWS_A_PAGE = 20
NEW_ROWS_AT_ONCE = 20
# The most that always fit a database's integer.
ID_DIGITS = 18


def library() -> QuerySet[QuestionSet]:
    """Hosts' sets, editions and unfinished imports never appear in the admin."""
    return access.drafts().filter(shelf=None)


class PagedFormSet(CustomInlineFormSet):  # type: ignore[misc]
    def __init__(self, *, page_number: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        rows = self.queryset
        self.page = Paginator(rows.values_list("pk", flat=True), ROWS_A_PAGE).get_page(page_number)
        self.page_range = list(self.page.paginator.get_elided_page_range(self.page.number, on_each_side=6))
        ids = list(self.page)
        if self.is_bound:
            # The rows that the page was showing, wherever they have moved since.
            sent = (self.data.get(f"{self.prefix}-{at}-id", "") for at in range(ROWS_A_PAGE))
            ids = [int(pk) for pk in sent if pk.isdecimal() and len(pk) <= ID_DIGITS]
        self.queryset: QuerySet[Any] = rows.filter(pk__in=ids)

    def clean(self) -> None:
        super().clean()
        more = sum(form.has_changed() for form in self.extra_forms) - len(self.deleted_forms)
        try:
            if self.model is Round:
                limits.check_counts(self.page.paginator.count + more, 0)
            else:
                limits.check_counts(0, self.instance.set.question_count + more)
        except Refused as refusal:
            raise ValidationError(refusal.message) from None

    def save(self, commit: bool = True) -> Any:
        # Dragging numbers the page's rows from 1, so hand them the page's own positions in that order.
        forms = [form for form in self.initial_forms if form.instance.pk]
        positions = sorted(form.initial["position"] for form in forms)
        dragged = sorted((form.instance for form in forms), key=lambda row: row.position or 0)
        for row, position in zip(dragged, positions, strict=True):
            row.position = position
        self.model.objects.bulk_update(dragged, ["position"])
        return super().save(commit)


class LibraryAdmin[M: Model](SortableAdminBase, admin.ModelAdmin[M]):  # type: ignore[misc]
    """Without Django's transaction round a whole page, uploads and all, which games would wait for."""

    form = EditsOnlyForm
    save_on_top = True
    show_full_result_count = False

    class Media:
        css = {"all": ["buzzr/sets/admin.css"]}
        js = [Script("buzzr/sets/admin.js", type="module")]

    def changeform_view(
        self, request: HttpRequest, object_id: Any = None, form_url: str = "", extra_context: Any = None
    ) -> Any:
        return self._changeform_view(request, object_id, form_url, extra_context)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        return self._delete_view(request, object_id, extra_context)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        with transaction.atomic():
            formset.save()

    def get_formset_kwargs(self, request: HttpRequest, obj: Any, inline: Any, prefix: str) -> dict[str, Any]:
        options = super().get_formset_kwargs(request, obj, inline, prefix)
        return {**options, "page_number": request.GET.get("page")}

    def response_change(self, request: HttpRequest, obj: M) -> HttpResponse:
        response: HttpResponse = super().response_change(request, obj)
        if "_continue" in request.POST:
            response["Location"] = request.get_full_path()
        return response

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Counts, where Django would fetch and list every question."""
        ids = [row.pk for row in objs]
        parent = {QuestionSet: "round__set__in", Round: "round__in", Question: "pk__in"}[self.model]
        counts = {"questions": Question.objects.filter(**{parent: ids}).count()}
        return [str(row) for row in objs], {str(self.opts.verbose_name_plural): len(ids)} | counts, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[M]) -> None:
        for row in queryset:
            self.delete_model(request, row)
