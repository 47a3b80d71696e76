from points.admin import exports, payouts, promotions, seasons
from points.admin.finals import periods
from points.admin.rules import pages
