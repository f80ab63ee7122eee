"""Settings, all driven by the environment."""

from pathlib import Path
from urllib.parse import quote, urlsplit

import environ
from celery.schedules import crontab
from csp.constants import NONE, SELF

from matchmaker.secret import kept_secret

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent

HOME = Path(env.str("MATCHMAKER_HOME", "~/.matchmaker")).expanduser().resolve()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = env.str("MATCHMAKER_SECRET_KEY", "") or kept_secret(HOME / "secret_key")
DEBUG = env.bool("MATCHMAKER_DEBUG", False)

# Web

PUBLIC_URL = (env.str("MATCHMAKER_URL", "") or "http://127.0.0.1:8000").rstrip("/")
_public = urlsplit(PUBLIC_URL)
if _public.scheme not in ("http", "https") or not _public.hostname or any(_public[2:]):
    raise SystemExit(f"MATCHMAKER_URL must look like https://meet.example.org, with no path: {PUBLIC_URL}")
ALLOWED_HOSTS = [_public.hostname, "127.0.0.1", "localhost"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.lower()]
if _public.scheme == "https":  # which a proxy in front provides
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _public.netloc
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains, and preloading, would bind the owner's other sites too.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Sign-in attempts are counted for each visitor's address, which proxies append to X-Forwarded-For.
ALLAUTH_TRUSTED_PROXY_COUNT = int(env.str("MATCHMAKER_PROXIES", "") or _public.scheme == "https")
METRICS_KEY = env.str("MATCHMAKER_METRICS_KEY", "")
ROOT_URLCONF = "matchmaker.urls"
WSGI_APPLICATION = "matchmaker.wsgi.application"

INSTALLED_APPS = [
    "matchmaker.jobs",
    "matchmaker.people",
    "matchmaker.safety",
    "matchmaker.connect",
    "matchmaker.accounts",
    "matchmaker.pages",
    "matchmaker.matching",
    "matchmaker.training",
    "matchmaker.transfer",
    "matchmaker.demo",
    "matchmaker.rounds",
    "matchmaker.api",
    "matchmaker.console",
    "matchmaker.ops",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "allauth",
    "allauth.account",
    "ninja",
]
MIDDLEWARE = [
    "matchmaker.ops.middleware.answer_probes",
    "matchmaker.ops.middleware.time_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "matchmaker.ops.bodies.limit_bodies",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout has them beside it.
        "DIRS": [PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "matchmaker.pages.access.context",
            ]
        },
    }
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # serves from the packages, so there is no collectstatic step

TIME_ZONE = env.str("MATCHMAKER_TIME_ZONE", "UTC")
USE_I18N = False

# Data

DATABASE_URL = env.str("DATABASE_URL", "") or f"sqlite:///{quote(str(HOME / 'matchmaker.sqlite3'))}"
DATABASES = {"default": env.db_url_config(DATABASE_URL) | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # Readers never wait, and a writer queues for its turn at the start instead of failing halfway.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA mmap_size=2147483648",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STORAGES = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": HOME / "files"},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := env.str("MATCHMAKER_S3_BUCKET", ""):  # boto3 reads the AWS_ variables itself
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": _bucket, "max_memory_size": 8 * 2**20},
    }

# Background work

REDIS_URL = env.str("REDIS_URL", "")
QUEUE_FILE = HOME / "queue.sqlite3"
CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{QUEUE_FILE}"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # a worker waits out any outage
if REDIS_URL:  # but a request does not
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # none is affected; unset, it warns
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # the sweep queues again what a broker outage lost
CELERY_TIMEZONE = TIME_ZONE
CELERY_BEAT_SCHEDULE = {
    "sweep-mail": {"task": "matchmaker.connect.tasks.send_mail", "schedule": 15, "options": {"expires": 15}},
    "sweep-jobs": {"task": "matchmaker.jobs.tasks.sweep_jobs", "schedule": 30, "options": {"expires": 30}},
    "keep-snapshot-fresh": {
        "task": "matchmaker.training.tasks.keep_snapshot_fresh",
        "schedule": 60,
        "options": {"expires": 60},
    },
    "inspect-folders": {
        "task": "matchmaker.ops.tasks.inspect_folders",
        "schedule": 60,
        "options": {"expires": 60},
    },
    "tidy-up": {"task": "matchmaker.ops.tasks.tidy_up", "schedule": crontab(minute="10")},
    "sweep-rounds": {
        "task": "matchmaker.rounds.tasks.sweep_rounds",
        "schedule": 30,
        "options": {"expires": 30},
    },
    "delete-old-files": {
        "task": "matchmaker.console.tasks.delete_old_files",
        "schedule": crontab(minute="20"),
    },
    "retrain-nightly": {
        "task": "matchmaker.training.tasks.retrain_if_changed",
        "schedule": crontab(hour="3", minute="30"),
    },
}
# Each kind of job: the function that does it, and the Celery queue that it waits in.
JOB_KINDS = {
    "retrain": ("matchmaker.training.work.retrain", "training"),
    "snapshot": ("matchmaker.training.work.snapshot", "training"),
    "round": ("matchmaker.rounds.work.advance", "default"),
    "import": ("matchmaker.console.transfers.import_files", "default"),
    "export": ("matchmaker.console.transfers.export", "default"),
    "invite": ("matchmaker.console.inviting.invite", "default"),
}

# Accounts, mail and rate limits

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_ADAPTER = "matchmaker.accounts.adapter.Adapter"
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_RATE_LIMITS = {"signup": "120/m/ip", "login": "120/m/ip"}  # a whole event may share one address
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_SESSION_REMEMBER = True

EMAIL_URL = env.str("EMAIL_URL", "")  # without one, no mail is sent
if EMAIL_URL:
    globals().update(env.email_url_config(EMAIL_URL))
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if EMAIL_URL else "none"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or f"matchmaker@{urlsplit(PUBLIC_URL).hostname}"

CACHES = {"default": {"BACKEND": "matchmaker.safety.cache.SharedCache"}}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "matchmaker.ops.logs.Discreet",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "celery.beat": {"level": "CRITICAL"},  # workers report a lost broker; beat adds pages for each task
    },
}
