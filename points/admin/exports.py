"""The admin's export page."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import FileResponse, HttpRequest
from django.urls import URLPattern
from django.utils.text import slugify

from league.access.scope import Scope, require_scope
from league.admin.base import DATE_INPUT, ScopedAdmin
from league.core.downloads import FORMATS
from league.core.errors import Refused
from league.models import Season, Venue
from points.exports import EVERYTHING, TABLES, ExportSelection
from points.models import Export
from points.standings.boards import rules_for
from points.standings.filters import RangeQuery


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
        asked = request.POST if request.method == "POST" else None
        form = ExportForm(require_scope(request), asked, initial={"what": request.GET.get("what")})
        if form.is_valid():
            try:
                selection = form.selection()
                name = f"{slugify(selection.stem, allow_unicode=True)}.{selection.ending}"
                kind = FORMATS.get(selection.ending)
                return FileResponse(selection.temporary_file(), as_attachment=True, filename=name, content_type=kind)
            except Refused as refusal:
                form.add_error(None, str(refusal))
        fields = [field for field in form if field.name != "format"]
        return self.render(request, "admin/export.html", "Export", form=form, fields=fields, opts=None)
