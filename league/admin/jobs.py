import re
from typing import Any

from celery import Task
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, reverse
from django.views.decorators.http import require_POST

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from league.jobs import runner
from league.models import Job


def follow_job(job: Job) -> HttpResponse:
    """To its progress, and from there to its `link` once it is done."""
    return redirect(f"{reverse('admin:league_job_change', args=[job.pk])}?follow=1")


def finished_job(request: HttpRequest, task: Task) -> Job | None:
    """The one of this task, in this league, that the address names as `job`."""
    pk = request.GET.get("job", "")
    jobs = require_scope(request).league.jobs.filter(task=task.name, state=Job.State.DONE)
    return jobs.filter(pk=pk).first() if re.fullmatch("[0-9]{1,18}", pk) else None


@admin.register(Job)
class JobAdmin(ScopedAdmin):
    """Hosts see only the jobs that they started."""

    managers_may = hosts_may = ("view",)
    list_display = ["title", "state_badge", "progress", "result", "created_at", "started_by"]
    list_filter = ["state"]
    list_select_related = ["user"]
    change_list_template = "league/jobs/list.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        scope, rows = require_scope(request), super().get_queryset(request).defer("arguments")
        return rows if scope.is_manager else rows.filter(user=scope.user)

    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:pk>/retry/", require_POST(self.retry), "retry", needs="view"), *super().get_urls()]

    @admin.display(description="state", ordering="state")
    def state_badge(self, job: Job) -> str:
        return render_to_string("league/jobs/state.html", {"job": job})

    def progress(self, job: Job) -> str:
        return render_to_string("league/jobs/progress.html", {"job": job})

    def result(self, job: Job) -> str:
        return render_to_string("league/jobs/result.html", {"job": job})

    def started_by(self, job: Job) -> str:
        return job.user.get_username() if job.user else "system"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Jobs"})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        job = self._job(request, object_id)
        response = self.render(request, "league/jobs/job.html", job.title, job=job, has_broker=runner.has_broker())
        if not job.is_over:
            response["Refresh"] = "2"
        elif job.state == Job.State.DONE and job.link and "follow" in request.GET:
            response["Refresh"] = f"0; url={job.link}"
        return response

    def retry(self, request: HttpRequest, pk: int) -> HttpResponse:
        job = self._job(request, str(pk))
        if not runner.retry(job):
            messages.warning(request, "Only a job that has failed can be tried again.")
        return redirect("admin:league_job_change", job.pk)

    def _job(self, request: HttpRequest, object_id: str) -> Job:
        if not self.has_view_permission(request):
            raise PermissionDenied
        job: Job | None = self.get_object(request, object_id)
        if job is None:
            raise Http404
        return job
