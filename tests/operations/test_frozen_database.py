import os
import signal
import urllib.error
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.servers import Install, fetch, postgres_server, wait_until

pytestmark = pytest.mark.processes


def status(url):
    try:
        fetch(url)
    except urllib.error.HTTPError as error:
        return error.code
    return 200


def test_the_health_check_answers_while_postgresql_is_frozen_and_every_thread_is_asked_for_a_page(tmp_path):
    with postgres_server() as postgres, Install(tmp_path, postgres.url).serve("--workers", 1, "--threads", 1) as web:
        assert status(f"{web.url}/") == 200
        pid = postgres.popen.pid
        postgres.signal(signal.SIGSTOP)
        # Each of its processes is in a group of its own.
        children = [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
        with ThreadPoolExecutor(12) as visitors:
            try:
                for child in children:
                    os.kill(child, signal.SIGSTOP)
                pages = [visitors.submit(status, f"{web.url}/") for _ in range(12)]
                wait_until(lambda: any(page.done() and page.result() == 503 for page in pages), "a page to give up")
                assert status(f"{web.url}/healthz") == 503
            finally:
                for child in (*children, pid):
                    os.kill(child, signal.SIGCONT)
        wait_until(lambda: status(f"{web.url}/healthz") == status(f"{web.url}/") == 200, "the site to recover")
