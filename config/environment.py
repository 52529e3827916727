"""Reads environment variables. A bad value stops the command with one sentence."""

import sys
from typing import Any

import environ


class Environment(environ.Env):  # type: ignore[misc]
    def get_value(self, var: str, *args: Any, **options: Any) -> Any:
        try:
            value = super().get_value(var, *args, **options)
        except ValueError as error:
            sys.exit(f"{var} cannot be read ({error}): correct it, or unset it.")
        return [item.strip() for item in value] if isinstance(value, list) else value


env = Environment()
