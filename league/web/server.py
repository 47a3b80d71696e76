"""The web server inside `serve`. Its processes end together, however the first of them ends."""

import logging
import multiprocessing
import os
import signal
import threading
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels


def _serve(host: str, port: int, workers: int, threads: int) -> None:
    os.environ["CHIPLEADER_WORKING_THREADS"] = str(threads)
    # glibc would keep each thread's freed memory, and that of large boards, instead of giving it back.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", "131072")
    # A forked worker would share this process's database connections and threads.
    multiprocessing.set_start_method("spawn", force=True)
    server = Granian(
        str(settings.WSGI_APPLICATION),
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=threads + settings.WAITING_THREADS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.warning,
    )
    # It warns of more threads than cores, but most of these only wait.
    logging.getLogger("_granian").addFilter(lambda line: "Python threads" not in line.getMessage())
    # Granian takes a closed terminal as an order to restart its workers. Under nohup, that is all it should do.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        server.on_startup(lambda: signal.signal(signal.SIGHUP, server.signal_handler_interrupt))
    server.serve(target_loader=_load_in_worker)


def _load_in_worker(application: str) -> Any:
    threading.Thread(target=_end_with_parent, name="parent-watch", daemon=True).start()
    return import_string(application)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        # What is half done is in a transaction, which the database undoes.
        os._exit(1)
