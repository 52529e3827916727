"""Django's handler, made cheaper, since every request takes its time from the games in the same process."""

import asyncio
import contextlib
import sys
from collections.abc import AsyncIterator, Callable
from typing import IO, Any, cast

from asgiref.sync import sync_to_async
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.db import close_old_connections, connection
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotFound
from django.middleware.security import SecurityMiddleware
from servestatic.middleware import ServeStaticMiddleware

from rooms.pacing import give_way
from rooms.saving.database import DatabaseThread

# How long the games wait for the interpreter lock when a request's thread has it. Python's default is 5 ms.
SWITCH_SECONDS = 0.0002
# A request that takes longer is probably waiting for something, so the next one starts beside it.
TURN_SECONDS = 0.025
SPARE_THREADS = 4


class Pages(ASGIHandler):
    """Answers a request in one visit to a thread, which keeps its database connection for the next.

    Django's `handle` makes three visits to a new thread, and leaves the request and its answer in a cycle.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._spare: list[DatabaseThread] = []
        self._turn = asyncio.Lock()
        sys.setswitchinterval(SWITCH_SECONDS)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        with contextlib.suppress(RequestAborted), await self.read_body(receive) as body:
            gone = asyncio.ensure_future(receive())

            async def send_unless_gone(message: Any) -> None:
                if gone.done():
                    raise RequestAborted
                await send(message)

            try:
                async with self._take_turn():
                    if gone.done():
                        return
                    response = await self._visit(self._respond, scope, body)
                try:
                    await self.send_response(response, send_unless_gone)
                finally:
                    if response.streaming:
                        await self._visit(response.close)
            finally:
                gone.cancel()

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        with connection.execute_wrapper(_after_the_games):
            response: Any = refusal if request is None else self.get_response(request)
        # Either gives a pooled connection back. A stream is closed later, perhaps on another thread.
        close_old_connections() if response.streaming else response.close()
        return cast(HttpResponseBase, response)

    async def _visit[T](self, work: Callable[..., T], *args: object) -> T:
        thread = self._spare.pop() if self._spare else DatabaseThread("request")
        is_spare = False
        try:
            result = await sync_to_async(work, thread_sensitive=False, executor=thread.executor)(*args)
            # Not reached by a request that was cancelled, which may have left its view running.
            is_spare = len(self._spare) < SPARE_THREADS
            return result
        finally:
            self._spare.append(thread) if is_spare else thread.stop()

    @contextlib.asynccontextmanager
    async def _take_turn(self) -> AsyncIterator[None]:
        """Side by side, requests finish no sooner, and each is a rival to the games."""
        await self._turn.acquire()
        over = asyncio.get_running_loop().create_future()
        over.add_done_callback(lambda _: self._turn.release())
        timer = over.get_loop().call_later(TURN_SECONDS, over.cancel)
        try:
            yield
        finally:
            timer.cancel()
            over.cancel()


def _after_the_games[T](execute: Callable[..., T], query: str, *args: object) -> T:
    # A transaction may hold a lock that the games' checkpoints need.
    if connection.in_atomic_block or query.startswith("BEGIN"):
        return execute(query, *args)
    give_way()
    result = execute(query, *args)
    give_way()
    return result


class Files(ASGIHandler):
    """Static files, which need none of the other middleware."""

    def __init__(self) -> None:
        self._serve: Any = SecurityMiddleware(ServeStaticMiddleware(_no_such_file))

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self._serve(request)
        return response


async def _no_such_file(request: HttpRequest) -> HttpResponseBase:
    return HttpResponseNotFound("There is no such file.\n", content_type="text/plain")
