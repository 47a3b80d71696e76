"""Importing in the admin, on django-import-export's flow: upload, preview, confirm. Later, undo."""

from typing import Any

from django.contrib import admin, messages
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST
from import_export.admin import ImportMixin
from import_export.results import Result

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, show_warnings
from league.core.database.waiting import undo_if_busy
from league.core.errors import Refused
from league.jobs.runner import enqueue
from league.models import Job
from tournaments import tasks
from tournaments.admin.imports.forms import AnswersForm, ConfirmForm, UploadForm
from tournaments.admin.imports.resources import RESOURCES, TEMPLATE_FORMATS, AnySheet, KeptFiles
from tournaments.imports.apply import staging
from tournaments.imports.apply.undoing import undo_import
from tournaments.imports.files import limits
from tournaments.imports.plans.kinds import KINDS
from tournaments.models import Import

_MOST_MESSAGES = 20


@admin.register(Import)
class ImportAdmin(ImportMixin, ScopedAdmin):
    managers_may = hosts_may = ("view", "import")
    list_display = ("title", "what", "state", "summary", "user", "created_at")
    list_filter = ("what", "state")
    list_select_related = ("user",)
    search_fields = ("title",)

    import_formats = [AnySheet]
    import_form_class = UploadForm
    confirm_form_class = ConfirmForm
    tmp_storage_class = KeptFiles
    import_template_name = "tournaments/imports/upload.html"
    import_export_change_list_template = "tournaments/imports/list.html"
    skip_admin_log = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Import]:
        scope = require_scope(request)
        records = super().get_queryset(request).defer("journal", "preview")
        return records if scope.is_manager else records.filter(user=scope.user, what__in=self._kinds(request))

    def get_urls(self) -> list[Any]:
        return [
            self.page("template/<slug:what>.<slug:format>", self.template, "template", "import"),
            self.page("<int:pk>/file/<int:file_id>/", self.download, "file", "view"),
            self.page("<int:pk>/undo/", self.undo, "undo", "import"),
            self.page("<int:pk>/discard/", require_POST(self.discard), "discard", "import"),
            *super().get_urls(),
        ]

    def has_import_permission(self, request: HttpRequest) -> bool:
        return self.allows(request, "import")

    def _kinds(self, request: HttpRequest) -> list[str]:
        scope = require_scope(request)
        return [
            what
            for what, plan in KINDS.items()
            if plan.hosts_may or (scope.manages_venues if plan.regional_may else scope.is_manager)
        ]

    def get_import_resource_classes(self, request: HttpRequest) -> list[Any]:
        return list(RESOURCES.values())

    def get_import_resource_kwargs(self, request: HttpRequest, **kwargs: Any) -> dict[str, Any]:
        return {"scope": require_scope(request)}

    def get_import_data_kwargs(self, **kwargs: Any) -> dict[str, Any]:
        return {"previewed": kwargs["form"].cleaned_data["previewed"]}

    def _record(self, request: HttpRequest, pk: Any) -> Import:
        record: Import | None = self.get_object(request, str(pk).replace("\0", ""))
        if record is None:
            raise Http404
        return record

    def import_action(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        """The library's own takes one file and forgets it; this keeps many, and gives their preview an address."""
        scope, kinds = require_scope(request), self._kinds(request)
        form = self.create_import_form(request)
        what = request.GET["what"] if request.GET.get("what") in KINDS else "results"
        if form.is_bound and form.is_valid():
            what = self.choose_import_resource_class(form, request).what
        if what not in kinds:
            raise PermissionDenied
        if form.is_bound and form.is_valid():
            record = staging.stage(scope, what, form.sources())
            # The files come with the form when it is sent again.
            undo_if_busy(record.delete)
            return self._preview(request, record)
        context = {
            "what": what,
            "kinds": [(kind, _label(kind)) for kind in kinds],
            "resource": list(KINDS).index(what),
            "plain": KINDS[what].form.plain,
        }
        entries = ["pasted"]
        if "date" in (columns := KINDS[what].form.columns):
            entries += [name for name in ("venue", "date") if name in columns]
        context["entry_fields"] = [form[name] for name in entries]
        context |= {"venues": scope.venues(), "megabytes": limits.FILE_BYTES // limits.MEGABYTE}
        return self.render(request, self.import_template_name, f"Import {_label(what)}", form=form, **context)

    def _preview(self, request: HttpRequest, record: Import) -> HttpResponse:
        if staging.is_large(record):
            self._start(request, record, tasks.preview_import, "Check")
        else:
            RESOURCES[record.what](require_scope(request)).import_data(record, dry_run=True)
        return _page_of(record)

    def _start(self, request: HttpRequest, record: Import, task: Any, verb: str, **arguments: Any) -> None:
        scope = require_scope(request)
        title = f"{verb} {_label(record.what)} from {record.title}"
        # Together, as the job may take the lock as soon as it is stored.
        with transaction.atomic():
            job = enqueue(task, scope.league, title, scope.user, import_id=record.pk, **arguments)
            Import.objects.filter(pk=record.pk).update(job_id=job.pk)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        scope, record = require_scope(request), self._record(request, object_id)
        job = Job.objects.filter(league=scope.league, pk=record.job_id or 0).first()
        context = {"record": record, "job": job, "preview": record.preview}
        if job and not job.is_over:
            response = self.render(request, "tournaments/imports/working.html", str(record), **context)
            response["Refresh"] = "2"
            return response
        if record.state != Import.State.DRAFT:
            files = record.files.defer("packed")
            return self.render(request, "tournaments/imports/done.html", str(record), files=files, **context)
        form = AnswersForm(request.POST if request.method == "POST" else None, record, scope)
        if form.is_valid():
            form.save()
            return self._preview(request, record)
        confirm = self.get_confirm_form_class(request)(
            initial={
                "import_file_name": self._sign_import_file_name(request, record.pk),
                "original_file_name": record.title,
                "format": "0",
                "resource": list(KINDS).index(record.what),
                "previewed": record.preview.get("fingerprint"),
            }
        )
        context |= {"form": form, "confirm": confirm, "venues": scope.venues()}
        return self.render(request, "tournaments/imports/preview.html", f"Preview of {_label(record.what)}", **context)

    @method_decorator(require_POST)
    def process_import(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        scope, confirm = require_scope(request), self.create_confirm_form(request)
        try:
            signed = confirm.cleaned_data["import_file_name"] if confirm.is_valid() else ""
            record = self._record(request, self._unsign_import_file_name(request, signed))
        except signing.BadSignature:
            return self._reject_import_file_name(request)
        if record.state != Import.State.DRAFT or Job.objects.filter(pk=record.job_id or 0, finished_at=None).exists():
            return _page_of(record)
        form = AnswersForm(request.POST, record, scope)
        if form.has_changed():
            if form.is_valid():
                form.save()
            messages.warning(request, "You changed a setting, so nothing was imported yet. This is the new preview.")
            return self._preview(request, record)
        if staging.is_large(record):
            self._start(request, record, tasks.apply_import, "Import", previewed=confirm.cleaned_data["previewed"])
        else:
            super().process_import(request, **kwargs)
        return _page_of(record)

    def add_success_message(self, result: Result, request: HttpRequest) -> None:
        for error in result.base_errors[:_MOST_MESSAGES]:
            messages.error(request, error.error)
        if not result.has_errors():
            totals = result.totals
            written = totals["new"] + totals["update"] + totals["delete"]
            messages.success(request, f"Import finished: {written:,} stored, {totals['skip']:,} unchanged.")

    def undo(self, request: HttpRequest, pk: int) -> HttpResponse:
        scope, record = require_scope(request), self._record(request, pk)
        problems: list[str] = []
        if record.state != Import.State.APPLIED:
            return _page_of(record)
        if request.method == "POST" and staging.is_large(record):
            self._start(request, record, tasks.take_back_import, "Undo")
            return _page_of(record)
        if request.method == "POST":
            try:
                show_warnings(request, undo_import(record, scope.user, scope.venue_ids)[:_MOST_MESSAGES])
            except Refused as refusal:
                problems = refusal.problems
            else:
                messages.success(request, "The import was undone.")
                return _page_of(record)
        return self.render(request, "tournaments/imports/undo.html", "Undo an import", record=record, problems=problems)

    def discard(self, request: HttpRequest, pk: int) -> HttpResponse:
        record = self._record(request, pk)
        if not Import.objects.filter(pk=record.pk, state=Import.State.DRAFT).delete()[0]:
            return _page_of(record)
        messages.success(request, "The files were discarded, and nothing was imported.")
        return redirect("admin:tournaments_import_changelist")

    def template(self, request: HttpRequest, what: str, format: str) -> HttpResponse:
        if what not in RESOURCES or format not in TEMPLATE_FORMATS:
            raise Http404
        file_format = TEMPLATE_FORMATS[format]()
        content = file_format.export_data(RESOURCES[what]().export(queryset=[]))
        return _attachment(f"{what}.{format}", content, file_format.get_content_type())

    def download(self, request: HttpRequest, pk: int, file_id: int) -> HttpResponse:
        file = get_object_or_404(self._record(request, pk).files, pk=file_id)
        return _attachment(file.name, file.content(), "application/octet-stream")


def _page_of(record: Import) -> HttpResponse:
    return redirect("admin:tournaments_import_change", record.pk)


def _attachment(name: str, content: bytes | str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=content_type, headers=headers)


def _label(what: str) -> str:
    return what.replace("_", " ")
