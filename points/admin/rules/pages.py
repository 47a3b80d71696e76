"""The rules' pages in the admin."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from league.access.scope import Scope, choose_league, require_scope
from league.admin.base import ScopedAdmin
from league.admin.jobs import finished_job, follow_job
from league.core.errors import Refused
from league.jobs.built_files import _BuiltFile, _digest
from league.jobs.runner import enqueue, enqueue_once, once_a_day, wait_briefly
from league.models import Job, League, User
from league.rules.engine.keys import keys_of
from league.rules.engine.rules import Rules
from league.rules.files import RulesFile, from_toml, read_document, read_source, read_text, to_toml
from league.rules.models import RuleSet
from league.rules.versions import document_on, dump_rules, rulebook
from points.admin.rules.editor import SampleForm, SectionEditor
from points.admin.rules.grid import place_worths
from points.admin.rules.opened import OpenedVersion
from points.admin.rules.review import ReviewForm, outcome, review
from points.admin.rules.sections import SECTIONS
from points.admin.rules.start import LoadForm, NewLeagueForm
from points.models import Score
from points.rule_changes.applying import LaterVersions, create_league
from points.rule_changes.previews import _preview, _unpacked
from points.tasks import apply_rules, preview_rules, rescore

OVERVIEW = "admin:points_ruleset_changelist"
_SCORES_PREVIEWED_AT_ONCE = 20_000


@admin.register(RuleSet)
class RulesAdmin(ScopedAdmin):
    managers_may = ("view", "change")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("", self.overview, "changelist"),
            self.page("edit/<slug:slug>/", self.edit, "edit"),
            self.page("load/", self.load, "load"),
            self.page("review/", self.review, "review"),
            self.page("rescore/", require_POST(self.rescore), "rescore"),
            self.page("<int:pk>/download/", self.download, "download"),
            path("new-league/", self.admin_site.admin_view(self.new_league), name="points_ruleset_new_league"),
        ]

    def overview(self, request: HttpRequest) -> HttpResponse:
        version = OpenedVersion.of(request)
        rules = rulebook(version.league).on(version.start)
        context = {
            "version": version,
            "sections": [(section, section.entries(rules).items()) for section in SECTIONS.values()],
            "versions": [(row, replace(version, start=row.start)) for row in self.get_queryset(request).reverse()],
        }
        return self.render(request, "points/rules/overview.html", "Rules", **context)

    def edit(self, request: HttpRequest, slug: str) -> HttpResponse:
        version, section, key = OpenedVersion.of(request), SECTIONS.get(slug), request.GET.get("key", "")
        league = version.league
        rules = rulebook(league).on(version.start)
        if section is None or not (key in section.entries(rules) or (section.open_ended and not key)):
            raise Http404
        title = f"{section.title}: {section.entries(rules)[key]}" if key else f"New {section.noun}"
        data = request.POST if request.method == "POST" else None
        editor = SectionEditor(section, key, document_on(league, version.start), rules, data)
        sample = SampleForm(data, prefix="sample")
        step, stamp = request.POST.get("step", "review"), request.POST.get("stamp", str(league.rules_stamp))
        context: dict[str, Any] = {"editor": editor, "sample": sample, "stamp": stamp, "version": version}
        try:
            if data is not None:
                removing = step == "remove" and section.open_ended
                document = editor.document_without() if removing else editor.changed_document()
                rules = read_document(document).rules
                if step in ("review", "remove"):
                    return self._review(request, version.review_form(to_toml(document), stamp, is_edit=True))
            if editor.grid and editor.key in rules.kinds:
                context["worths"] = place_worths(rules, editor.key, *sample.size())
        except Refused as refusal:
            context["problems"] = refusal.problems
        return self.render(request, "points/rules/edit.html", title, **context)

    def load(self, request: HttpRequest) -> HttpResponse:
        version = OpenedVersion.of(request)
        initial = {"text": dump_rules(version.league, version.start)}
        form = LoadForm(request.POST or None, request.FILES or None, initial=initial)
        stamp = request.POST.get("stamp", str(version.league.rules_stamp))
        context: dict[str, Any] = {"form": form, "stamp": stamp, "version": version, "problems": []}
        if form.is_valid():
            try:
                text = form.chosen_text()
                is_edit = not (read_text(text).extends or form.cleaned_data["preset"] or form.cleaned_data["file"])
            except Refused as refusal:
                context["problems"] = refusal.problems
            else:
                return self._review(request, version.review_form(text, stamp, is_edit))
        return self.render(request, "points/rules/load.html", "Load rules", **context)

    def review(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return self._finished_review(request)
        scope, form = require_scope(request), ReviewForm(request.POST)
        league = scope.league
        if day := request.POST.get("remove"):
            text = to_toml(document_on(league))
            form = ReviewForm.for_text(league, text, str(league.rules_stamp), when="remove", version=day)
        # Only what was previewed is applied: a changed date is previewed first.
        elif form.is_valid() and request.POST.get("apply") == form.timing:
            # The review below shows a refusal.
            with suppress(Refused):
                success, arguments = outcome(league, form), _job_arguments(form, *form.proposal(league))
                job = enqueue(apply_rules, league, "Apply new rules", scope.user, **arguments)
                return self._after(request, job, success)
        elif "apply" in request.POST:
            messages.warning(request, "Nothing is applied yet. This is the preview for your new choice of date.")
        return self._review(request, form)

    def rescore(self, request: HttpRequest) -> HttpResponse:
        scope = require_scope(request)
        job = enqueue_once(rescore, scope.league, "Rescore everything", scope.user)
        return self._after(request, job, "Every score was worked out again.")

    def download(self, request: HttpRequest, pk: int) -> HttpResponse:
        version, league = get_object_or_404(self.get_queryset(request), pk=pk), require_scope(request).league
        headers = {"Content-Disposition": f'attachment; filename="{league.slug}-rules.toml"'}
        return HttpResponse(dump_rules(league, version.start), "application/toml; charset=utf-8", headers=headers)

    def new_league(self, request: HttpRequest) -> HttpResponse:
        if not (isinstance(request.user, User) and request.user.is_superuser):
            raise PermissionDenied
        form, problems = NewLeagueForm(request.POST or None), []
        if form.is_valid():
            chosen = form.cleaned_data
            details = {"name": chosen["name"], "time_zone": chosen["time_zone"]}
            try:
                league = create_league(chosen["slug"], read_source(chosen["preset"]), request.user, **details)
            except Refused as refusal:
                problems = refusal.problems
            else:
                # Its history is about to be typed in, and no period of it should close halfway.
                once_a_day(league, lambda league: None)
                choose_league(request, league)
                messages.success(request, f"{league} is ready.")
                return redirect("admin:index")
        return self.render(
            request, "points/rules/new_league.html", "New league", form=form, problems=problems, opts=None
        )

    def _finished_review(self, request: HttpRequest) -> HttpResponse:
        if "job" not in request.GET:
            return HttpResponseNotAllowed(["POST"])
        if (job := finished_job(request, preview_rules)) is None:
            raise Http404
        return self._review(request, ReviewForm(job.arguments["form"]), _BuiltFile.of(job))

    def _review(self, request: HttpRequest, form: ReviewForm, made: _BuiltFile | None = None) -> HttpResponse:
        scope = require_scope(request)
        is_large = made or Score.objects.live(scope.league)[_SCORES_PREVIEWED_AT_ONCE:].exists()
        context = review(scope.league, form, partial(_by_job, scope, form, made) if is_large else _preview)
        if "job" in context:
            return follow_job(context["job"])
        return self.render(request, "points/rules/review.html", "Review the change", **context)

    def _after(self, request: HttpRequest, job: Job, success: str) -> HttpResponse:
        if wait_briefly(job).state != Job.State.DONE:
            return redirect("admin:league_job_change", job.pk)
        messages.success(request, success)
        return redirect(OVERVIEW)


def _by_job(
    scope: Scope,
    form: ReviewForm,
    made: _BuiltFile | None,
    league: League,
    file: RulesFile,
    _: Any,
    later: LaterVersions,
) -> dict[str, Any]:
    """The preview, or else the `job` that is at it. One that was `made` is shown even if a game was saved since."""
    if not (made and made.path.exists()):
        typed = {name: str(form.data[name]) for name in form.fields if form.data.get(name)}
        arguments = {"form": typed, **_job_arguments(form, file, later)}
        made = _BuiltFile(league, preview_rules.name, _digest(league.standings_revision, league.today(), arguments))
        if not made.path.exists():
            job = made.start(preview_rules, "Preview new rules", scope.user, **arguments)
            if job.state != Job.State.DONE:
                return {"job": job}
    return _unpacked(made.path.read_bytes())


def _job_arguments(form: ReviewForm, file: RulesFile, later: LaterVersions) -> dict[str, Any]:
    """The file's rules, with the name, seasons and promotions that came with them."""
    records = {key: value for key, value in from_toml(form.cleaned_data["text"]).items() if key not in keys_of(Rules)}
    records.pop("extends", None)
    return {
        "text": to_toml(records | file.document),
        "start": form.first_day and form.first_day.isoformat(),
        "later": later and {day.isoformat(): new and to_toml(new.document) for day, new in later.items()},
    }
