"""Bearer secrets. They are long and random, so one fast hash is enough to store them."""

import hashlib
import secrets


def issue() -> str:
    return secrets.token_urlsafe(18)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()[:32]
