"""Attributes of game night's classes that were renamed."""

from operator import attrgetter

state = property(attrgetter("state"))
settings = property(attrgetter("settings"))
hosted = property(attrgetter("hosted"))
