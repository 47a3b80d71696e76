from django.contrib import admin

from league.admin.base import ScopedAdmin
from league.models import Season


@admin.register(Season)
class SeasonAdmin(ScopedAdmin):
    list_display = fields = ("name", "start", "end")
