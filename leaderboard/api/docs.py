"""The schema and its docs page. Their generator is slow to import, so it loads on first use."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase
lazy from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView


def schema(request: HttpRequest) -> HttpResponseBase:
    return SpectacularAPIView.as_view()(request)


def page(request: HttpRequest) -> HttpResponseBase:
    view = SpectacularSwaggerSplitView.as_view(
        url_name="leaderboard:schema", template_name="leaderboard/docs.html"
    )
    return view(request)
