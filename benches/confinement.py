"""The time of a class of 30 when it is confined, against the same class with `confine=off`.

Usage: python3 benches/confinement.py target/release/ttt-lab [GAMES]

Every member is the quickest of the example agents, so that starting and talking to it weigh most.
"""

from __future__ import annotations

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

AGENT = Path(__file__).resolve().parent.parent / "examples" / "class" / "ann.py"
MEMBERS, ROUNDS = 30, 5


def seconds(program: str, spec: str, games: str, out: Path) -> float:
    flags = ["--game", "6x7", "--against", "random,ab:2", "--games", games, "--seed", "1"]
    command = [program, "tournament", "--agents", spec, *flags, "--out", str(out), "--force"]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def main(program: str, games: str = "20") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        members, out = Path(scratch, "class"), Path(scratch, "run")
        members.mkdir()
        for number in range(MEMBERS):
            shutil.copy(AGENT, members / f"student{number}.py")
        ratios = []
        for _ in range(ROUNDS):
            on, off = (
                seconds(program, f"python:({members}):confine={switch}", games, out)
                for switch in ("on", "off")
            )
            print(f"confined {on:.2f} s, confine=off {off:.2f} s")
            ratios.append(on / off)
    print(f"ratio {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
