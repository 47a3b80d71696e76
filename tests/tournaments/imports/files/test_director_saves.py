import io
import zipfile
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from league.access.scope import scope_in
from tests.support.director_saves import START, entrant, save
from tests.support.leagues import staff
from tests.support.sheets import games, load, refusal, sample
from tournaments.imports.apply import staging
from tournaments.imports.files import archives
from tournaments.imports.files.formats import read_sheets, safe_to_keep
from tournaments.imports.files.limits import Unreadable
from tournaments.imports.files.script_values import read_script_value
from tournaments.imports.files.sources import Answers, Source
from tournaments.models import Import, ImportFile

PAIR = (entrant("Ann", None), entrant("Zoë", (10, "Ann")))
DONE, LATER = save(*PAIR), save(*PAIR, start=START + 7_200_000)
UNFINISHED = save(entrant("Ann", None), entrant("Bob", None), entrant("Cy", (5, "Ann")), start=START + 86_400_000)


def saved(text):
    return read_sheets(Source("night.tdt", text.encode()))[0].saved


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_the_sample_gives_places_knockouts_and_money(league):
    sample(league, "director-save.tdt")
    rows = io.StringIO()
    call_command("standings", league.slug, format="csv", stdout=rows)
    heads, *lines = [line.split(",") for line in rows.getvalue().splitlines()]
    table = [[line[heads.index(key)] for key in ("player", "knockouts", "spent", "prizes")] for line in lines]
    assert table == [
        ["Ann Lee", "3", "20", "77"],
        ["Bob O'Hara", "1", "40", "33"],
        ["José Núñez", "0", "30", "0"],
        ["Jonathan Weeks", "1", "20", "0"],
    ]
    assert list(games(league)) == ["2026-04-28 Home 19:30"]


@pytest.mark.parametrize("version", ["3.4.3", "3.7.2"])
def test_only_the_last_bust_out_places_a_player_and_equal_times_tie(version):
    players = [entrant("Ed"), entrant("Di", None, (5,)), entrant("Ann", (1, "Di"), None)]
    players += [entrant(name, (9, "Ann", "Ed", name)) for name in ("Bob", "Cy")]
    game = saved(save(*players, version=version, prizes=[(50, "Ann"), (30, "Bob", "Cy"), (15, "Bob", "Cy"), (5, "Di")]))
    assert [(f.name, f.place, f.rebuys, f.prize, f.eliminated_by, f.earlier_busts) for f in game.finishes] == [
        ("Ann", 1, 1, 50, (), (("Di",),)),
        ("Bob", 2, 0, Decimal("22.5"), ("Ann",), ()),
        ("Cy", 2, 0, Decimal("22.5"), ("Ann",), ()),
        ("Di", 4, 1, 5, (), ()),
    ]


@pytest.mark.parametrize(("shares", "prizes", "warnings"), [((55, 45), [55, 45], 0), ((60, 30), [70, 30], 1)])
def test_an_unequal_chop_counts_if_it_adds_up(shares, prizes, warnings):
    portions = ", ".join(f'"{key}": {{CashReal: {share}}}' for (key, _), share in zip(PAIR, shares, strict=True))
    chop = f"Chops: {{Chops: [{{Portions: new Map({{{portions}}})}}]}}"
    game = saved(save(*PAIR, prizes=[(70, "Ann"), (30, "Zoë")], more=chop))
    assert ([finish.prize for finish in game.finishes], len(game.warnings)) == (prizes, warnings)


def test_changes_by_hand_are_taken_and_named():
    game = saved(save(entrant("Ann", None, more="HitsAdjustment: 2, PointsAdjustment: -50"), PAIR[1]))
    assert (game.finishes[0].knockouts, game.finishes[0].adjustment) == (3, -50)
    assert "Ann has -50 points" in game.warnings[0]


def test_a_name_is_never_taken_for_anything_else(league):
    names = ["Total", "a; b | c", "Nick", "* new Map(x)"]
    load(league, save(entrant(names[0], None), *(entrant(n, (9 - at, names[at])) for at, n in enumerate(names[1:]))))
    assert list(games(league)["2026-03-12 Home 19:30"]) == names


