"""Where things are kept, and the servers behind the site."""

from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
import tzlocal
from django.core.exceptions import ImproperlyConfigured

from surveillance.settings.environment import Environment, refuse

env = Environment()

PACKAGE = Path(__file__).resolve().parents[1]
# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEMO = env.bool("BELLWETHER_DEMO", default=False)
HOME = Path(env.str("BELLWETHER_HOME", default="") or "~/.bellwether").expanduser().resolve()
if DEMO:
    HOME /= "demo"
DATABASE_URL = env.url(
    "DATABASE_URL", ("postgresql", "postgres"), "postgresql://user:password@host/name"
)
BROKER_URL = env.url("BROKER_URL", ("redis", "rediss", "redis+socket"), "redis://host:6379/0")
EMAIL_URL = env.url("EMAIL_URL", environ.Env.EMAIL_SCHEMES, "smtp+tls://user:password@host:587")
if DEMO:  # which never touches an operator's servers
    DATABASE_URL = BROKER_URL = EMAIL_URL = ""

SUPPLIED_SECRET_KEY = env.str("BELLWETHER_SECRET_KEY", default="")
if DATABASE_URL and not SUPPLIED_SECRET_KEY:
    raise ImproperlyConfigured("With DATABASE_URL, set BELLWETHER_SECRET_KEY too.")
SECRET_KEY_FILE = HOME / "secret-key"
SECRET_KEY = SUPPLIED_SECRET_KEY or (
    SECRET_KEY_FILE.read_text() if SECRET_KEY_FILE.exists() else ""
)

DEBUG = env.bool("BELLWETHER_DEBUG", default=False)
PUBLIC_URL = env.url("BELLWETHER_URL", ("https", "http"), "https://health.example.org").rstrip("/")
if PUBLIC_URL and (urlsplit(PUBLIC_URL).path or not urlsplit(PUBLIC_URL).hostname):
    refuse("BELLWETHER_URL", "a host with no path, like https://health.example.org")
TIME_ZONE = env.str("BELLWETHER_TIME_ZONE", default="") or tzlocal.get_localzone_name() or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (KeyError, ValueError, OSError):
    refuse("BELLWETHER_TIME_ZONE", "a zone's name, like America/Chicago")
USE_TZ = True
USE_I18N = False
FORMAT_MODULE_PATH = "surveillance.formats"

INSTALLED_APPS = [
    "modeling",
    "surveillance",
    "surveillance.accounts",
    "surveillance.sources",
    "surveillance.sources.connectors",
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
    "django.forms",
    "axes",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "leaflet",
    "rest_framework",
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
    DATABASES = {"default": environ.Env.db_url_config(DATABASE_URL)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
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
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            },
        }
    }
# Kept open: SQLite can go on reading from a full disk, but can't be opened there afresh.
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}

TASK_APP = "surveillance.celery.app"
BROKER_FILE = None if BROKER_URL else HOME / "broker.sqlite3"
CELERY_BROKER_URL = BROKER_URL or f"sqla+sqlite:///{BROKER_FILE}"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 2} if BROKER_URL else {"connect_args": {"timeout": 30}}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # workers wait for it, however long it is away
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1}  # pages don't: a sweep sends it later
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_DEFAULT_QUEUE = "quick"
CELERY_TASK_IGNORE_RESULT = True  # rows in our own tables are the source of truth
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_TIMEZONE = TIME_ZONE

if EMAIL_URL:
    vars().update(environ.Env.email_url_config(EMAIL_URL))
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = env.str("BELLWETHER_EMAIL_FROM", default="bellwether@localhost")

STATIC_URL = "/static/"
PLOTLY_JS = Path(str(find_spec("plotly").origin)).parent / "package_data"  # type: ignore[union-attr]
STATICFILES_DIRS = [ASSETS / "static", ("plotly", PLOTLY_JS)]
WHITENOISE_USE_FINDERS = True  # served from the installed packages, with no collectstatic

TILES_URL = env.str("BELLWETHER_TILES", default="https://tile.openstreetmap.org/{z}/{x}/{y}.png")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "surveillance.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
