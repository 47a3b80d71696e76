"""The baseline rankings page: a live GROUP BY, rendered by django-tables2 with nothing around it."""

import os

import django_tables2 as tables
from django.http import HttpResponse
from django.urls import include, path

from benchmarks.baselines import live_ranking
from benchmarks.leagues import FIRST_DAY, LAST_DAY, SLUG
from league.models import League


class LiveTable(tables.Table):
    name = tables.Column(accessor="player__name")
    total = tables.Column()
    played = tables.Column()
    won = tables.Column()


def rankings(request):
    table = LiveTable(live_ranking(League.objects.get(slug=SLUG), FIRST_DAY, LAST_DAY))
    tables.RequestConfig(request, paginate={"per_page": 50}).configure(table)
    return HttpResponse(table.as_html(request))


def process_id(request):
    return HttpResponse(os.getpid())


urlpatterns = [path("baseline/", rankings), path("process/", process_id), path("", include("league.config.urls"))]