def test_the_date_is_the_leagues(league):
    league.time_zone = "Pacific/Auckland"
    league.save()
    outcome = load(league, DONE, name="2026-03-12.tdt")
    assert list(games(league)) == ["2026-03-13 Home 08:30"]
    assert "check the time zone" in outcome.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (UNFINISHED, "Ann, Bob are still in"),
        (save(entrant("Ann", (9,)), entrant("Bob", (8,))), "everyone is out"),
        (save(entrant("Ann"), entrant("Bob")), "fewer than two"),
        (save(more="Config: {TrackPlayers: false}"), "without naming them"),
        (save(entrant("", None), PAIR[1]), "has no name"),
        (DONE[:-200], "damaged or cut short"),
        (DONE.replace("Amount: 20", 'Amount: "lots"'), "at its Amount field"),
    ],
    ids=lambda value: value[:20],
)
def test_a_save_with_no_result_is_refused(league, text, cause):
    assert cause in refusal(league, text)


@pytest.mark.parametrize(
    "text", ["alert(1)", "1 + 1", "{a: b}", "[" * 100_000, "Map.from(3)", '"a\\"' * 50_000], ids=len
)
def test_only_data_is_read(text):
    with pytest.raises(ValueError, match=r"column|nested"):
        read_script_value(text)


def test_a_zip_gives_each_game_and_an_unfinished_one_can_be_left_out(league):
    files = {"a/one.tdt": DONE, "a/copy.tdt": DONE, "two.tdt": LATER, "open.tdt": UNFINISHED}
    data = zipped(files | {"logo.png": "x", "__MACOSX/._one.tdt": "x", "inner.txt": zipped({"x.tdt": UNFINISHED})})
    assert "sheet “open.tdt”: the game is not over" in refusal(league, data)
    outcome = load(league, data, skip_sheets=["open.tdt"])
    assert list(games(league)) == ["2026-03-12 Home 19:30", "2026-03-12 Home 21:30"]
    assert sum("was left out" in line for line in outcome.warnings) == 2


def test_a_folder_is_read_as_a_zip_is(league, tmp_path):
    with pytest.raises(CommandError, match="holds no files"):
        call_command("import_results", league.slug, tmp_path)
    for name, text in {"one.tdt": DONE, "two.TDT": LATER, ".DS_Store": "\1", "notes.txt": "Bring chips"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    call_command("import_results", league.slug, tmp_path)
    assert len(games(league)) == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [({f"{number}.tdt": "" for number in range(501)}, "limit of 500 files"), ({"a.csv": "player"}, "unpack it")],
)
def test_a_zip_of_no_use_is_refused(files, cause):
    with pytest.raises(Unreadable, match=cause):
        read_sheets(Source("saves.zip", zipped(files)))


def test_a_zip_is_measured_before_it_is_unpacked():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.tdt", DONE)
        archive.infolist()[0].file_size = 201 * 1024 * 1024
    with pytest.raises(Unreadable, match="200 MB"):
        read_sheets(Source("saves.zip", file.getvalue()))


def outcome(data):
    try:
        return [(sheet.tab, sheet.saved) for sheet in read_sheets(Source("a", data))]
    except Unreadable as error:
        return str(error)


KEPT = {
    **{name: DONE.encode(name) for name in ("utf-8", "utf-16", "cp1252")},
    "unfinished": UNFINISHED.encode(),
    "cut short": DONE[:-200].encode(),
    "no start": DONE[90:].encode(),
    "zip": zipped({"a.tdt": DONE, "b.tdt": DONE[:-200], "c.bak": DONE, "d.txt": "Secret Lane", "e.tdt": "555-0142"}),
    "damaged zip": archives.pack([("a.tdt", DONE.encode())])[:-30],
}


@pytest.mark.parametrize("how", KEPT)
def test_what_is_kept_reads_the_same_but_holds_no_addresses(how):
    kept = safe_to_keep(Source("a", KEPT[how]))
    assert outcome(kept) == outcome(KEPT[how])
    text = b"".join(part for _, part in archives.unpack(kept)) if how == "zip" else kept.replace(b"\0", b"")
    assert b"Secret" not in text
    assert b"555-0142" not in text


def test_a_kept_saves_encoding_can_still_be_corrected():
    kept = safe_to_keep(Source("a", save(entrant("Šťastný", None), entrant("Bob", (1,))).encode("cp1250")))
    assert read_sheets(Source("a", kept, Answers(encoding="cp1250")))[0].saved.finishes[0].name == "Šťastný"


def test_no_import_stores_an_address(league):
    load(league, DONE)
    scope = scope_in(staff(league), league)
    record = staging.stage(scope, "results", [Source("a.tdt", KEPT["cut short"]), Source("b.tdt", KEPT["unfinished"])])
    staging.preview(record, scope)
    stored = b"".join(file.content() for file in ImportFile.objects.all()) + str(list(Import.objects.values())).encode()
    assert b"Ann" in stored
    assert b"still in" in stored
    assert b"Secret" not in stored
