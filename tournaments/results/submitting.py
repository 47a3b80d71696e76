"""The one way to submit a result. The game screen, the importer, game night and programs all come through `submit`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from league.changes.actors import Actor
from league.changes.writing import Write, acting
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.core.phrases import counted
from league.models import League, Suspension, User
from league.rules.versions import rulebook
from league.rules.vocabulary import vocabulary
from tournaments.models import Correction, Game
from tournaments.models.corrections import REASON_LENGTH
from tournaments.results.awards import awards_of, save_awards
from tournaments.results.bounties.wearers import Placer, position
from tournaments.results.checks.door_lists import door_list_for
from tournaments.results.checks.early_dates import _LONG_BEFORE, _first_result
from tournaments.results.checks.issues import Issue, fingerprint
from tournaments.results.checks.locks import Limits, limits_of
from tournaments.results.checks.whole_game import check_game
from tournaments.results.drafts import AwardDraft, GameDraft
from tournaments.results.games import GameBatch, GameChange, GameSave, Stale

# As `confirmed`: the person has accepted a preview of the result, so nothing more is asked or remarked on.
EVERYTHING = frozenset({"everything"})
_GAMES_PER_BATCH = 300


@dataclass(frozen=True)
class System:
    """A command or a program. It may write to any venue of its league."""

    league: League
    user: User | None = None

    def __str__(self) -> str:
        return "system"

    def covers(self, venue_id: int | None) -> bool:
        return True

    manages = covers


@dataclass
class Verdict:
    """On one game. A problem stops it, a question holds it until it is confirmed, and a notice is only told."""

    # As it is, or would be, stored.
    game: GameDraft
    title: str = ""
    problems: list[Issue] = field(default_factory=list)
    questions: list[Issue] = field(default_factory=list)
    notices: list[Issue] = field(default_factory=list)
    # Set once it is stored.
    game_id: int | None = None
    # Why only a manager can save it. If so, this is also the last of the problems.
    lock: Issue | None = None
    # Whether it counts only once a manager has approved it.
    waits: bool = False


def submit(
    actor: Actor,
    saves: Sequence[GameSave],
    confirmed: Collection[str] = (),
    *,
    by_hand: bool = True,
    dry_run: bool = False,
) -> list[Verdict]:
    """Store all the games, or none if any has a problem or a question whose `key` is not among those `confirmed`.

    A game whose token is already stored is left as it is. `Refused` is raised only by the awards and the scoring.
    """
    if dry_run:
        batch = GameBatch(actor.league, saves)
        verdicts, placer = _review(actor, Limits(actor.league, actor), batch, saves, confirmed), Placer(actor.league)
        for save, verdict in zip(saves, verdicts, strict=True):
            if rulebook(actor.league).places_bounties and not (verdict.problems or verdict.game_id):
                _place_bounties(placer, batch, save, verdict)
        return verdicts
    with acting(actor) as write:
        return _review_and_store(write, actor, GameBatch(write.league, saves), saves, confirmed, by_hand)


def _review_and_store(
    write: Write, actor: Actor, batch: GameBatch, saves: Sequence[GameSave], confirmed: Collection[str], by_hand: bool
) -> list[Verdict]:
    verdicts = _review(actor, limits_of(write, actor), batch, saves, confirmed)
    if any(v.problems or any(question.key not in confirmed for question in v.questions) for v in verdicts):
        return verdicts
    waiting = [(save, verdict) for save, verdict in zip(saves, verdicts, strict=True) if verdict.game_id is None]
    (_store_in_turn if rulebook(write.league).places_bounties else _store)(write, batch, waiting, by_hand)
    if held := [verdict.title for _, verdict in waiting if verdict.waits]:
        which = held[0] if len(held) == 1 else counted(len(held), "game")
        write.warnings.append(f"{which} will count once a manager has approved {'them' if held[1:] else 'it'}.")
    return verdicts


def _store(write: Write, batch: GameBatch, waiting: list[tuple[GameSave, Verdict]], by_hand: bool) -> None:
    corrections = [one for save, verdict in waiting if (one := _correction(batch, save, verdict, by_hand))]
    games = batch.store(write, [replace(save, draft=verdict.game) for save, verdict in waiting], by_hand)
    Correction.objects.bulk_create(corrections)
    for (save, verdict), game in zip(waiting, games, strict=True):
        verdict.game_id = game.pk
        if save.awards is not None:
            save_awards(
                write, [*(replace(award, count=0) for award in awards_of(game)), *save.awards], part_of_game=True
            )


def _correction(batch: GameBatch, save: GameSave, verdict: Verdict, by_hand: bool) -> Correction | None:
    """The public notice, if this changes a result that players have seen."""
    old, before = batch.edited.get(save.game_id or 0), batch.before.get(save.game_id or 0)
    if not (old and before and before.finishes) or old.status == Game.Status.WAITING:
        return None
    if verdict.waits and batch.league.results_need_approval:
        return None
    if before != verdict.game or (save.awards is not None and _claims(save.awards) != _claims(awards_of(old))):
        cause = Correction.Cause.EDITED if by_hand else Correction.Cause.IMPORTED
        cause = Correction.Cause.REOPENED if old.status == Game.Status.RUNNING else cause
    elif old.status == Game.Status.VOID:
        cause = Correction.Cause.RESTORED
    else:
        return None
    return Correction(game=old, date=batch.league.today(), cause=cause, reason=save.reason[:REASON_LENGTH])


def _claims(awards: Iterable[AwardDraft]) -> set[tuple[int, str, str, int]]:
    return {(award.player, award.award, award.hand, award.count) for award in awards if award.count}


def _store_in_turn(write: Write, batch: GameBatch, waiting: list[tuple[GameSave, Verdict]], by_hand: bool) -> None:
    """Oldest first, as each game's wearers follow from the games before it."""
    placer = Placer(write.league, write)
    for save, verdict in sorted(waiting, key=lambda each: placer.position(each[1].game)):
        _place_bounties(placer, batch, save, verdict)
        _store(write, batch, [(save, verdict)], by_hand)
        old = batch.before.get(save.game_id or 0)
        write.game_changes.append(GameChange(verdict.game_id or 0, old if old and old.finishes else None, verdict.game))
        if verdict.game.final or (old and old.final):
            placer.forget()


