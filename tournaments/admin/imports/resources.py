"""The importer in the terms of django-import-export's admin flow.

An import is several files of any layout, stored whole or not at all. So these hand the whole of it to its plan, which
gives rows of players, venues, awards and adjustments to their own resources, and checks results as whole games.
"""

from typing import Any

from import_export.fields import Field
from import_export.formats import base_formats
from import_export.resources import Resource
from import_export.results import Result
from import_export.tmp_storages import BaseStorage

from league.access.scope import Scope
from league.core.errors import Refused
from tournaments.imports.apply import staging
from tournaments.imports.plans.base import IMPORT_TYPES
from tournaments.imports.plans.kinds import KINDS
from tournaments.models import Import

TEMPLATE_FORMATS = {"csv": base_formats.CSV, "xlsx": base_formats.XLSX}


class AnySheet(base_formats.Format):
    """Nobody has to choose a format, as each file's content shows its own. The dataset is the `Import`."""

    def __init__(self, encoding: str | None = None) -> None:
        self.encoding = encoding

    def get_title(self) -> str:
        return "CSV, TSV, xlsx, xls, ods or HTML"

    def can_import(self) -> bool:
        return True

    def create_dataset(self, in_stream: Import) -> Import:
        return in_stream


class KeptFiles(BaseStorage):
    """Between preview and confirmation the files wait in the database, named by their import, and they stay there."""

    def read(self) -> Import:
        return Import.objects.get(pk=self.name)

    def remove(self) -> None:
        return None


class SheetResource(Resource):
    what: str

    def __init__(self, scope: Scope | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scope = scope
        self.fields = {column: Field(column_name=column) for column in KINDS[self.what].form.plain}

    @classmethod
    def get_display_name(cls) -> str:
        return cls.what.capitalize()

    def import_data(self, dataset: Import, dry_run: bool = False, previewed: str = "", **kwargs: Any) -> Result:
        assert self.scope is not None
        result = self.get_result_class()()
        try:
            plan = (
                staging.preview(dataset, self.scope) if dry_run else staging.apply(dataset, self.scope, previewed).plan
            )
        except Refused as refusal:
            problems = refusal.problems
        else:
            problems = plan.findings.problems.all()
            result.totals.update({IMPORT_TYPES[action]: count for action, count in plan.counts.items()})
        for problem in problems:
            result.append_base_error(self.get_error_result_class()(problem))
        return result


RESOURCES: dict[str, Any] = {what: type(f"{what.title()}Resource", (SheetResource,), {"what": what}) for what in KINDS}
