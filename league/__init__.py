"""Who plays, where, and by what rules."""

from league.old_names import install

install()
