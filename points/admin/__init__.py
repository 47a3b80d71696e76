from points.admin import exports, promotions
from points.admin.finals import periods
from points.admin.rules import pages
