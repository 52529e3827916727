"""Anyone on the Wi-Fi can read plain http, so an admin's password is taken only over TLS or from loopback."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from rooms import addresses

PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via")


def from_loopback(request: HttpRequest) -> bool:
    """A proxy or a tunnel connects from loopback too, but adds a header or passes on the site's name."""
    return (
        not any(header in request.headers for header in PROXY_HEADERS)
        and addresses.is_loopback(request.META.get("REMOTE_ADDR", ""))
        and addresses.is_loopback(addresses.name_in(request.get_host()))
    )


def is_private(request: HttpRequest) -> bool:
    return request.is_secure() or from_loopback(request)


def address_of(request: HttpRequest) -> str:
    """Whom wrong passwords are counted against."""
    return addresses.network_of(request.META.get("REMOTE_ADDR", ""))


class Backend(ModelBackend):
    """Covers every sign-in form, not only the admin's own."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **more: Any,
    ) -> Any:
        user = super().authenticate(request, username, password, **more)
        return None if user and user.is_staff and request and not is_private(request) else user


class AdminPasswordMiddleware(MiddlewareMixin):
    """Says so before the password is typed."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        if request.resolver_match and request.resolver_match.namespace == "admin" and not is_private(request):
            message = (
                "Others on this network could read a password sent from here. Open the admin at "
                "localhost on the machine that runs Shindig, or over https through a proxy named in "
                "SHINDIG_TRUSTED_PROXIES."
            )
            return render(request, "message.html", {"title": "Not from here", "message": message}, status=403)
        return None
