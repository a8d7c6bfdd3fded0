"""Who gets in, and how: sign-in, the browser's protections and the API."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from surveillance.settings.core import DEMO, PUBLIC_URL, TILES_URL, env
from surveillance.settings.environment import refuse

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

BEHIND_TLS = PUBLIC_URL.startswith("https:")
if BEHIND_TLS:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]  # for a monitor on this machine
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# For waitress, which then takes the client's address and scheme from this peer and no other.
PROXY = env.str("BELLWETHER_PROXY", default="127.0.0.1" if BEHIND_TLS else "")
try:
    if PROXY not in ("", "*"):
        PROXY = str(ip_address(PROXY))
except ValueError:
    refuse("BELLWETHER_PROXY", "one IP address, or *")
PROXY_OPTIONS = (
    {"trusted_proxy": PROXY, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    if PROXY
    else {}
)

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "surveillance.middleware.NulMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "surveillance.accounts.sessions.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "surveillance.middleware.DeclinedMiddleware",
    "axes.middleware.AxesMiddleware",
]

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
# The stored session lasts this long after its last use; the cookie, until the browser closes.
SESSION_COOKIE_AGE = 60 * env.int("BELLWETHER_IDLE_MINUTES", default=60, least=2)
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
PASSWORD_RESET_TIMEOUT = 3600
OIDC_ISSUER = "" if DEMO else env.url("BELLWETHER_OIDC_ISSUER", ["https"], "https://id.example.org")
OIDC_CLIENT_ID = env.str("BELLWETHER_OIDC_CLIENT_ID", default="")
OIDC_CLIENT_SECRET = env.str("BELLWETHER_OIDC_CLIENT_SECRET", default="")
if OIDC_ISSUER and not (OIDC_CLIENT_ID and OIDC_CLIENT_SECRET and PUBLIC_URL):
    refuse("BELLWETHER_OIDC_ISSUER", "set with its _CLIENT_ID, _CLIENT_SECRET and BELLWETHER_URL")
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True  # the audit trail has it
AXES_VERBOSE = False

# OpenStreetMap refuses tile requests that don't say which site they are for.
SECURE_REFERRER_POLICY = "strict-origin-when-cross-origin"
# The two <style> elements that Plotly adds: an empty one, and its map library's.
PLOTLY_STYLES = [
    "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='",
    "'sha256-+T/hjl2XrgJTzSRmeB5fsPRFBPiVBrjXputZE8EKXwg='",
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", *PLOTLY_STYLES],
        "style-src-attr": ["'unsafe-inline'"],  # Plotly sets its labels' text with attributes
        "object-src": ["'none'"],
        "img-src": ["'self'", "data:", "blob:", urlsplit(TILES_URL).netloc.replace("{s}", "*")],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "base-uri": ["'none'"],
    }
}

API_CALLS_PER_MINUTE = env.int("BELLWETHER_API_PER_MINUTE", default=600, least=1)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "surveillance.accounts.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["surveillance.accounts.access.HasStatedRight"],
    "DEFAULT_THROTTLE_CLASSES": ["surveillance.accounts.limits.ApiThrottle"],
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
    # Links inside its buttons confuse screen readers, and its colours for code are too faint.
    "SWAGGER_UI_SETTINGS": {"deepLinking": False, "syntaxHighlight": False},
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # choices stay with their field: many are named `kind` or `status`
}
