"""Signals, the GIL, the screen, and the command that the wheel installs."""

import _thread
import os
import signal
import subprocess
import sys
import threading
import time
import types
from pathlib import Path

import pytest
from support import PROGRAM, command, only_on_linux, only_on_unix

import ttt_lab as lab

ENDLESS = {"game": "6x7", "games": 10**9, "insist": True, "threads": 1}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def spin(observation):
    while True:
        pass


@pytest.mark.parametrize(
    "call",
    [
        lambda: lab.tournament("ab:8,random", **ENDLESS),
        lambda: lab.tournament([spin, "random"]),
        lambda: lab.compare([spin, "zero"]),
        lambda: lab.solve(game="7x8:gravity", table="16M", threads=1),
        lambda: lab.train(game="4x5:gravity", games=10**9, sample=0, insist=True),
        lambda: lab.Agent("ab:40").choose(lab.Game("9x9")),
        lambda: lab.Batch("9x9", 2, "ab:40").reset(),
    ],
)
def test_ctrl_c_ends_work_that_would_not_end(call):
    # The timer's thread needs the GIL, so this also shows that the work has released it.
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert lab.solve()["score"] == [0]


@only_on_unix
def test_an_interrupted_run_says_how_to_finish_it():
    def interrupt():
        wait_until(Path("mine/games.csv").exists)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt, match="ttt-lab resume mine"):
        lab.tournament("ab:8,random", out="mine", **ENDLESS)


@only_on_unix
def test_a_terminal_shows_progress_and_a_pipe_does_not():
    def printed(stream, quiet):
        slow = "lambda seen: time.sleep(0.02) or seen.board.index(0)"
        call = f"lab.tournament([{slow}, 'random'], games=10, quiet={quiet})"
        script = f"import time, ttt_lab as lab; {call}"
        arguments = [sys.executable, "-W", "ignore", "-c", script]
        return subprocess.run(arguments, stderr=stream, check=True).stderr

    assert printed(subprocess.PIPE, quiet=False) == b""
    ours, theirs = os.openpty()
    printed(theirs, quiet=True)
    os.write(theirs, b"|")
    printed(theirs, quiet=False)
    shown = os.read(ours, 1 << 16)
    assert shown.startswith(b"|\r[") and b"/10 games" in shown and shown.endswith(b" \r")


def test_a_notebook_shows_progress_and_then_takes_it_away(monkeypatch):
    shown = []
    handle = types.SimpleNamespace(update=lambda bundle, raw: shown.append(bundle["text/html"]))
    shell = types.SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
    display = types.SimpleNamespace(display=lambda bundle, raw, display_id: handle)
    monkeypatch.setitem(sys.modules, "IPython.display", display)
    lab.tournament([lambda seen: time.sleep(0.03) or seen.board.index(0), "random"], games=10)
    assert "<progress value=" in shown[0] and "/10 games" in shown[0] and shown[-1] == ""


def test_a_run_shows_the_commands_summary_and_a_chart_with_names_as_text():
    run = lab.tournament({"<b>bold": "ab:2", "random": "random"}, games=50, seed=1)
    printed = command("tournament --agents 'ab:2:name=<b>bold,random' --games 50 --seed 1").stdout
    assert str(run).split("\n\n")[:2] == printed.split("\n\n")[:2]
    assert "<svg" in run._repr_html_()
    for html in [run._repr_html_(), run.games._repr_html_()]:
        assert "&lt;b&gt;bold" in html and "<b>" not in html
    assert "50 rows" in str(run.games)


def test_the_command_runs_files_with_this_interpreter_and_no_path():
    Path("mine.py").write_text(
        f"import sys\nassert sys.prefix == {sys.prefix!r}\n"
        "def agent(observation): return observation.board.index(0)\n"
    )
    arguments = [PROGRAM, "tournament", "--agents", "python:mine.py,random", "--games", "4"]
    # Python cannot start on Windows without this variable.
    bare = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
    ran = subprocess.run(arguments, env=bare, capture_output=True, text=True)
    assert ran.returncode == 0 and "forfeit" not in ran.stderr, ran.stderr


@only_on_unix
def test_ctrl_c_ends_the_command_with_its_status():
    flags = "--game 6x7 --agents ab:8,random --games 10000000 --threads 1 --out mine".split()
    with subprocess.Popen([PROGRAM, "tournament", *flags], stdout=subprocess.DEVNULL) as process:
        wait_until(Path("mine/games.csv").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


@pytest.mark.parametrize(
    "arguments",
    [
        [PROGRAM, "tournament", "--agents", "python:stuck.py:timeout=600000,random"],
        [sys.executable, "-c", "import ttt_lab; ttt_lab.analyse('python:stuck.py:timeout=600000')"],
    ],
)
@only_on_unix
def test_an_outside_agent_dies_with_a_killed_python(arguments):
    os.mkfifo("alive")
    Path("stuck.py").write_text(
        "import time\n"
        "def agent(observation):\n"
        "    with open('alive', 'w'):\n"
        "        time.sleep(60)\n"
    )
    with subprocess.Popen(arguments) as process, open("alive") as pipe:
        process.kill()
        started = time.monotonic()
        assert pipe.read() == "" and time.monotonic() - started < 50


def test_the_package_needs_no_extra_until_one_is_used():
    script = (
        "import sys\n"
        "sys.modules.update(numpy=None, gymnasium=None, pettingzoo=None)\n"
        "import ttt_lab as lab\n"
        "lab.compare([lambda seen: seen.board[4], 'zero'], games=2).games\n"
        "lab.Batch\n"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stderr.endswith("ttt_lab.Batch needs gymnasium: pip install gymnasium\n")


@only_on_unix
def test_a_job_with_an_archive_does_not_wait_for_a_forked_child():
    script = """
import multiprocessing, zipfile, ttt_lab as lab
with zipfile.ZipFile("mine.zip", "w") as archive:
    archive.writestr("main.py", "def agent(seen): return seen.board.index(0)")
pools = []
def forking(seen):
    pools[:] = pools or [multiprocessing.get_context("fork").Pool(1)]
    return seen.board.index(0)
print(lab.tournament([forking, "python:mine.zip"], games=2).summary["games"])
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert ran.stdout == b"[2, 2]\n", ran.stderr


@pytest.mark.parametrize("out", [None, "mine"])
@only_on_linux
def test_a_table_that_does_not_fit_raises_memory_error(out):
    # The limit does not cover the 64M that glibc has already reserved for each thread, so the table
    # must be several times that size.
    script = f"""
import resource, ttt_lab as lab
run = lab.tournament("random,random", games=1_000_000, threads=1, out={out!r})
run.summary
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (30 << 20), resource.RLIM_INFINITY))
try:
    run.games
except MemoryError as error:
    print(error)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "refuses the memory" in ran.stdout and ran.returncode == 0, ran.stderr
