from league.models.api_keys import ApiKey
from league.models.audit import AuditEntry
from league.models.hosts import Host
from league.models.jobs import DailyRun, Job
from league.models.leagues import League, Season
from league.models.mail import Email, OptOut, Topic
from league.models.player_logins import PlayerLogin
from league.models.players import Player, PlayerAlias, Suspension
from league.models.rules import Promotion
from league.models.staff import Invitation, Staff, User
from league.models.throttles import Throttle
from league.models.venues import Region, Venue, VenueAlias
