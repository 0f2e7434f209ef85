"""Django's settings, derived from Forkyard's. There is no SQL database."""

import secrets
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from forkyard import logs
from forkyard.settings.config import DAY, load_config

_config = load_config()

# Commands that start no engines, such as `spectacular`, have no home and sign nothing.
SECRET_KEY = _config.secret_key or secrets.token_urlsafe(50)
DEBUG = False
ALLOWED_HOSTS = list(_config.allowed_hosts)
if _config.trusted_proxies:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if _config.public_url.startswith("https://"):
    CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * DAY
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Without a proxy's word, every request would look plain, and be redirected for ever.
    SECURE_SSL_REDIRECT = bool(_config.trusted_proxies)
    SECURE_SSL_HOST = urlsplit(_config.public_url).netloc
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
    # Browsers' preload lists take months to leave, so joining one is the operator's own step.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

INSTALLED_APPS = ["rest_framework", "drf_spectacular", "drf_spectacular_sidecar"]
MIDDLEWARE = [
    "forkyard.web.common.tracing.traced",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "forkyard.web.common.middleware.own_origin_only",
]
ROOT_URLCONF = "forkyard.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [Path(__file__).parents[1] / "web/outside/templates"],
        "APP_DIRS": True,
    }
]
STATIC_URL = "/static/"
USE_I18N = False
TIME_ZONE = "UTC"
DATA_UPLOAD_MAX_MEMORY_SIZE = _config.body_bytes

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["forkyard.web.common.json_bodies.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["forkyard.web.common.json_bodies.JsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "forkyard.web.common.problems.api_exception_handler",
    "UNAUTHENTICATED_USER": None,
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Forkyard",
    "DESCRIPTION": (
        "Get a token from `POST /api/v1/visitors`, and send it as `Authorization: Bearer`. "
        "Errors are RFC 9457 problem documents. "
        "Follow a run on the WebSocket `/ws/runs/{id}?after=N`."
    ),
    "VERSION": version("forkyard"),
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "POSTPROCESSING_HOOKS": ["forkyard.web.common.openapi.add_components"],
}

LOGGING = logs.configuration(_config.log_level)
