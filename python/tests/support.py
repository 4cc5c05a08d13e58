"""Runs the command, and reads what it leaves."""

import csv
import io
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# The one that the wheel installed.
PROGRAM = str(Path(sysconfig.get_path("scripts"), "ttt-lab"))

only_on_unix = pytest.mark.skipif(
    sys.platform == "win32", reason="Windows has no fork, SIGINT, named pipe or pty like Unix's"
)
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def command(line, status=0):
    ran = subprocess.run([PROGRAM, *shlex.split(line)], capture_output=True, text=True)
    assert ran.returncode == status, ran.stderr
    return ran


def assert_is_csv(table, text):
    """The table has the columns and the values of this CSV text, and at least one row."""
    names, *rows = csv.reader(io.StringIO(text))
    assert list(table) == names
    assert rows
    for (name, values), fields in zip(table.items(), zip(*rows)):
        assert len(values) == len(fields), name
        for value, field in zip(values, fields):
            if isinstance(value, (int, float)):
                assert value == float(field), name
            else:
                assert (value or "") == field.removeprefix("'"), name


def first_free(observation):
    return observation.game.legal_actions()[0]
