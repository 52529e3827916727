"""Where things are kept: the data folder, the database, Redis and uploaded media."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import platformdirs

from config.environment import env

DATA_DIR = (
    Path(env.str("SHINDIG_DATA_DIR", "") or platformdirs.user_data_dir("shindig")).expanduser().resolve()
)
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=DATA_DIR).close()
except OSError as _error:
    sys.exit(f"Cannot write to {DATA_DIR} ({_error.strerror}): set SHINDIG_DATA_DIR to a folder of your own.")

# How long a process keeps its rooms after it was last heard from, and so how long a crash interrupts them.
LEASE_SECONDS = env.seconds("SHINDIG_LEASE_SECONDS", 3.0)
# Open rooms in all. There are about 80,000 codes, and the fewer in use the harder one is to guess.
MAX_ROOMS = env.int("SHINDIG_MAX_ROOMS", 20_000)
METRICS_TOKEN = env.str("SHINDIG_METRICS_TOKEN", "")

_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "shindig.sqlite3"}
if _url := env.str("DATABASE_URL", ""):
    _database = env.db_url_config(_url) if "://" in _url else {}
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    _database["CONN_MAX_AGE"] = None
    # REST framework imports these if it can, and with them 9 MB of PostgreSQL's driver.
    sys.modules.setdefault("django.contrib.postgres.fields", None)  # type: ignore[arg-type]
    # A deferred transaction that starts to write fails at once when another writer is active; an
    # immediate one waits its turn.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 5,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
    }
elif _database.get("ENGINE") == "django.db.backends.postgresql":
    _database["CONN_HEALTH_CHECKS"] = True
    _database["OPTIONS"] = {
        "connect_timeout": 3,
        # A database whose machine has vanished would otherwise hold a query for a quarter of an hour.
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 5,
        # Each slow request holds a thread, so without a pool a crowd uses up PostgreSQL's connections.
        # Giving up on reconnecting makes the next query try at once, where the pool would back off.
        "pool": {"min_size": 2, "max_size": 12, "timeout": 5, "reconnect_timeout": 1},
        **_database.get("OPTIONS", {}),
    }
else:
    sys.exit("DATABASE_URL must look like postgres://user:password@host/name or sqlite:////path/to/file.")
DATABASES = {"default": _database}

REDIS_URL = env.str("REDIS_URL", "")
CACHES: dict[str, Any] = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
CHANNEL_LAYERS: dict[str, Any] = {}
if REDIS_URL:
    if not REDIS_URL.startswith(("redis://", "rediss://", "unix://")):
        sys.exit("REDIS_URL must look like redis://host:6379/0.")
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "shindig",
        "OPTIONS": {"socket_timeout": 0.25, "socket_connect_timeout": 0.25},
    }
    # The core layer drops messages past a small capacity, and consumers that sit idle.
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 2, "socket_connect_timeout": 2}]},
    }

MEDIA_URL = "/media/"
MEDIA_ROOT = Path(env.str("SHINDIG_MEDIA_DIR", "") or DATA_DIR / "media")
STORAGES = {
    "default": env.json("SHINDIG_MEDIA_STORAGE", {"BACKEND": "django.core.files.storage.FileSystemStorage"}),
    "staticfiles": {"BACKEND": "rooms.pages.storage.BundlingStorage"},
}
