"""A game is a Django app whose `AppConfig` subclasses `Game`. Installing the app is all the registering."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, ClassVar

from django.apps import AppConfig, apps
from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest
from msgspec import Struct

from rooms.contract import Bot, Policy, Rules


@dataclass(frozen=True)
class Starter:
    """Whoever starts a match, so that `Game.load_setup` can check what they may use."""

    device: str | None = None
    session_key: str | None = None

    @cached_property
    def user(self) -> Any:
        """The signed-in Django user, or an anonymous one. It queries the database."""
        request = HttpRequest()
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(self.session_key)
        return auth.get_user(request)


class Game(AppConfig):
    """The app also has `routing.py`, optionally `urls.py`, the template `<label>/room.html`, and the static
    files `<label>/game.js` and `<label>/cover.svg`.

    Import this module, not this name, in an `apps.py`: Django wants exactly one `AppConfig` there.
    """

    title: ClassVar[str]
    tagline: ClassVar[str]
    rules: ClassVar[Rules[Any]]
    # What the host may choose in the lobby. Every field has a default, and everyone in the room sees them.
    settings: ClassVar[type[Struct]]
    min_players: ClassVar[int] = 1

    # Sockets are probed every two seconds times this. A game that judges nobody's timing needs fewer.
    probe_spacing: ClassVar[float] = 1

    bot: ClassVar[Bot | None] = None
    # The first is the default.
    bot_levels: ClassVar[tuple[str, ...]] = ("normal",)
    # Bots fill a Quick Play room to this many seats. Zero means the game has no Quick Play.
    quick_play_seats: ClassVar[int] = 0

    # Sends its scripts as one file. They must then keep to the forms in docs/architecture.md.
    bundled: ClassVar[bool] = False

    @property
    def script(self) -> str:
        return f"{self.label}/game.js"

    @property
    def cover(self) -> str:
        return f"{self.label}/cover.svg"

    def policy(self, settings: Any) -> Policy:
        raise NotImplementedError

    def settings_for(self, players: int) -> dict[str, object]:
        """Settings to change when a room of this many turns to this game."""
        return {}

    def load_setup(self, settings: Any, starter: Starter) -> object:
        """What `Rules.start` gets. It runs off the event loop, may use the ORM and may raise `Refused`."""
        return settings


def installed() -> dict[str, Game]:
    return {config.label: config for config in apps.get_app_configs() if isinstance(config, Game)}


def socket_routes() -> list[Any]:
    return [
        route
        for game in installed().values()
        for route in import_module(f"{game.name}.routing").websocket_urlpatterns
    ]
