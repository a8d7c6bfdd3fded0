"""Settings, from the environment; docs/settings.md lists them. Importing this writes nothing."""

from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
import tzlocal
from django.core.exceptions import ImproperlyConfigured

from modeling.text.catalog import DEFAULT_ENCODER

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEMO = env.bool("BELLWETHER_DEMO", default=False)
HOME = Path(env.str("BELLWETHER_HOME", default="~/.bellwether")).expanduser().resolve()
if DEMO:
    HOME /= "demo"
# The demo never touches an operator's servers.
DATABASE_URL = "" if DEMO else env.str("DATABASE_URL", default="")
BROKER_URL = "" if DEMO else env.str("BROKER_URL", default="")
EMAIL_URL = "" if DEMO else env.str("EMAIL_URL", default="")

SUPPLIED_SECRET_KEY = env.str("BELLWETHER_SECRET_KEY", default="")
if DATABASE_URL and not SUPPLIED_SECRET_KEY:
    raise ImproperlyConfigured("With DATABASE_URL, set BELLWETHER_SECRET_KEY too.")
SECRET_KEY_FILE = HOME / "secret-key"
SECRET_KEY = SUPPLIED_SECRET_KEY or (
    SECRET_KEY_FILE.read_text() if SECRET_KEY_FILE.exists() else ""
)

DEBUG = env.bool("BELLWETHER_DEBUG", default=False)
PUBLIC_URL = env.str("BELLWETHER_URL", default="").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")

TIME_ZONE = env.str("BELLWETHER_TIME_ZONE", default="") or tzlocal.get_localzone_name() or "UTC"
USE_TZ = True
USE_I18N = False
FORMAT_MODULE_PATH = "surveillance.formats"

# Data that is this old when it is loaded is history, and is shown as of its own last day.
HISTORICAL_AFTER_DAYS = 0 if DEMO else 90
RUN_TIME_LIMIT_SECONDS = 60 * env.int("BELLWETHER_RUN_MINUTES", default=120)
TEXT_ENCODER = env.str("BELLWETHER_ENCODER", default=DEFAULT_ENCODER)
VOTES_PER_TEXT = env.int("BELLWETHER_VOTES_PER_TEXT", default=1)
POST_TEXT_DAYS = env.int("BELLWETHER_POST_TEXT_DAYS", default=14)

INSTALLED_APPS = [
    "modeling",
    "surveillance",
    "surveillance.accounts",
    "surveillance.sources",
    "surveillance.alerts",
    "surveillance.training",
    "surveillance.flu",
    "surveillance.air",
    "surveillance.searches",
    "inspections",
    "surveillance.posts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "leaflet",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "surveillance.middleware.DeclinedMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "surveillance.urls"
WSGI_APPLICATION = "surveillance.wsgi.application"
DATA_UPLOAD_MAX_MEMORY_SIZE = 25_000_000  # room for a full batch of posts; files don't count
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "surveillance.today.navigation.site",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "surveillance.templatetags.figures",
            ],
        },
    }
]
FORM_RENDERER = "surveillance.forms.Renderer"

if DATABASE_URL:
    DATABASES = {"default": env.db_url_config(DATABASE_URL)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "bellwether.sqlite3",
            "OPTIONS": {
                # The web process and the workers all write: they queue for the lock, and never
                # fail by upgrading a read to a write.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL",
            },
        }
    }

BROKER_FILE = None if BROKER_URL else HOME / "broker.sqlite3"
CELERY_BROKER_URL = BROKER_URL or f"sqla+sqlite:///{BROKER_FILE}"
CELERY_BROKER_TRANSPORT_OPTIONS = {} if BROKER_URL else {"connect_args": {"timeout": 30}}
CELERY_TASK_DEFAULT_QUEUE = "quick"
CELERY_TASK_IGNORE_RESULT = True  # rows in our own tables are the source of truth
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_TIMEZONE = TIME_ZONE

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "today"
# Cookies ignore the port, so the demo and a real site on one machine need different names.
SESSION_COOKIE_NAME = "bellwether-demo" if DEMO else "bellwether"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_VERBOSE = False

if EMAIL_URL:
    vars().update(env.email_url_config(EMAIL_URL))
WEBHOOK_HOSTS = env.list("BELLWETHER_WEBHOOK_HOSTS", default=[])
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = env.str("BELLWETHER_EMAIL_FROM", default="bellwether@localhost")

STATIC_URL = "/static/"
PLOTLY_JS = Path(str(find_spec("plotly").origin)).parent / "package_data"  # type: ignore[union-attr]
STATICFILES_DIRS = [ASSETS / "static", ("plotly", PLOTLY_JS)]
WHITENOISE_USE_FINDERS = True  # served from the installed packages, with no collectstatic

TILES_URL = env.str("BELLWETHER_TILES", default="https://tile.openstreetmap.org/{z}/{x}/{y}.png")
# OpenStreetMap refuses tile requests that don't say which site they are for.
SECURE_REFERRER_POLICY = "strict-origin-when-cross-origin"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # Plotly and Leaflet style their own elements
        "img-src": ["'self'", "data:", "blob:", urlsplit(TILES_URL).netloc.replace("{s}", "*")],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "base-uri": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "surveillance.accounts.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["surveillance.accounts.access.HasStatedRight"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "surveillance.api.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "surveillance.api.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Bellwether API",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "RunStatus": "modeling.models.Run.Status",
        "RunKind": "modeling.models.Run.Kind",
        "ImportStatus": "surveillance.sources.models.Import.Status",
        "DispatchStatus": "inspections.models.Dispatch.Status",
        "InspectionKind": "inspections.models.Inspection.Kind",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
