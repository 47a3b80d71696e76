"""/healthz: whether the database, the jobs and the disk are in order."""

import datetime
import logging
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from django.conf import settings
from django.db import Error, connections
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from league.jobs import runner
from league.models import Job

LATE_AFTER = datetime.timedelta(minutes=15)
_DEADLINE_SECONDS = 3
_STOPPED_AFTER_SECONDS = 120
_FULL_BELOW, _LOW_BELOW = 10 * 2**20, 200 * 2**20
_STARTED = time.time()
# A frozen database never answers and never fails, so it is asked from a thread that can be left waiting.
_asking = ThreadPoolExecutor(1, "health")
log = logging.getLogger("chipleader.requests")


def health(request: HttpRequest) -> HttpResponse:
    """503 only when pages can't be served. Nothing else is a reason to take a web server out of service."""
    asked = _asking.submit(_has_late_jobs)
    try:
        is_late = asked.result(_DEADLINE_SECONDS)
    except (Error, TimeoutError) as error:
        asked.cancel()
        log.error("The health check could not use the database: %s", str(error) or "it did not answer")
        report = {"status": "down", "database": "down"} | _disk()
    else:
        jobs = "stopped" if _schedule_has_stopped() else "late" if is_late else "ok"
        report = {"status": "ok", "database": "ok", "jobs": jobs} | _disk()
        if jobs == "stopped" or "disk" in report:
            report["status"] = "degraded"
    return JsonResponse(
        report, status=503 if report["status"] == "down" else 200, headers={"Cache-Control": "no-store"}
    )


def _has_late_jobs() -> bool:
    try:
        return Job.objects.filter(state=Job.State.QUEUED, created_at__lt=timezone.now() - LATE_AFTER).exists()
    finally:
        connections.close_all()


def _heartbeat() -> Path:
    """The schedule touches this file each time round."""
    return Path(settings.HOME, "heartbeat")


def _schedule_has_stopped() -> bool:
    # Under another web server with no broker, there is no schedule to stop.
    if not (runner.has_broker() or os.environ.get(runner.SCHEDULER_FLAG)):
        return False
    last = _heartbeat().stat().st_mtime if _heartbeat().exists() else _STARTED
    return time.time() - last > _STOPPED_AFTER_SECONDS


def _disk() -> dict[str, str]:
    free = shutil.disk_usage(settings.HOME).free
    return {} if free >= _LOW_BELOW else {"disk": "full" if free < _FULL_BELOW else "low"}
