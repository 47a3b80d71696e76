"""The public site, the API and their filters, as they were called before."""

from operator import attrgetter

view = property(attrgetter("board_filter"))
