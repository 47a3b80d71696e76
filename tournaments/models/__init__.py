from tournaments.models.adjustments import Adjustment
from tournaments.models.awards import Award
from tournaments.models.corrections import ChangeRequest, Correction, Dispute
from tournaments.models.games import Event, Finish, Game, Knockout, Wearer
from tournaments.models.identity import DistinctPair, PlayerMerge
from tournaments.models.imports import ColumnChoice, Import, ImportFile
from tournaments.models.news import Post
from tournaments.models.night import NightStep
from tournaments.models.pools import PoolEntry
from tournaments.models.promises import Promise
from tournaments.models.schedules import Schedule
from tournaments.models.sign_ups import Poster, SignUp
from tournaments.models.statements import HostRate, Statement, VenueRate
