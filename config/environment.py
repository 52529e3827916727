"""Reads environment variables. A bad value stops the command with one sentence."""

import ipaddress
import math
import re
import sys
from typing import Any, NoReturn

import environ

_ORIGIN = re.compile(r"https?://(\[[0-9a-f:]+\]|[a-z0-9.-]+)(:[0-9]{1,5})?")


def _stop(var: str, why: object) -> NoReturn:
    sys.exit(f"{var} cannot be read ({why}): correct it, or unset it.")


class Environment(environ.Env):  # type: ignore[misc]
    def get_value(self, var: str, *args: Any, **options: Any) -> Any:
        try:
            value = super().get_value(var, *args, **options)
        except ValueError as error:
            _stop(var, error)
        if isinstance(value, int | float) and not 0 <= value < math.inf:
            _stop(var, "it must be a number from 0 up")
        return [item.strip() for item in value] if isinstance(value, list) else value

    def seconds(self, var: str, default: float) -> float:
        return float(self.float(var, default)) or _stop(var, "it must be more than 0")

    def origin(self, var: str) -> str:
        """In lower case, as browsers send it."""
        origin: str = self.str(var, "").strip().rstrip("/").lower()
        if origin and not _ORIGIN.fullmatch(origin):
            _stop(var, "it must look like https://play.example.org, with no path")
        return origin

    def networks(self, var: str) -> list[str]:
        """uvicorn would take a name and never match it, and `*` as leave to believe anyone."""
        try:
            return [str(ipaddress.ip_network(item, strict=False)) for item in self.list(var, default=[])]
        except ValueError as error:
            _stop(var, error)


env = Environment()
