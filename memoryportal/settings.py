"""Everything an operator can change comes from the environment: see docs/operating.md."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from memoryportal import environment
from memoryportal.core import limits

django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = environment.data_dir()
MODELS_DIR = environment.folder("MEMORYPORTAL_MODELS_DIR")
BASE_URL = environment.base_url()
LLM_URL = environment.address("MEMORYPORTAL_LLM_URL")
LLM_MODEL = env.str("MEMORYPORTAL_LLM_MODEL", default="").strip()
LLM_KEY = env.str("MEMORYPORTAL_LLM_KEY", default="").strip()
LLM_TIMEOUT = environment.whole_number("MEMORYPORTAL_LLM_TIMEOUT", 4)
WRITE_RATE = environment.whole_number("MEMORYPORTAL_WRITE_RATE", 600)
WORKER_TIMEOUT = environment.whole_number("MEMORYPORTAL_WORKER_TIMEOUT", 90)

DEBUG = env.bool("MEMORYPORTAL_DEBUG", default=False)
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.BODY
# Whole files and vaults arrive on these paths.
IMPORT_PATHS = ("/api/v1/imports", "/api/v1/vault")
IMPORT_MAX_SIZE = limits.IMPORT_BODY

ALLOWED_HOSTS: list[str] = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    str(urlsplit(BASE_URL).hostname),
    *env.list("MEMORYPORTAL_ALLOWED_HOSTS", default=[]),
]
CSRF_FAILURE_VIEW = "memoryportal.site.pages.stale_form"
CSRF_TRUSTED_ORIGINS = [BASE_URL]
BEHIND_HTTPS = BASE_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_HTTPS
if BEHIND_HTTPS:
    SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SILENCED_SYSTEM_CHECKS = [
        "security.W008",  # `behind_https` redirects instead, and cannot loop as that setting does
        "security.W021",  # browsers' preload list binds a whole domain, which is not ours to enter
    ]
# Cookies ignore the port, so the default names would clash with other Django sites on localhost.
SESSION_COOKIE_NAME = "memoryportal_session"
CSRF_COOKIE_NAME = "memoryportal_csrf"

INSTALLED_APPS = [
    "memoryportal",
    "memoryportal.workspaces",
    "memoryportal.background",
    "memoryportal.learning",
    "memoryportal.vault",
    "memoryportal.projects",
    "memoryportal.mcp",
    "memoryportal.site",
    "memoryportal.sso",
    "memoryportal.oauth",
    "memoryportal.webhooks",
    "memoryportal.pull_requests",
    "topics",
    "notes",
    "conflicts",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "guardian",
    "rest_framework",
]

MIDDLEWARE = [
    "memoryportal.server.proxy.behind_https",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "memoryportal.api.errors.refuse_large_bodies",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "memoryportal.site.middleware.guard_pages",
    "memoryportal.admin.middleware.mount_admin",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "memoryportal.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the checkout's top-level folder inside the package.
        "DIRS": [PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "memoryportal.site.sign_in.context",
            ],
        },
    },
]
FORM_RENDERER = "memoryportal.core.forms.Renderer"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that no install needs collectstatic

AUTH_USER_MODEL = "workspaces.User"
AUTHENTICATION_BACKENDS = [
    "memoryportal.site.sign_in.PasswordSwitchBackend",
    "memoryportal.site.lockout.LockOutBackend",
    "django.contrib.auth.backends.ModelBackend",
    "guardian.backends.ObjectPermissionBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
ANONYMOUS_USER_NAME = None
LOGIN_URL = "portal:login"
LOGIN_REDIRECT_URL = "portal:index"
LOGOUT_REDIRECT_URL = "portal:login"
PASSWORD_RESET_TIMEOUT = 60 * 60

# Together: an address alone would lock out an office, and a name alone lets anyone lock it.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_HANDLER = "memoryportal.site.lockout.CountingHandler"
AXES_USERNAME_CALLABLE = "memoryportal.site.lockout.counted_name"
AXES_CLIENT_IP_CALLABLE = "memoryportal.site.lockout.counted_address"
AXES_LOCKOUT_CALLABLE = "memoryportal.site.lockout.locked_out"
AXES_SENSITIVE_PARAMETERS: list[str] = []  # the log may say whose account is tried, and from where
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("tr", "Türkçe")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
TIME_ZONE = "UTC"

SENDS_EMAIL = bool(env.str("MEMORYPORTAL_EMAIL_URL", default=""))
if SENDS_EMAIL:
    vars().update(env.email_url("MEMORYPORTAL_EMAIL_URL"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("MEMORYPORTAL_EMAIL_FROM", default="memoryportal@localhost")

OIDC_ISSUER = env.str("MEMORYPORTAL_OIDC_ISSUER", default="").strip()
OIDC_CLIENT_ID = env.str("MEMORYPORTAL_OIDC_CLIENT_ID", default="").strip()
OIDC_CLIENT_SECRET = env.str("MEMORYPORTAL_OIDC_CLIENT_SECRET", default="").strip()
USES_PASSWORDS = environment.switch("MEMORYPORTAL_PASSWORDS", default=True)
environment.check_sign_in(OIDC_ISSUER, OIDC_CLIENT_ID, passwords=USES_PASSWORDS)
# Blank while OAuth is off, which also stops the tokens that it gave.
OAUTH_RESOURCE = environment.oauth_resource(BASE_URL, on=environment.switch("MEMORYPORTAL_OAUTH"))
METRICS_TOKEN = env.str("MEMORYPORTAL_METRICS_TOKEN", default="").strip()
WEBHOOK_NETWORKS = environment.networks("MEMORYPORTAL_WEBHOOK_NETWORKS")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["memoryportal.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["memoryportal.api.authentication.MayRead"],
    "DEFAULT_THROTTLE_CLASSES": ["memoryportal.api.authentication.WriteRate"],
    "DEFAULT_PARSER_CLASSES": ["memoryportal.api.parsers.AnyBodyAsJSON"],
    "DEFAULT_RENDERER_CLASSES": ["memoryportal.api.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "memoryportal.api.parsers.AlwaysJSON",
    "DEFAULT_SCHEMA_CLASS": "memoryportal.api.schema.PortalSchema",
    "EXCEPTION_HANDLER": "memoryportal.api.errors.handle_exception",
    "FORMAT_SUFFIX_KWARG": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Memory Portal",
    "DESCRIPTION": "One lasting memory for a team's AI agents.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "PREPROCESSING_HOOKS": ["memoryportal.api.schema.without_trailing_slashes"],
    "POSTPROCESSING_HOOKS": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

Q_CLUSTER = {
    "name": "memoryportal",
    "orm": "default",
    "broker_class": "memoryportal.background.broker.JobBroker",
    # One worker that is never recycled, because it holds the models.
    "workers": 1,
    "recycle": 10**9,
    "queue_limit": 1,
    "timeout": WORKER_TIMEOUT,
    "retry": 4 * WORKER_TIMEOUT,
    "poll": 0.1,
    "catch_up": False,
    "ack_failures": True,
    "save_limit": -1,
    "log_level": "WARNING",
}
# Task: minutes between its runs.
SCHEDULED_TASKS = {
    "notes.recall.usage.roll_up_runs": 1,
    "notes.tasks.mark_stale_notes": 60,
    "memoryportal.retention.prune_runs": 60,
    "notes.embeddings.renew_outdated": 15,
    "memoryportal.learning.tasks.forget_silent": 24 * 60,
    "notes.tasks.archive_ended_notes": 1,
    "memoryportal.retention.prune_tables": 60,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {
        "console": {"class": "memoryportal.core.logs.DiscreetHandler", "formatter": "plain"}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "memoryportal": {"level": "INFO"},
        # Its warnings quote the path of each refused request, which can hold what was refused.
        "django.request": {"level": "ERROR"},
        "django": {"handlers": [], "level": "WARNING"},
    },
}
