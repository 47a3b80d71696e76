from points.models.exports import Export
from points.models.finals import Credit, DoorCheckIn, FinalPeriod, FrozenPlace, FrozenWins, SeatOverride
from points.models.rules import AwardRule, BoardRule, BountyRule, FinalRule, GameKind, PointTier, Promotion, RuleSet
from points.models.scores import Score, ScoreBook

__all__ = [
    "AwardRule",
    "BoardRule",
    "BountyRule",
    "Credit",
    "DoorCheckIn",
    "Export",
    "FinalPeriod",
    "FinalRule",
    "FrozenPlace",
    "FrozenWins",
    "GameKind",
    "PointTier",
    "Promotion",
    "RuleSet",
    "Score",
    "ScoreBook",
    "SeatOverride",
]
