"""Settings of the REST API: what it speaks, who may call it how often, and its schema."""

from config.environment import env

# For each address. A school shares one, so both are far above what its classes could use.
API_READS_A_MINUTE = env.int("SHINDIG_API_READS_A_MINUTE", 6000)
NEW_ROOMS_AN_HOUR = env.int("SHINDIG_NEW_ROOMS_AN_HOUR", 2000)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": [
        "rest_framework.renderers.JSONRenderer",
        "rest_framework.renderers.BrowsableAPIRenderer",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "rooms.rest.Negotiation",
    "DEFAULT_THROTTLE_CLASSES": ["rooms.rest.ReadThrottle"],
    # With no list, the schema's view copies any `?version=` into a header.
    "ALLOWED_VERSIONS": ["1"],
    "DEFAULT_SCHEMA_CLASS": "rooms.schema.Schema",
}

# Any site may read, without cookies. Opening a room is left out, because its answer holds a token.
CORS_URLS_REGEX = r"^/api/(?!rooms)"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD", "OPTIONS"]
CORS_ALLOW_HEADERS = ["accept", "if-none-match"]
CORS_EXPOSE_HEADERS = ["ETag", "Retry-After"]

SPECTACULAR_SETTINGS = {
    "TITLE": "Shindig",
    "DESCRIPTION": "Open rooms, and read boards, players, matches, games and question sets.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/",
    "PREPROCESSING_HOOKS": ["rooms.schema.with_final_slashes"],
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "tryItOutEnabled": True, "validatorUrl": None},
}
