import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "league.config.settings")

application = get_wsgi_application()
# Loads every view, which the first visitor would otherwise wait a second for.
reverse("site:front")
# What is loaded by now stays, so the garbage collector need not look through it again and again.
gc.freeze()
