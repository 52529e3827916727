"""`/healthz`, and `/metrics` for Prometheus."""

import contextlib
import secrets

import msgspec
from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.urls import re_path
from django.utils.log import log_response

from rooms import registry
from rooms.cluster import leases
from rooms.cluster.metrics import Reading

# Most servers are never asked, and need not load the library.
lazy from config import prometheus


async def healthz(request: HttpRequest) -> HttpResponse:
    """A lone process plays on without its database. One of several cannot, since it needs its lease."""
    rooms = registry.current()
    if rooms.stopping or not rooms.tenancy.held.is_set():
        why = "stopping" if rooms.stopping else "waiting for the database"
        response = HttpResponse(f"{why}\n", content_type="text/plain", status=503)
        # Django would log an error each time that a load balancer asks.
        log_response("Not serving: %s", why, response=response, request=request, level="info")
        return response
    return HttpResponse("ok\n", content_type="text/plain")


async def metrics(request: HttpRequest) -> HttpResponse:
    """Every process's figures, since workers share a port and cannot be asked one by one."""
    if not settings.METRICS_TOKEN:
        return HttpResponse("Set SHINDIG_METRICS_TOKEN to serve metrics.\n", "text/plain", 404)
    given = request.headers.get("Authorization", "")
    if not secrets.compare_digest(given.encode(), f"Bearer {settings.METRICS_TOKEN}".encode()):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    rooms, readings = registry.current(), {}
    if rooms.relay:
        with contextlib.suppress(Error):
            async for process, reading in leases.running().values_list("pk", "reading"):
                # In a rolling deploy, another release may measure other things.
                with contextlib.suppress(msgspec.DecodeError):
                    readings[leases.address_of(process)] = msgspec.json.decode(reading, type=Reading)
    readings[leases.address_of(rooms.tenancy.process)] = rooms.reading()
    return prometheus.page(readings)


urlpatterns = [re_path(r"^healthz/?$", healthz), re_path(r"^metrics/?$", metrics)]
