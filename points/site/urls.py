import datetime

from django.urls import include, path, register_converter
from django.urls.converters import IntConverter, SlugConverter

from league.models.leagues import RESERVED_SLUGS
from points.site.branding import views
from points.site.news import views as news
from points.site.sharing import embed, feeds, link_preview, tv
from points.site.views import (
    accounts,
    champions,
    disputes,
    finals,
    front,
    game,
    home,
    pools,
    rankings,
    results,
    robots,
    scoring,
    venues,
)
from points.site.views.players import card, player, search, versus


class LeagueConverter(SlugConverter):
    def to_python(self, value: str) -> str:
        if value in RESERVED_SLUGS:
            raise ValueError
        return value


class IdConverter(IntConverter):
    # No more than a database's integers hold.
    regex = "[0-9]{1,18}"


class _DateConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> datetime.date:
        return datetime.date.fromisoformat(value)

    def to_url(self, value: datetime.date | str) -> str:
        return str(value)


register_converter(_DateConverter, "date")
register_converter(LeagueConverter, "league")
register_converter(IdConverter, "id")

app_name = "site"
urlpatterns = [
    path("", front.front, name="front"),
    path("robots.txt", robots.robots, name="robots"),
    path("accounts/login/", accounts.Login.as_view(), name="login"),
    path("accounts/logout/", accounts.Logout.as_view(), name="logout"),
    path("<league:slug>/", home.home, name="home"),
    path("<league:slug>/rankings/", rankings.rankings, name="rankings"),
    path("<league:slug>/rankings.<slug:format>", rankings.rankings_file, name="rankings-file"),
    path("<league:slug>/players/", search.search, name="search"),
    path("<league:slug>/players/<id:pk>/", player.player, name="player"),
    path("<league:slug>/players/<id:pk>/finals/", player.am_i_in, name="chances"),
    path("<league:slug>/players/<id:pk>/card/", card.card, name="card"),
    path("<league:slug>/players/<id:pk>/versus/", versus.rivals, name="rivals"),
    path("<league:slug>/players/<id:pk>/versus/<id:other>/", versus.versus, name="versus"),
    path("<league:slug>/games/", results.results, name="results"),
    path("<league:slug>/games/<id:pk>/", game.game, name="game"),
    path("<league:slug>/something-wrong/", disputes.dispute, name="dispute"),
    path("<league:slug>/something-wrong/<slug:token>/", disputes.answer, name="dispute-answer"),
    path("<league:slug>/finals/<path:key>/", finals.final, name="final"),
    path("<league:slug>/pools/<path:key>/", pools.pool, name="pool"),
    path("<league:slug>/news/", news.news, name="news"),
    path("<league:slug>/news/<id:pk>/", news.post, name="post"),
    path("<league:slug>/news.atom", news.feed, name="news-feed"),
    path("<league:slug>/champions/", champions.champions, name="champions"),
    path("<league:slug>/venues/", venues.venues, name="venues"),
    path("<league:slug>/venues/<id:pk>/", venues.venue, name="venue"),
    path("<league:slug>/venues/<id:pk>/calendar.ics", feeds.calendar, name="venue-calendar"),
    path("<league:slug>/calendar.ics", feeds.calendar, name="calendar"),
    path("<league:slug>/scoring/", scoring.scoring, name="scoring"),
    path("<league:slug>/tv/", tv.tv, name="tv"),
    path("<league:slug>/tv/<slug:token>/", tv.tv, name="tv-link"),
    path("<league:slug>/embed/", embed.embed, name="embed"),
    path("<league:slug>/preview.png", link_preview.preview, name="preview"),
    path("", include("points.site.own.urls")),
    path("<league:slug>/theme.css", views.theme, name="theme"),
    path("<league:slug>/icon.svg", views.icon, name="icon"),
    path("<league:slug>/logo", views.logo, name="logo"),
]
