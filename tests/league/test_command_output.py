import os
import subprocess
import sys

import pytest


@pytest.mark.processes
@pytest.mark.parametrize(
    ("variables", "printed"),
    [({"LC_ALL": "C", "PYTHONUTF8": "0"}, "Zoë Ł".encode()), ({"PYTHONIOENCODING": "cp1252"}, b"Zo\xeb \\u0141")],
)
def test_a_command_prints_any_name_in_any_locale(tmp_path, variables, printed):
    command = [sys.executable, "manage.py", "shell", "-v0", "-c", r"print('Zo\xeb \u0141')"]
    env = {"PATH": os.environ["PATH"], "CHIPLEADER_HOME": str(tmp_path), **variables}
    assert subprocess.run(command, env=env, capture_output=True, check=True).stdout.strip() == printed
