"""The chip cards that players hold. Game night asks through the `CARDS_HELD` setting."""

from collections.abc import Collection

from django.db.models import Sum

from league.models import League
from points.models import Score


def cards_held(league: League, players: Collection[int]) -> dict[int, int]:
    scores = Score.objects.live(league).filter(player__in=players).exclude(cards=0)
    return dict(scores.values_list("player").annotate(Sum("cards")))