def _place_bounties(placer: Placer, batch: GameBatch, save: GameSave, verdict: Verdict) -> None:
    if save.draft.wearers is None:
        wearers = placer.to_store(verdict.game, save.game_id, batch.before.get(save.game_id or 0))
        verdict.game = replace(verdict.game, wearers=wearers)


def submit_all(
    actor: Actor, saves: Iterable[GameSave], *, by_hand: bool = False, progress: Callable[[int], None] | None = None
) -> list[int]:
    """Store any number of games, asking nothing, and return their ids in order. Raises `Refused` for a problem."""
    ids: list[int] = []
    names: dict[int, str] = {}
    with acting(actor) as write:
        order = None
        if rulebook(write.league).places_bounties:
            given = list(saves)
            order = _oldest_first(write.league, [save.draft for save in given])
            saves = [given[index] for index in order]
        for batch in batches(saves, _GAMES_PER_BATCH):
            known = GameBatch(write.league, batch, names)
            verdicts = _review_and_store(write, actor, known, batch, EVERYTHING, by_hand)
            if problems := [(verdict.title, problem) for verdict in verdicts for problem in verdict.problems]:
                refusal = Stale if any(problem.code == "stale" for _, problem in problems) else Refused
                raise refusal(*{f"{title}: {p.message}" if p.column else p.message: None for title, p in problems})
            ids += [verdict.game_id for verdict in verdicts if verdict.game_id]
            if progress:
                progress(len(ids))
    return ids if order is None else [pk for _, pk in sorted(zip(order, ids, strict=True))]


def _oldest_first(league: League, games: list[GameDraft]) -> list[int]:
    venues = dict(league.venue_set.values_list("pk", "name"))
    positions = [position(game.date, venues.get(game.venue, ""), game.label) for game in games]
    return sorted(range(len(games)), key=positions.__getitem__)


def save_games(
    write: Write, saves: Iterable[GameSave], *, by_hand: bool = False, progress: Callable[[int], None] | None = None
) -> list[int]:
    return submit_all(System(write.league), saves, by_hand=by_hand, progress=progress)


def save_game(write: Write, save: GameSave, *, by_hand: bool = True) -> Game:
    return Game.objects.get(pk=save_games(write, [save], by_hand=by_hand)[0])


