"""Posting notices and recaps."""

import datetime
import re
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.core.names import tidy
from tournaments.models import Game, Post

# They come with text that is pasted from a word processor, and the feed's XML can't hold them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c]")


@admin.register(Post)
class PostAdmin(ScopedAdmin):
    regional_may = ScopedAdmin.managers_may
    venue_path = "venue"
    fields = ("title", "text", "venue", "night", "pinned_until")
    list_display = ("title", "posted_at", "venue", "pinned_until")
    list_select_related = ("venue",)
    search_fields = ("title", "text")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"list_title": "News"})

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        scope = require_scope(request)
        form = super().get_form(request, obj, change, **kwargs)
        # One with no venue is the whole league's.
        form.base_fields["venue"].required = scope.is_regional
        if scope.league.short_names:
            form.base_fields["text"].help_text += " Names are shown as you type them, so leave surnames out."
        return form

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields if require_scope(request).is_manager else self.fields[:-1]

    def store(self, write: Write, obj: Post, old: Post | None) -> None:
        obj.title = tidy(_UNPRINTABLE.sub("", obj.title))
        obj.text = _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", obj.text)).strip()
        _check(obj, old)
        obj.save()
        write.log("changed" if old else "posted", obj, snapshot(old) if old else None, snapshot(obj))


def _check(post: Post, old: Post | None) -> None:
    today = post.league.today()
    if not (post.title and post.text):
        raise Refused("A post needs both a title and some text.")
    if post.night and (old is None or (old.night, old.venue) != (post.night, post.venue)):
        if post.venue is None:
            raise Refused("Choose the venue whose night this is a recap of.")
        if not Game.objects.filter(event__venue=post.venue, event__date=post.night).exists():
            raise Refused(f"{post.venue} has no game on {post.night}. Check the date, or enter the result first.")
    if post.pinned_until and post.pinned_until < today and (old is None or old.pinned_until != post.pinned_until):
        raise Refused("The day until which it is pinned has already passed.")
    # As when Save is pressed twice. The same notice may be posted again another week.
    alike = post.league.posts.filter(title=post.title, text=post.text, venue=post.venue, night=post.night)
    if old is None and alike.filter(posted_at__gte=post.posted_at - datetime.timedelta(hours=12)).exists():
        raise Refused("This has just been posted.")
