from points.admin import promotions
from points.admin.rules import pages

__all__ = ["pages", "promotions"]
