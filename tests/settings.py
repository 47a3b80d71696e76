"""The product's settings with a throwaway home. Set DATABASE_URL to run the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["CHIPLEADER_HOME"] = tempfile.mkdtemp(prefix="chipleader-test-")
os.environ["CHIPLEADER_DAILY_BACKUP"] = "0"
os.environ.pop("CELERY_BROKER_URL", None)
os.environ.pop("EMAIL_URL", None)
# Playwright's synchronous API runs an event loop in the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
atexit.register(shutil.rmtree, os.environ["CHIPLEADER_HOME"], ignore_errors=True)

from league.config.settings import *  # noqa: F403
from league.config.settings import DATABASES, HOME

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test's client would first list all the static files.
WHITENOISE_AUTOREFRESH = True
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock and wait as they do in a real install. It needn't survive a power cut.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
