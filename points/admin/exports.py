"""The admin's export page."""

import tempfile
from typing import Any

from django import forms
from django.contrib import admin
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.urls import URLPattern
from django.utils.text import slugify

from league.access.scope import Scope, require_scope
from league.admin.base import ScopedAdmin
from league.core.date_ranges import DateRange
from league.core.downloads import FORMATS
from league.core.errors import Refused
from league.models import Season, Venue
from points.exports import EVERYTHING, TABLES, ExportSelection
from points.models import Export
from points.standings.boards import rules_for

_DAY = forms.DateInput({"type": "date"})


class ExportForm(forms.Form):
    what = forms.ChoiceField(label="Table", choices=[(what, what.capitalize()) for what in (*TABLES, EVERYTHING)])
    format = forms.ChoiceField(choices=[(format, format) for format in FORMATS])
    board = forms.ChoiceField(required=False, help_text="For standings.")
    venue = forms.ModelChoiceField(Venue.objects.none(), required=False, empty_label="All venues")
    season = forms.ModelChoiceField(Season.objects.none(), required=False, empty_label="Any")
    start = forms.DateField(label="From", required=False, widget=_DAY)
    end = forms.DateField(label="To", required=False, widget=_DAY)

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
        chosen, season = self.cleaned_data, self.cleaned_data["season"]
        if season and (chosen["start"] or chosen["end"]):
            raise Refused("Give a season or dates, not both.")
        dates = DateRange(season.start, season.end) if season else DateRange(chosen["start"], chosen["end"])
        return ExportSelection(self.league, chosen["what"], chosen["format"], dates, chosen["venue"], chosen["board"])


@admin.register(Export)
class ExportAdmin(ScopedAdmin):
    managers_may = ("view",)

    def get_urls(self) -> list[URLPattern]:
        return [self.page("", self.export_view, "changelist", needs="view")]

    def export_view(self, request: HttpRequest) -> Any:
        asked = request.POST if request.method == "POST" else None
        form = ExportForm(require_scope(request), asked, initial={"what": request.GET.get("what")})
        if form.is_valid():
            try:
                return _as_file(form.selection())
            except Refused as refusal:
                form.add_error(None, str(refusal))
        fields = [field for field in form if field.name != "format"]
        return self.render(request, "admin/export.html", "Export", form=form, fields=fields, opts=None)


def _as_file(selection: ExportSelection) -> HttpResponseBase:
    # On disk, since a large league's results would fill the memory. The response closes it.
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        selection.write(file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    name = f"{slugify(selection.stem, allow_unicode=True)}.{selection.ending}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=FORMATS.get(selection.ending))
