"""Renamed attributes of the game screen and of attendance figures."""

from operator import attrgetter

words = property(attrgetter("vocabulary"))
doubts = property(attrgetter("questions"))
nights = property(attrgetter("events"))
