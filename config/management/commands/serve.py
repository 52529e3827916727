import io
import sys
from argparse import ArgumentParser
from functools import partial
from typing import Any

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connections

from config import assets, first_admin, server, startup, workers
from rooms import addresses


class Command(BaseCommand):
    help = "Bring the database up to date, then serve the games."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="0.0.0.0", help="the address to listen on (default: all)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--workers",
            dest="count",
            type=int,
            default=1,
            help="processes to run (more than 1 needs REDIS_URL)",
        )

    def get_check_kwargs(self, options: Any) -> Any:
        # The checks would open the database before `startup` has said what is wrong with it.
        return {"databases": []}

    def handle(self, *args: Any, host: str, port: int, count: int, **options: Any) -> None:
        if count < 1:
            raise CommandError("--workers must be 1 or more.")
        if count > 1 and not settings.REDIS_URL:
            raise CommandError(
                "Workers reach each other through Redis: set REDIS_URL, or leave out --workers."
            )
        startup.hold_data_folder()
        server.raise_open_file_limit()
        try:
            listener = server.listen(host, port)
        except (OSError, OverflowError) as error:
            why = str(error).partition(" (while")[0]
            raise CommandError(
                f"Cannot listen on {host}:{port} ({why}): try another --port or --host."
            ) from None
        addresses.listening_on = host
        startup.check_media()
        startup.check_redis()
        startup.migrate()
        startup.check_company()
        admin_path = first_admin.link()
        connections.close_all()
        announce = partial(self._announce, listener.getsockname()[1], admin_path)
        if count == 1:
            server.run(listener, announce)
        else:
            assets.collect_if_stale()
            workers.supervise(listener, host, count, announce)

    def _announce(self, port: int, admin_path: str | None) -> None:
        local = f"http://localhost:{port}"
        origins = addresses.origins("http", f"localhost:{port}")
        if origins:
            self._print_qr(origins[0])
            self.stdout.write(f"Shindig is on at {origins[0]}")
            for other in origins[1:]:
                self.stdout.write(f"         also at {other}")
        else:
            self.stdout.write(f"Shindig is on at {local}, where only this machine can reach it.")
        if admin_path and settings.PUBLIC_URL:
            # A site's output goes to a log, which is no place for the link's token.
            self.stdout.write("\nTo create the admin, run: shindig createsuperuser")
        elif admin_path:
            self.stdout.write(f"\nTo create the admin, open this on this machine:\n{local}{admin_path}")
        self.stdout.write(f"\nData is kept in {settings.DATA_DIR}. Press Ctrl+C to stop.")
        self.stdout.flush()

    def _print_qr(self, link: str) -> None:
        drawing = io.StringIO()
        segno.make_qr(link).terminal(drawing, compact=True, border=2)
        # A log file in a legacy encoding has no block characters.
        encoding = sys.stdout.encoding
        self.stdout.write(drawing.getvalue().encode(encoding, "replace").decode(encoding))
