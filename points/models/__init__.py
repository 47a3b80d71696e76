from points.models.rules import AwardRule, BoardRule, BountyRule, FinalRule, GameKind, PointTier, Promotion, RuleSet
from points.models.scores import Score, ScoreBook

__all__ = [
    "AwardRule",
    "BoardRule",
    "BountyRule",
    "FinalRule",
    "GameKind",
    "PointTier",
    "Promotion",
    "RuleSet",
    "Score",
    "ScoreBook",
]
