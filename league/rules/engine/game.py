"""Scoring one game."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from decimal import Decimal
from functools import lru_cache

from league.rules.engine.facts import ZERO, FinishDraft, Line, Played, Remark, Score, ScoringError
from league.rules.engine.formulas.compiler import Formula, FormulaError
from league.rules.engine.numbers import LARGEST, units
from league.rules.engine.pools import GameTotals
from league.rules.engine.reasons import Reason, line_reason
from league.rules.engine.rulebook import Rulebook
from league.rules.engine.rules import Bounty, Rules
from league.rules.engine.wins import win_lines

Values = dict[str, Decimal | int | None]
_MOST_SETTINGS = 200
_MOST_REMEMBERED = 500


def score_game(book: Rulebook, game: Played) -> list[Score]:
    """A score for everyone but the guests. Raises `ScoringError` if the rules can't score the game."""
    rules = book.on(game.date)
    if game.kind not in rules.kinds:
        raise ScoringError(Remark(f"the rules have no game kind “{game.kind}”", game.id))
    sheet = _Scoresheet(book, game)
    scores, problems = [], []
    for entry in game.entries:
        if entry.guest:
            continue
        try:
            scores.append(sheet.score(entry))
        except FormulaError as error:
            problems.append(Remark(str(error), game.id, entry.player))
    for pool in rules.pools.values():
        rebuys, addons = sum(e.rebuys for e in game.entries), sum(e.addons for e in game.entries)
        try:
            pool.part_of(game.kind, GameTotals(game.players, sheet.buy_in, sheet.pot, rebuys, addons))
        except FormulaError as error:
            problems.append(Remark(f"for the pool “{pool.key}”, {error}", game.id))
    if problems:
        raise ScoringError(*problems)
    return scores


def placed_bounties(rules: Rules, game: Played) -> dict[int, list[str]]:
    """By player, the bounties that placed themselves on them. One that is named in the game is worn as named."""
    if not game.wearers:
        return {}
    members = {entry.player for entry in game.entries if not entry.guest}
    named = {key for entry in game.entries for key in (entry.bounty_worn, *(key for _, key in entry.earlier_busts))}
    worn: dict[int, list[str]] = {}
    for key, player in game.wearers:
        if player in members and key in rules.bounties and key not in named:
            worn.setdefault(player, []).append(key)
    return worn


