from points.admin import promotions
from points.admin.finals import periods
from points.admin.rules import pages

__all__ = ["pages", "periods", "promotions"]
from points.admin import exports

__all__ = ["exports", "pages", "promotions"]
