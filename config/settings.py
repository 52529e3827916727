"""Every setting has a safe default; docs/configuration.md lists the environment variables."""

import sys
from datetime import timedelta
from importlib.metadata import entry_points
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from django.utils.csp import CSP

from config.environment import env
from config.secret import stored_secret
from config.settings_api import *  # noqa: F403
from config.settings_storage import *  # noqa: F403
from config.settings_storage import DATA_DIR

# Lets annotated code write `ModelAdmin[Question]`.
django_stubs_ext.monkeypatch()

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DEBUG = env.bool("SHINDIG_DEBUG", False)
SECRET_KEY = env.str("SHINDIG_SECRET_KEY", "") or stored_secret(DATA_DIR / "secret-key")

PUBLIC_URL = env.origin("SHINDIG_PUBLIC_URL")
_public = urlsplit(PUBLIC_URL)

# Django's list cannot say "any private address", so config.hosts checks every request and socket instead.
ALLOWED_HOSTS = ["*"]
HOST_NAMES = env.list("SHINDIG_HOST_NAMES", default=[]) + ([_public.hostname] if PUBLIC_URL else [])
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []

# Addresses or networks whose X-Forwarded-For and X-Forwarded-Proto are believed.
TRUSTED_PROXIES = env.networks("SHINDIG_TRUSTED_PROXIES")

_tls = _public.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _tls
# Without a trusted proxy every request looks like plain http, and redirecting it would never end.
SECURE_SSL_REDIRECT = _tls and bool(TRUSTED_PROXIES)
SECURE_SSL_HOST = _public.netloc
SECURE_REDIRECT_EXEMPT = ["^healthz", "^metrics", "^first-admin/"]
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if _tls else 0
# Browsers ignore this header over plain http, and log an error about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _tls else None
# These ask for HSTS on every subdomain and in browsers' preload list, which is the domain owner's choice.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

MAX_SOCKETS = env.int("SHINDIG_MAX_SOCKETS", 10_000)
MAX_SOCKETS_AN_ADDRESS = env.int("SHINDIG_MAX_SOCKETS_AN_ADDRESS", 2500)

# A larger body waits on disk, so that many at once take little memory.
FILE_UPLOAD_MAX_MEMORY_SIZE = 128 * 1024

PROBE_SECONDS = env.seconds("SHINDIG_PROBE_SECONDS", 2.0)
SILENCE_SECONDS = env.seconds("SHINDIG_SILENCE_SECONDS", 15.0)

# Text and media, for each host with no account and for all of them together.
HOST_QUOTA_MB = env.float("SHINDIG_HOST_QUOTA_MB", 200)
ALL_HOSTS_QUOTA_MB = env.float("SHINDIG_ALL_HOSTS_QUOTA_MB", 5000)

INSTALLED_APPS = [
    "config",
    # Importing daphne loads Twisted, which only `runserver` needs.
    *(["daphne"] if "runserver" in sys.argv else []),
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.humanize",
    "servestatic",
    "django.contrib.staticfiles",
    "adminsortable2",
    "axes",
    "corsheaders",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "rooms",
    "rooms.moderation",
    "leaderboard",
    "collector",
    "buzzr",
    "buzzr.sets",
    "trainheist",
    *(entry.value for entry in entry_points(group="shindig.games")),
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "rooms.identity.devices.DeviceMiddleware",
    "config.passwords.AdminPasswordMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.csp",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "config.passwords.Backend"]
# By name and address together, so that a pupil cannot lock a teacher out from elsewhere.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "config.passwords.address_of"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
# It would keep every sign-in's address for ever.
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "config/locked_out.html"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

USE_TZ = True
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS_DIR / "static"]

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "script-src": [CSP.SELF, CSP.NONCE],
    "img-src": [CSP.SELF, "data:", "blob:"],
    "media-src": [CSP.SELF, "blob:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Warnings about 404s quote the path, and a path can hold a secret link.
        "django.request": {"level": "ERROR"},
        # Any visitor could fill the log with these tracebacks. The answer names the limit.
        **{
            f"django.security.{excess}": {"level": "CRITICAL"}
            for excess in ("RequestDataTooBig", "TooManyFieldsSent", "TooManyFilesSent")
        },
        "axes": {"level": "ERROR"},
        # In an outage these log a traceback a second. Shindig logs one line.
        "channels_redis.pubsub": {"level": "CRITICAL"},
        "psycopg.pool": {"level": "ERROR"},
    },
}