class _Scoresheet:
    def __init__(self, book: Rulebook, game: Played) -> None:
        self.game = game
        self.rules = book.on(game.date)
        self.kind = kind = self.rules.kinds[game.kind]
        self.tier = kind.tier_for(game.players)
        self.board_formulas = book.board_formulas(game.date, game.kind)
        self.multiplier, win_multiplier = book.multipliers(game.date, game.venue)
        self.holders = Counter(entry.place for entry in game.entries if entry.place is not None)
        self.wins = win_lines(kind, game, self.holders, win_multiplier)
        self.points_given = any(entry.points is not None for entry in game.entries)

        self.buy_in = kind.buy_in if game.buy_in is None else game.buy_in
        self.rebuy = self.buy_in if kind.rebuy is None else kind.rebuy
        self.addon = self.buy_in if kind.addon is None else kind.addon
        self.pot = sum(map(self._spent, game.entries), ZERO)

        self.knockouts: dict[int, int] = defaultdict(int)
        self.bounties: dict[int, list[Line]] = defaultdict(list)
        for entry in game.entries:
            if entry.eliminated_by or entry.earlier_busts or entry.bounty_worn:
                self._credit_busts(entry)
        if placed := placed_bounties(self.rules, game):
            for entry in game.entries:
                for key in placed.get(entry.player, ()):
                    self._pay(key, entry, entry.eliminated_by)

        # All that a score depends on besides the entry itself. A league's games repeat a few of these.
        setting = (
            *(book.token, id(kind), game.players, game.tables, game.remaining, self.buy_in, self.pot),
            *(self.multiplier, win_multiplier, self.points_given, tuple(self.board_formulas), *self.holders.items()),
        )
        self.remembered = _scores_in(setting)

    def score(self, entry: FinishDraft) -> Score:
        if entry.player in self.bounties:
            return self._work_out(entry)
        # Without the player, and those who knocked them out. A slice, as it runs for every finish of a rescore.
        key = (entry[1:-2], self.knockouts.get(entry.player, 0))
        if (same := self.remembered.get(key)) is None:
            same = self._work_out(entry)
            if len(self.remembered) < _MOST_REMEMBERED:
                self.remembered[key] = same
        game = self.game
        where = (entry.player, game.date, game.venue, same.lines.copy(), game.id, game.kind, entry.place)
        return Score(*where, same.games, same.knockouts, same.bounties, same.board_points.copy())

    def _work_out(self, entry: FinishDraft) -> Score:
        game = self.game
        score = Score(entry.player, game.date, game.venue, [], game.id, game.kind, entry.place, games=1)
        lines = score.lines
        if entry.disqualified:
            lines += [Line(line_reason("disqualified")), *self._payments(entry)]
            return score
        score.knockouts = self.knockouts[entry.player] if entry.knockouts is None else entry.knockouts
        values = self._values(entry, score.knockouts)
        lines += self._finish_lines(entry, values)
        if entry.place is not None:
            lines += self.wins.get(entry.place, ())
            for formula in self.board_formulas:
                score.board_points[formula.text] = units(self._for_place(formula, entry.place, values))
        if score.knockouts and (each := self.kind.knockout(values)):
            lines.append(Line(line_reason("knockouts", score.knockouts), _limited(each * score.knockouts)))
        collected = self.bounties.get(entry.player, ())
        lines += collected
        score.bounties = len(collected) + entry.bounties
        if entry.bounties:
            bounty = self._bounty(next(iter(self.rules.bounties), ""), entry)
            lines.append(_bounty_line(line_reason("bounties", bounty.name, entry.bounties), bounty, 1, entry.bounties))
        if entry.adjustment:
            lines.append(Line(line_reason("adjustment"), units(entry.adjustment)))
        if values["spent"]:
            lines += self._payments(entry)
        if entry.prize:
            lines.append(Line(line_reason("prize"), prizes=units(entry.prize)))
        return score

    def _values(self, entry: FinishDraft, knockouts: int) -> Values:
        return {
            "place": entry.place,
            "players": self.game.players,
            "table": self.tier.table(entry.place) if self.tier and entry.place else ZERO,
            "knockouts": knockouts,
            "rebuys": entry.rebuys,
            "addons": entry.addons,
            "buy_in": self.buy_in,
            "spent": self._spent(entry),
            "prize": entry.prize,
            "pot": self.pot,
        }

    def _finish_lines(self, entry: FinishDraft, values: Values) -> list[Line]:
        if self.points_given:
            reason = ("as_given", *self._place_reason(entry.place).data) if entry.place else ("played",)
            return [Line(line_reason(*reason), units(entry.points or 0))]
        played = self.kind.played(values)
        lines = [Line(line_reason("played"), units(played))] if played or entry.place is None else []
        placed = ZERO
        if entry.place is not None:
            if self.tier:
                placed = self._for_place(self.tier.formula, entry.place, values)
            lines.append(Line(self._place_reason(entry.place), units(placed)))
        if self.multiplier != 1 and played + placed:
            # What is left of the promoted total, so that the lines add up to it exactly.
            extra = _limited((played + placed) * self.multiplier) - sum(line.points for line in lines)
            lines.append(Line(line_reason("points_promotion", f"{self.multiplier.normalize():f}"), extra))
        return lines

    def _tied_places(self, place: int) -> range:
        """The places whose mean a player at this place scores."""
        last = max(place, min(place + self.holders[place] - 1, self.game.players))
        first = last if self.kind.ties == "lower" else place
        return range(first, (place if self.kind.ties == "higher" else last) + 1)

    def _for_place(self, formula: Formula, place: int, values: Values) -> Decimal:
        if self.holders[place] == 1:
            return formula(values)
        places = self._tied_places(place)
        each = (formula(values | {"place": p, "table": self.tier.table(p) if self.tier else ZERO}) for p in places)
        return sum(each, ZERO) / len(places)

    def _place_reason(self, place: int) -> Reason:
        if self.holders[place] == 1:
            return line_reason("place", place, self.game.players)
        scored_as = [place] if self.points_given else self._tied_places(place)
        return line_reason("tie", place, self.game.players, scored_as[0], scored_as[-1])

    def _spent(self, entry: FinishDraft) -> Decimal:
        if entry.spent is not None:
            return entry.spent
        if entry.rebuys or entry.addons:
            return self.buy_in + entry.rebuys * self.rebuy + entry.addons * self.addon
        return self.buy_in

    def _payments(self, entry: FinishDraft) -> list[Line]:
        by_the_rules = [
            (line_reason("buy_in"), self.buy_in),
            (line_reason("rebuys", entry.rebuys), entry.rebuys * self.rebuy),
            (line_reason("addons", entry.addons), entry.addons * self.addon),
        ]
        parts = by_the_rules if entry.spent is None else [(line_reason("paid"), entry.spent)]
        return [Line(reason, spent=_limited(amount)) for reason, amount in parts if amount]

    def _credit_busts(self, loser: FinishDraft) -> None:
        for sharers, key in (*loser.earlier_busts, (loser.eliminated_by, loser.bounty_worn)):
            for player in sharers:
                self.knockouts[player] += 1
            if key and sharers:
                self._pay(key, loser, sharers)
        if loser.bounty_worn and not loser.eliminated_by:
            self._pay(loser.bounty_worn, loser, ())

    def _pay(self, key: str, wearer: FinishDraft, sharers: tuple[int, ...]) -> None:
        bounty = self._bounty(key, wearer)
        reason = ("bounty_share", bounty.name, len(sharers)) if sharers[1:] else ("bounty", bounty.name)
        for position, player in enumerate(sharers):
            line = _bounty_line(line_reason(*reason), bounty, len(sharers), count=int(position == 0))
            self.bounties[player].append(line._replace(about=wearer.player))
        if not sharers and bounty.winner_keeps and wearer.place == 1:
            self.bounties[wearer.player].append(_bounty_line(line_reason("bounty_kept", bounty.name), bounty))

    def _bounty(self, key: str, entry: FinishDraft) -> Bounty:
        if key not in self.rules.bounties:
            problem = f"the rules have no bounty “{key}”" if key else "the rules have no bounties"
            raise ScoringError(Remark(problem, self.game.id, entry.player))
        return self.rules.bounties[key]


@lru_cache(maxsize=_MOST_SETTINGS)
def _scores_in(setting: Hashable) -> dict[Hashable, Score]:
    return {}


def _bounty_line(reason: str, bounty: Bounty, sharers: int = 1, count: int = 1) -> Line:
    """Sharers split the points and money evenly; `count` says how many of what can't be split this one gets."""
    worth = bounty.worth
    share = Decimal(max(count, 1)) / sharers
    return Line(
        reason,
        points=units(worth.points * share),
        wins=worth.wins * count,
        cards=worth.cards * count,
        final_chips=worth.final_chips * count,
        bounty_money=units(worth.money * share),
    )


def _limited(value: Decimal) -> int:
    if abs(value) > LARGEST:
        raise FormulaError(f"a figure of {value:,.0f} is beyond the limit of {LARGEST:,}")
    return units(value)
