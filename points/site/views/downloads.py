"""A board as a file. A large one is made by a job, whose progress a browser is shown."""

import datetime
from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from league.core.database.waiting import step_aside
from league.core.downloads import _attachment_headers, _is_long
from league.jobs.built_files import _BuiltFile, _digest, _is_browser
from league.models import Job, League
from points.exports import _write_board
from points.site.requests.board_selection import BoardSelection
from points.site.requests.league_request import LeagueRequest, query_string
from points.tasks import make_board_file

# After this, a job's address leads to the board as it is by then.
_FRESH_FOR = datetime.timedelta(minutes=10)


def _board_file(selection: BoardSelection, format: str) -> HttpResponse:
    request = selection.request
    if job := _job(request, "job", format):
        return _progress(selection, job)
    job = _job(request, "file", format)
    if job and _BuiltFile.of(job).path.exists():
        return _attachment(selection, _BuiltFile.of(job), format)

    league, board = request.league, selection.board_filter
    version = league.rules_stamp, league.standings_revision, request.today
    arguments: dict[str, Any] = {
        "format": format,
        "board": selection.board.key,
        "days": [day and day.isoformat() for day in (selection.period.dates.start, selection.period.dates.end)],
        "venues": None if board.venues is None else sorted(board.venues),
        "area": board.within and list(board.within),
    }
    file = _BuiltFile(league, make_board_file.name, f"{_face(league)}-{_digest(version, arguments)}")
    write = partial(_write_board, league=league, board=board, format=format)

    def start() -> Job:
        return file.start(make_board_file, f"Make the {format} file of {selection.title}", **arguments)

    if not (file.path.exists() or _is_long(len(selection.ranking), format)):
        step_aside()
        file.build(write)
    elif job := file.to_follow(start, write, _is_browser(request.http)):
        return redirect(_address(selection, job=job.pk))
    return _attachment(selection, file, format)


def _face(league: League) -> str:
    """A file that was made before the league hid its surnames or money is never served afterward."""
    return _digest(league.short_names, league.hide_money)[:8]


def _job(request: LeagueRequest, parameter: str, format: str) -> Job | None:
    if not 0 < (pk := request.whole(parameter, 0)) < 2**62:
        return None
    jobs = request.league.jobs.filter(pk=pk, task=make_board_file.name, arguments__format=format)
    job = jobs.exclude(finished_at__lt=timezone.now() - _FRESH_FOR).first()
    return job if job and job.arguments["file"].startswith(_face(request.league)) else None


def _address(selection: BoardSelection, **which: int) -> str:
    return selection.request.http.path + query_string(selection.parameters, period=selection.period.key, **which)


def _progress(selection: BoardSelection, job: Job) -> HttpResponse:
    """Never with the status 200, which would keep it in the cache of pages."""
    link = _address(selection, file=job.pk)
    context = {"section": "rankings", "selection": selection, "job": job, "link": link}
    response = selection.request.render("download", context, status=500 if job.state == Job.State.FAILED else 202)
    response["Cache-Control"] = "no-store"
    if job.state != Job.State.FAILED:
        response["Refresh"] = f"0; url={link}" if job.is_over else "2"
    return response


def _attachment(selection: BoardSelection, file: _BuiltFile, format: str) -> HttpResponse:
    stem = f"{selection.request.league.slug} {selection.title}"
    return HttpResponse(file.path.read_bytes(), headers=_attachment_headers(stem, format))
