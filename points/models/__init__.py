from league.rules.models import RuleSet
from points.models.exports import Export
from points.models.finals import Credit, DoorCheckIn, FinalPeriod, FrozenPlace, FrozenWins, SeatOverride
from points.models.invitations import SeatInvitation
from points.models.pools import FrozenPayout, FrozenPool, LedgerPayout, Payment
from points.models.scores import Score, ScoreBook, StoredBoard
from points.models.stored_lists import StoredList
