from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from config import startup


class Command(createsuperuser.Command):
    """Works before the first `serve` too."""

    def execute(self, *args: Any, **options: Any) -> Any:
        startup.migrate()
        return super().execute(*args, **options)