def _review(
    actor: Actor, limits: Limits, batch: GameBatch, saves: Sequence[GameSave], confirmed: Collection[str]
) -> list[Verdict]:
    verdicts = []
    for number, save in enumerate(saves, 1):
        old, draft = batch.edited.get(save.game_id or 0), save.draft
        verdicts.append(verdict := Verdict(draft, game_id=batch.tokens.get(save.token)))
        if verdict.game_id:
            continue
        if problem := _right_to_save(actor, batch, save, old):
            verdict.problems.append(problem)
            continue
        if draft.wearers:
            # One who was absent may have been merged away or removed since these were read.
            draft = replace(draft, wearers=tuple(sorted({w for w in draft.wearers if w.player in batch.names})))
        elif draft.wearers is None and old and old.has_wearers:
            draft = replace(draft, wearers=batch.before[old.pk].wearers)
        tables = (old or batch.venues[draft.venue]).tables
        checked = check_game(draft, vocabulary(batch.league, draft.date), batch.name, tables)
        verdict.game, verdict.title, verdict.problems = checked.game, batch.title(checked.game), checked.problems
        mine = save.game_id or -number
        holder, status = batch.labels.setdefault(checked.game.identity, (mine, Game.Status.FINISHED))
        if holder != mine and not verdict.problems:
            code = "label_void" if status == Game.Status.VOID else "label_taken"
            verdict.problems.append(Issue.of(code, game=verdict.title))
        if confirmed is not EVERYTHING and not verdict.problems:
            verdict.questions = list(_questions(batch, checked.game, checked.warnings, save.game_id))
            verdict.notices = list(_notices(batch, save, checked.game.final))
        terms = limits.on_save(checked.game, old, batch.before.get(save.game_id or 0))
        batch.terms[checked.game.identity], verdict.lock, verdict.waits = terms, terms.lock, terms.waits
        if terms.lock:
            verdict.problems.append(terms.lock)
    return verdicts


def _right_to_save(actor: Actor, batch: GameBatch, save: GameSave, old: Game | None) -> Issue | None:
    if save.draft.venue not in batch.venues or any(f.player not in batch.names for f in save.draft.finishes):
        return Issue.of("not_in_league", league=str(batch.league))
    for venue in (save.draft.venue, *([batch.before[old.pk].venue] if old else [])):
        if not actor.covers(venue):
            return Issue.of("not_your_venue", venue=batch.venues[venue].name)
    same_awards = save.awards_seen is None or save.awards_seen == fingerprint(awards_of(old))
    if save.game_id and not (old and save.version in (None, old.version) and same_awards):
        return Issue.of("stale", game=str(old or "this game"))
    return None


def _questions(batch: GameBatch, game: GameDraft, warnings: list[Issue], game_id: int | None) -> Iterator[Issue]:
    places = {finish.player: finish.place for finish in game.finishes}
    before = batch.before.get(game_id or 0)
    # Gaps that the stored game already had were accepted when it was entered.
    known_gaps = before and set(places.values()) == {finish.place for finish in before.finishes}
    yield from (warning for warning in warnings if not (known_gaps and warning.code == "missing_places"))
    for finish in game.finishes:
        for by in finish.eliminated_by:
            if finish.place and (places[by] or 0) > finish.place:
                yield Issue.of("backward_knockout", player=batch.name(finish.player), by=batch.name(by))
    if game.date > batch.league.today():
        yield Issue.of("future_date", date=game.date)
    if (first := _first_result(batch.league)) and first - game.date > _LONG_BEFORE:
        yield Issue.of("early_date", date=game.date, first=first)


def _notices(batch: GameBatch, save: GameSave, final: str) -> Iterator[Issue]:
    game = save.draft
    listed = [finish.player for finish in game.finishes]
    suspended = Suspension.objects.covering(game.date).filter(player__in=listed).values_list("player__name", flat=True)
    yield from (Issue.of("suspended", player=name, date=game.date) for name in sorted(set(suspended)))
    if not final:
        return
    try:
        door = door_list_for(batch.league, final, game.date, batch.final_period(save, final), game.venue, game.heat)
    except Refused as refusal:
        yield from (Issue.of("no_door_list", refusal=problem) for problem in refusal.problems)
        return
    seated = {seat.player for seat in door.seats}
    if others := [batch.name(player) for player in listed if player not in seated]:
        yield Issue.of("no_seat", final=door.title, players=", ".join(others))
