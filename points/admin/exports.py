"""The admin's export page."""

from typing import IO, Any

from django import forms
from django.contrib import admin, messages
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.text import slugify

from league.access.scope import Scope, require_scope
from league.admin.base import DATE_INPUT, ScopedAdmin
from league.admin.jobs import finished_job, follow_job
from league.core.downloads import FORMATS, _is_long
from league.core.errors import Refused
from league.jobs.built_files import _BuiltFile, _digest, _is_browser
from league.models import Job, Season, Venue
from points.exports import EVERYTHING, TABLES, ExportSelection
from points.models import Export
from points.standings.boards import rules_for
from points.standings.filters import RangeQuery
from points.tasks import make_export


class ExportForm(forms.Form):
    what = forms.ChoiceField(
        label="Table", choices=[(what, what.replace("_", " ").capitalize()) for what in (*TABLES, EVERYTHING)]
    )
    format = forms.ChoiceField(choices=[(format, format) for format in FORMATS])
    board = forms.ChoiceField(required=False, help_text="For standings.")
    venue = forms.ModelChoiceField(Venue.objects.none(), required=False, empty_label="All venues")
    season = forms.ModelChoiceField(Season.objects.none(), required=False, empty_label="Any")
    start = forms.DateField(label="From", required=False, widget=DATE_INPUT)
    end = forms.DateField(label="To", required=False, widget=DATE_INPUT)

    def __init__(self, scope: Scope, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.league = scope.league
        fields: dict[str, Any] = self.fields
        boards = rules_for(scope.league).boards
        # The whole league has buttons of its own.
        fields["what"].widget.choices = fields["what"].choices[:-1]
        fields["board"].choices = [("", "The default"), *((key, board.name) for key, board in boards.items())]
        fields["venue"].queryset, fields["season"].queryset = scope.venues(), scope.league.seasons.all()

    def selection(self) -> ExportSelection:
        chosen = self.cleaned_data
        asked = {"season": chosen["season"] and chosen["season"].name, "from": chosen["start"], "to": chosen["end"]}
        dates = RangeQuery.model_validate(asked).dates(self.league)
        return ExportSelection(self.league, chosen["what"], chosen["format"], dates, chosen["venue"], chosen["board"])


@admin.register(Export)
class ExportAdmin(ScopedAdmin):
    managers_may = ("view",)

    def get_urls(self) -> list[URLPattern]:
        return [self.page("", self.export_view, "changelist", needs="view")]

    def export_view(self, request: HttpRequest) -> Any:
        if "job" in request.GET:
            return _made_by_job(request)
        asked = request.POST if request.method == "POST" else None
        form = ExportForm(require_scope(request), asked, initial={"what": request.GET.get("what")})
        if form.is_valid():
            try:
                return _export(request, form.selection())
            except Refused as refusal:
                form.add_error(None, str(refusal))
        fields = [field for field in form if field.name != "format"]
        return self.render(request, "admin/export.html", "Export", form=form, fields=fields, opts=None)


def _export(request: HttpRequest, selection: ExportSelection) -> HttpResponseBase:
    name, league = f"{slugify(selection.stem, allow_unicode=True)}.{selection.ending}", selection.league
    if not _is_long(selection._size(), selection.format):
        return _attachment(selection.temporary_file(), name)
    arguments = {
        **{"what": selection.what, "format": selection.format, "board": selection.board, "name": name},
        "days": [day and day.isoformat() for day in (selection.dates.start, selection.dates.end)],
        "venue": selection.venue and selection.venue.pk,
    }
    version = league.rules_stamp, league.revision, league.today()
    file = _BuiltFile(league, make_export.name, _digest(version, arguments))

    def start() -> Job:
        return file.start(make_export, f"Export {name}", require_scope(request).user, **arguments)

    if job := file.to_follow(start, selection.write, _is_browser(request) or "progress" in request.POST):
        return follow_job(job)
    return _attachment(file.path.open("rb"), name)


def _made_by_job(request: HttpRequest) -> HttpResponseBase:
    job = finished_job(request, make_export)
    if job and (path := _BuiltFile.of(job).path).exists():
        return _attachment(path.open("rb"), job.arguments["name"])
    messages.warning(request, "That file is no longer kept. Export it again.")
    return redirect("admin:points_export_changelist")


def _attachment(file: IO[bytes], name: str) -> FileResponse:
    return FileResponse(file, as_attachment=True, filename=name, content_type=FORMATS.get(name.rpartition(".")[2]))
