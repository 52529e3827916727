from importlib.util import find_spec

from axes.models import AccessFailureLog, AccessLog
from django.contrib import admin
from django.urls import include, path

from config import errors, first_admin, monitoring, views
from rooms import games

admin.site.site_header = admin.site.site_title = "Shindig admin"
# Nothing is ever written to these.
admin.site.unregister([AccessFailureLog, AccessLog])

handler400, handler404 = errors.bad_request, errors.not_found

urlpatterns = [
    path("", views.home, name="home"),
    path("favicon.ico", views.favicon),
    *monitoring.urlpatterns,
    path("first-admin/<str:token>/", first_admin.create, name="first-admin"),
    path("admin/", admin.site.urls),
    *(
        path("", include(f"{app}.urls"))
        for app in ("leaderboard", "buzzr.sets", *(game.name for game in games.installed().values()))
        if find_spec(f"{app}.urls")
    ),
    path("", include("rooms.urls")),
]
