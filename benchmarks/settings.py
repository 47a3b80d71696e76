"""The product's settings, with the baseline's page beside its own so that one server answers both."""

from league.config.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.urls"
