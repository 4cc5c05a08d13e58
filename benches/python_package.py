"""The Python package against OpenSpiel, PettingZoo and the command, on Connect Four.

Usage: python benches/python_package.py target/release/ttt-lab [ROUNDS]

It needs the package, and `pip install open_spiel pettingzoo pygame-ce`. Each round runs the peer
and then ours, on one thread, and compares their CPU time, that of all threads and children.
"""

from __future__ import annotations

import os
import random
import resource
import runpy
import statistics
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy
import pettingzoo
import pyspiel

import ttt_lab as lab

EVALUATION = Path(__file__).resolve().parent.parent / "examples" / "evaluation.py"
# It does some work, and returns how much.
Work = Callable[[], int]


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def rate(work: Work) -> float:
    started = cpu_seconds()
    return work() / (cpu_seconds() - started)


def step_openspiel() -> int:
    rules, choice, steps = pyspiel.load_game("connect_four"), random.Random(1).choice, 0
    for _ in range(20_000):
        state = rules.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
            steps += 1
    return steps


def step_game(legal: Callable[[lab.Game], Any]) -> int:
    choice, steps = random.Random(1).choice, 0
    for _ in range(20_000):
        game = lab.Game("6x7")
        while not game.is_over:
            game.play(choice(legal(game)))
            steps += 1
    return steps


def step_pettingzoo() -> int:
    env = pettingzoo.make("aec", "classic/connect_four_v3")
    choice, steps = random.Random(1).choice, 0
    for _ in range(200):
        env.reset()
        for _ in env.agent_iter():
            observation, _, is_over, _, _ = env.last()
            env.step(None if is_over else choice(numpy.flatnonzero(observation["action_mask"])))
            steps += not is_over
    return steps


def step_batch(opponent: str) -> int:
    """Counts the learner's moves alone: neither the replies nor the steps that start a game."""
    batch, dice = lab.Batch("6x7", 4096, opponent, seed=1), numpy.random.default_rng(1)
    _, info = batch.reset()
    steps, ended = 0, numpy.zeros(4096, bool)
    for _ in range(200):
        steps += 4096 - int(ended.sum())
        scores = info["action_mask"] + dice.random((4096, 7), numpy.float32)
        _, _, ended, _, info = batch.step(scores.argmax(axis=1))
    return steps


def call_tournament(game: str, agents: Any, games: int) -> int:
    lab.tournament(agents, game=game, games=games, seed=1, threads=1)
    return games


def run_command(program: str, game: str, agents: str, games: int) -> int:
    flags = f"--game {game} --agents {agents} --games {games} --seed 1 --threads 1".split()
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "tournament", *flags, "--out", folder]
        environment = {**os.environ, "TTT_LAB_PYTHON": sys.executable}
        subprocess.run(command, check=True, capture_output=True, env=environment)
    return games


def races(program: str) -> dict[str, tuple[Work, Work]]:
    found: dict[str, tuple[Work, Work]] = {}
    for legal in (lab.Game.legal_moves, lab.Game.legal_actions):
        found[f"Game, {legal.__name__}; OpenSpiel"] = step_openspiel, partial(step_game, legal)
    for opponent in ("random", "ab:2"):
        found[f"Batch, {opponent}; PettingZoo"] = step_pettingzoo, partial(step_batch, opponent)
    for job in [
        ("3x3", "ab:6,random", 10_000),
        ("6x7", "ab:6,random", 5_000),
        ("6x7", "random,random", 1_000_000),
    ]:
        pair = partial(run_command, program, *job), partial(call_tournament, *job)
        found[f"tournament, {job[0]} {job[1]}; the command"] = pair
    searcher = lab.Agent("ab:4", eval=runpy.run_path(str(EVALUATION))["evaluate"])
    found["A callable evaluation; the command with its file"] = (
        partial(run_command, program, "6x7", f"ab:4:eval=(python:{EVALUATION}),random", 20),
        partial(call_tournament, "6x7", [searcher, "random"], 20),
    )
    return found


def main(program: str, rounds: str = "5") -> None:
    warnings.simplefilter("ignore", lab.LabWarning)
    for name, (theirs, ours) in races(program).items():
        rates = [(rate(theirs), rate(ours)) for _ in range(int(rounds))]
        ratios = sorted(own / peer for peer, own in rates)
        peer, own = map(statistics.median, zip(*rates))
        print(
            f"{name}: {statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f}), "
            f"{own:,.0f} against {peer:,.0f} a second"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
