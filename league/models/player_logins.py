from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models

from league.models.players import Player


class PlayerLogin(AbstractBaseUser):
    """How a player signs in. It is not a `User`, so no page of the admin can ever take it for one.

    Its `password` is an unusable one, and replacing that ends its sessions and links. It stays with its record through
    a merge, and then leads to the player who was kept.
    """

    player = models.OneToOneField(Player, models.CASCADE, related_name="login")
    # In the league's time zone. Empty until a link has been used.
    first_signed_in = models.DateField(null=True)
    # An address that the player gave, until they have used the link that was sent to it.
    new_email = models.EmailField(blank=True)
    asked_to_be_anonymised = models.DateTimeField(null=True)
    # What the player knows already. `points.site.own.messages` writes and reads it.
    told = models.JSONField(default=dict)

    USERNAME_FIELD = "player"

    def __str__(self) -> str:
        return f"the login of {self.player}"

    @property
    def current_player(self) -> Player:
        return self.player.merged_into or self.player
