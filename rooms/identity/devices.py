"""A device is a random id in a long-lived cookie. Only its hash is ever stored or compared."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from rooms.identity import tokens

COOKIE = "shindig_device"
# Browsers cap a cookie's life at 400 days, so every page renews it.
COOKIE_SECONDS = 400 * 24 * 3600


def device_in(cookies: Mapping[str, str]) -> str | None:
    return tokens.digest(cookies[COOKIE]) if cookies.get(COOKIE) else None


def device_of(request: HttpRequest) -> str:
    """The device behind a request that has passed through the middleware."""
    return tokens.digest(request.COOKIES[COOKIE])


class DeviceMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        if not request.COOKIES.get(COOKIE):
            request.COOKIES[COOKIE] = tokens.issue()

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # A cross-site POST or embed arrives without the cookie, and must not replace it.
        is_own_page = request.method == "GET" and response.get("Content-Type", "").startswith("text/html")
        if is_own_page:
            response.set_cookie(
                COOKIE,
                request.COOKIES[COOKIE],
                max_age=COOKIE_SECONDS,
                httponly=True,
                samesite="Lax",
                secure=request.is_secure(),
            )
        return response
