"""The `wearers` column, with which an export says on whom the bounties that place themselves fell."""

import re
from collections.abc import Callable

from league.core.names import fold
from league.rules.vocabulary import Vocabulary
from tournaments.imports.parsing.values import BadValue, quoted
from tournaments.results.checks.whole_game import match_key, unknown_key
from tournaments.results.drafts import Wearing
from tournaments.results.exports import NOBODY

_WEARING = re.compile(r"([^\[\]]+)\[(.+)\]")


def read_wearers(text: str, vocabulary: Vocabulary, listed_player: Callable[[str], int]) -> tuple[Wearing, ...]:
    """As in `Ann; Di [champ] | Bob [crown]`. Raises `BadValue`."""
    if fold(text) == NOBODY:
        return ()
    wearers = set()
    for part in text.split("|"):
        if (found := _WEARING.fullmatch(part.strip())) is None:
            raise BadValue(f"{quoted(part.strip())} is not “{NOBODY}”, or a player and a bounty such as “Ann [champ]”")
        if (key := match_key(found[2].strip(), vocabulary.bounties)) not in vocabulary.bounties:
            raise BadValue(unknown_key("bounty", key, vocabulary.bounties))
        wearers |= {Wearing(key, listed_player(name.strip())) for name in found[1].split(";")}
    return tuple(sorted(wearers))
