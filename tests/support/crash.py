"""Run a command, and kill its process just before a chosen statement, so that a test knows where it was cut off.

python -m tests.support.crash PATTERN NTH COMMAND...
"""

import itertools
import os
import re
import signal
import sys

import django
from django.core.management import execute_from_command_line
from django.db import connection


def main(pattern, nth, *words):
    seen = itertools.count(1)

    def watch(execute, sql, *rest):
        if re.search(pattern, sql) and next(seen) == int(nth):
            os.kill(os.getpid(), signal.SIGKILL)
        return execute(sql, *rest)

    django.setup()
    with connection.execute_wrapper(watch):
        execute_from_command_line(["manage.py", *words])


if __name__ == "__main__":
    main(*sys.argv[1:])
