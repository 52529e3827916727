"""Django's handler, made cheaper, since every request takes its time from the games in the same process."""

import asyncio
import sys
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotFound
from django.middleware.security import SecurityMiddleware
from servestatic.middleware import ServeStaticMiddleware

from rooms.saving.database import DatabaseThread

# How long the games wait for the interpreter lock when a request's thread has it. Python's default is 5 ms.
SWITCH_SECONDS = 0.0001
# A request that takes longer is probably waiting for something, so the next one starts beside it.
TURN_SECONDS = 0.025
SPARE_THREADS = 4


class Pages(ASGIHandler):
    """Runs the middleware and the view in one visit to a thread, which keeps its connection for the next."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._spare: list[DatabaseThread] = []
        self._turn = asyncio.Lock()
        sys.setswitchinterval(SWITCH_SECONDS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        thread = self._spare.pop() if self._spare else DatabaseThread("request")
        is_spare = False
        try:
            async with ThreadSensitiveContext(executor=thread.executor):
                await self.handle(scope, receive, send)
            # A request that was cancelled may have left its view running.
            is_spare = len(self._spare) < SPARE_THREADS
        finally:
            self._spare.append(thread) if is_spare else thread.stop()

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        """Requests take turns. Side by side they finish no sooner, and each is a rival to the games."""
        await self._turn.acquire()
        over = asyncio.get_running_loop().create_future()
        over.add_done_callback(lambda _: self._turn.release())
        timer = over.get_loop().call_later(TURN_SECONDS, over.cancel)
        try:
            return await sync_to_async(self.get_response)(request)
        finally:
            timer.cancel()
            over.cancel()


class Files(ASGIHandler):
    """Static files, which need none of the other middleware."""

    def __init__(self) -> None:
        self._serve: Any = SecurityMiddleware(ServeStaticMiddleware(_no_such_file))

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self._serve(request)
        return response


async def _no_such_file(request: HttpRequest) -> HttpResponseBase:
    return HttpResponseNotFound("There is no such file.\n", content_type="text/plain")
