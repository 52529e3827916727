from django.urls import path, re_path

from rooms import api, views
from rooms.identity import codes

urlpatterns = [
    re_path(r"^api/rooms/?$", api.Rooms.as_view()),
    path("join/", views.find, name="find-room"),
    path("new/<slug:label>/", views.new, name="new-room"),
    path("play/<slug:label>/", views.quick_play, name="quick-play"),
    path("qr.svg", views.qr, name="qr"),
    re_path(rf"^(?P<code>{codes.PATTERN})/?$", views.room, name="room"),
]
