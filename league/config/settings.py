"""One settings file, driven by the environment. docs/server/deployment.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from league.config.home import ASSETS, home_folder, secret_key
from league.config.hosts import _allowed_hosts, _typed_hosts
from league.config.mail import _mail_server, _sender, _site_url

env = environ.Env()
# An empty variable counts as not set, which is how Docker Compose passes on one that is missing.
env.ENVIRON = {name: value.strip() for name, value in os.environ.items() if value.strip()}


def _whole_number(name: str, default: int) -> int:
    if not (text := env.str(name, str(default))).isdecimal():
        raise ImproperlyConfigured(f"{name} is “{text}”. Use a whole number, such as {default}.")
    return int(text)


HOME = home_folder()
FIXTURES = ASSETS / "fixtures"
# Not through `env`, which takes a value that starts with $ for the name of another variable.
SECRET_KEY = os.environ.get("CHIPLEADER_SECRET_KEY") or secret_key(HOME)
DEBUG = env.bool("CHIPLEADER_DEBUG", False)
_HOSTS = _typed_hosts(env.str("CHIPLEADER_HOSTS", ""))

# On the internet the site stands behind a proxy that ends TLS. docs/server/security.md explains these.
HTTPS = env.bool("CHIPLEADER_HTTPS", False)
TRUSTED_PROXIES = _whole_number("CHIPLEADER_PROXIES", 1 if HTTPS else 0)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if TRUSTED_PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_SECONDS = _whole_number("CHIPLEADER_HSTS_DAYS", 180) * 86_400 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.bool("CHIPLEADER_HSTS_SUBDOMAINS", True)
CSRF_FAILURE_VIEW = "league.web.errors.csrf_failure"

# Links that are read away from the site start with this. docs/server/email.md explains these.
SITE_URL_IS_SET = bool(env.str("CHIPLEADER_URL", ""))
# With no name for the site, `serve` notes its address in this file, and links start with that.
ADDRESS_FILE = None if SITE_URL_IS_SET or _HOSTS or HTTPS else HOME / "address"
_SERVED_AT = ADDRESS_FILE.read_text() if ADDRESS_FILE and ADDRESS_FILE.exists() else ""
SITE_URL = _site_url(env.str("CHIPLEADER_URL", _SERVED_AT), _HOSTS, HTTPS)
ALLOWED_HOSTS = _allowed_hosts(_HOSTS, SITE_URL)
DEFAULT_FROM_EMAIL = _sender(env.ENVIRON.get("CHIPLEADER_FROM", ""), SITE_URL)
SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
EMAIL_TIMEOUT = 20
if SENDS_EMAIL:
    vars().update(_mail_server(env.str("EMAIL_URL")))

# Only the site's own files may run or load.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **dict.fromkeys(("default-src", "form-action"), ("'self'",)),
        **dict.fromkeys(("object-src", "base-uri", "frame-ancestors"), ("'none'",)),
        "img-src": ("'self'", "data:"),
    }
}
# Check-in reads players' cards with the camera.
PERMISSIONS_POLICY = {"camera": ["self"], "microphone": [], "geolocation": [], "payment": [], "usb": []}

INSTALLED_APPS = [
    "league",
    "tournaments",
    "points",
    "league.config.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "axes",
    "django_tables2",
    "import_export",
]

MIDDLEWARE = [
    "league.web.monitoring.monitor",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "league.web.busy.WaitingMiddleware",
    "league.web.busy.WaitingSessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django_permissions_policy.PermissionsPolicyMiddleware",
    "league.web.security.renew_logins",
    "league.access.throttling.ThrottledMiddleware",
    "tournaments.night.web.offline.login_cookie",
    "axes.middleware.AxesMiddleware",
]

# The only calls from a lower app to a higher one. Each of AFTER_WRITE gets the open write, before it commits.
AFTER_WRITE = [
    "tournaments.results.checks.locks.refuse_unchecked",
    "points.scores.rescoring.rescore_changed",
    "points.finals.games.links.unlink_changed",
    "points.finals.pools.ledger.note_days",
    "points.finals.games.results.check_heats",
    "points.finals.review.note_corrections",
    "tournaments.results.bounties.wearer_warnings.warn_about_wearers",
    "tournaments.results.games.drop_empty_events",
]
# Each gets the open write, a final's key and the period that has just been closed.
AFTER_CLOSING = ["points.invitations.inviting.invite_on_closing"]
SEND_PLAYER_MESSAGES = "points.site.own.messages.send_player_messages"
CARDS_HELD = "points.scores.cards.cards_held"
# These get it once, last of all, if it changed anything that standings depend on.
BEFORE_COMMIT = ["points.finals.games.links.link_games", "points.finals.pools.ledger.post_payouts"]
TITLE_HOLDERS = "points.finals.games.title_holders.TitleHolders"
DOOR_LIST = "points.finals.door.door_list_for_game"
CLOSED_PERIODS = "points.finals.effects.closed_periods"
EFFECTS = "points.finals.effects.effects_of"
POOL_IS_PER = "points.finals.pools.periods.pool_is_per"

ROOT_URLCONF = "league.config.urls"
WSGI_APPLICATION = "league.config.wsgi.application"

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
            ],
        },
    }
]

# `serve` sets the first, and starts that many threads and the second more. See league/core/database/waiting.py.
WORKING_THREADS = env.int("CHIPLEADER_WORKING_THREADS", 0)
WAITING_THREADS = env.int("CHIPLEADER_WAITING_THREADS", 10)
LOCK_WAIT_SECONDS = 5.0

DATABASES: dict[str, dict[str, Any]]
if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL")}
    # While the database is away a request waits ten seconds for it. The pool doubles its pause between attempts, so
    # it starts afresh after five seconds; otherwise it could sleep for minutes after the database is back.
    most = (WORKING_THREADS or 6) + WAITING_THREADS + 2
    pool = {"min_size": 1, "max_size": most, "timeout": 10, "reconnect_timeout": 5}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = pool
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "chipleader.sqlite3",
            "CONN_MAX_AGE": None,
            # SQLite has one writer. Taking its lock at the start of a transaction makes the others wait their
            # turn; the default mode fails them at once with "database is locked".
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 300,
                # The cache is in KB, and each of a web process's threads has one.
                "init_command": f"PRAGMA journal_mode=WAL; PRAGMA cache_size=-{1000 if WORKING_THREADS else 32000}",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "league.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_RESET_TIMEOUT = 3 * 3600
LOGIN_URL = "admin:login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# Players' links work once. `league.access.player_logins` gives each kind its own, shorter life.
SESAME_ONE_TIME, SESAME_MAX_AGE, SESAME_SIGNATURE_SIZE = True, timedelta(days=7), 16
SESAME_TOKENS = ["sesame.tokens_v2"]
# By name and address together, so that a stranger can't lock a manager out, nor one host a whole bar.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = "league.web.security.failure_limit"
AXES_CLIENT_IP_CALLABLE = "league.web.security.client_address"
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = AXES_ENABLE_RETRY_AFTER_HEADER = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
AXES_LOCKOUT_TEMPLATE = "league/accounts/locked_out.html"

TIME_ZONE = "UTC"
USE_I18N = False
FORMAT_MODULE_PATH = "league.config.formats"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "uploads"
BACKUPS = Path(env.str("CHIPLEADER_BACKUPS", "") or HOME / "backups").expanduser().resolve()
DAILY_BACKUP = env.bool("CHIPLEADER_DAILY_BACKUP", True)
# The game screen posts about fifteen fields for each player.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
# Above the importer's own limit, which has the clearer message.
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or "memory://"
CELERY_TASK_ALWAYS_EAGER = CELERY_BROKER_URL == "memory://"
CELERY_TASK_EAGER_PROPAGATES = True
CELERY_TASK_IGNORE_RESULT = True
# Workers wait for the broker for as long as it is away, and take one job at a time so that none sits behind a long one.
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_TASK_ACKS_LATE = True
CELERY_BEAT_SCHEDULE_FILENAME = str(HOME / "beat-schedule")
# Seconds between runs, for beat and for `league.jobs.scheduler` alike.
_SCHEDULE = {
    "league.sweep_jobs": 15,
    "points.start_daily_work": 60,
    "league.prune_jobs": 3600,
    "league.heartbeat": 15,
    "league.back_up": 300,
    "league.clear_logins": 3600,
    "league.send_email": 5,
    "league.prune_email": 3600,
    "tournaments.remind_hosts": 300,
    "points.store_boards": 5,
    "points.store_lists": 5,
    "points.send_player_messages": 20,
}
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds * 4}}
    for task, seconds in _SCHEDULE.items()
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "format": "%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s",
            "datefmt": "%Y-%m-%dT%H:%M:%S%z",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "chipleader": {"level": env.str("CHIPLEADER_LOG_LEVEL", "INFO").upper()},
        # Its warnings only repeat the request's own line. Its errors carry the traceback.
        "django.request": {"level": "ERROR"},
        # `league.web.errors` logs these, with the name of our own setting.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
