"""Makes the random numbers of callable agents follow from the seed of each game.

They draw from the global generators of `random`, NumPy and PyTorch, which belong to the user. So
those are lent to one agent at a time, and given back as they were.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Hashable
from typing import Any, Callable, NamedTuple


class Generator(NamedTuple):
    seed: Callable[[int], object]
    get_state: Callable[[], Any]
    set_state: Callable[[Any], object]


def imported_generators() -> list[Generator]:
    found = [Generator(random.seed, random.getstate, random.setstate)]
    if numpy := sys.modules.get("numpy"):
        own = numpy.random
        found.append(Generator(own.seed, lambda: own.get_state(legacy=False), own.set_state))
    if torch := sys.modules.get("torch"):
        cpu = torch.default_generator
        found.append(Generator(cpu.manual_seed, cpu.get_state, cpu.set_state))
    return found


class Generators:
    def __init__(self) -> None:
        # `None` is the user.
        self._holder: Hashable = None
        self._waiting: dict[Hashable, list[tuple[Generator, Any]]] = {}

    def lend(self, agent: Hashable, seed: int | None) -> None:
        """The agent goes on where it left off, unless it has a new seed."""
        if agent != self._holder:
            states = [(generator, generator.get_state()) for generator in imported_generators()]
            self._waiting[self._holder], self._holder = states, agent
            for generator, state in self._waiting.pop(agent, []):
                generator.set_state(state)
        if seed is not None:
            for generator in imported_generators():
                generator.seed(seed)

    def give_back(self) -> None:
        self.lend(None, None)
