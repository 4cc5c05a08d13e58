"""Makes the random numbers of a user's code follow from the game's seed alone."""

from __future__ import annotations

import os
import random
import sys
from collections import Counter
from contextlib import contextmanager
from types import MethodType
from typing import Any, Iterator

from ttt_lab_imports import WATCHERS, when_imported


class Seeds:
    def __init__(self) -> None:
        self.seed = 0
        self.stage = ""
        self.libraries: dict[str, Any] = {}
        # Seeds given out, by module, as a library may draw one only in a process's first game.
        self.handed_out: Counter[str] = Counter()
        self.process = os.getpid()
        when_imported("numpy", self.adopt)
        when_imported("torch", self.adopt)
        when_imported("numpy.random", self.supply_numpy)
        self.supply_random()

    def start(self, seed: int, stage: str = "playing") -> None:
        """Sets the game's seed. Generators made in different `stage`s get different seeds."""
        self.seed, self.stage = seed, stage
        self.handed_out.clear()
        random.seed(seed)
        for library in list(self.libraries.values()):
            self.adopt(library)

    def adopt(self, library: Any) -> None:
        self.libraries[library.__name__] = library
        (library.manual_seed if library.__name__ == "torch" else library.random.seed)(self.seed)

    def entropy(self, bits: int) -> int:
        """Repeatable bits that replace the system's entropy for an unseeded generator."""
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__") in (__name__, "random"):
            frame = frame.f_back
        asker = frame.f_globals.get("__name__", "")
        # Use real entropy here, or temporary names and forked workers' numbers would repeat.
        if asker == "tempfile" or os.getpid() != self.process:
            return random.SystemRandom().getrandbits(bits)
        self.handed_out[asker] += 1
        key = f"{self.seed} {self.stage} {asker} {self.handed_out[asker]}"
        return random.Random(key).getrandbits(bits)

    def supply_numpy(self, numpy_random: Any) -> None:
        """`default_rng()` and every other unseeded generator get their entropy from `randbits`."""
        if hasattr(numpy_random, "bit_generator"):
            numpy_random.bit_generator.randbits = self.entropy

    def supply_random(self) -> None:
        plain = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            plain(generator, self.entropy(128) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[assignment]
        random.seed = MethodType(seed, random.seed.__self__)  # type: ignore[attr-defined]

    def state(self) -> list[object]:
        """The generators' state, which changes whenever one is seeded or draws a number."""
        state: list[object] = [random.getstate(), dict(self.handed_out)]
        for library in self.libraries.values():
            if hasattr(library, "get_rng_state"):
                state.append(library.get_rng_state().tolist())
            elif hasattr(library.random, "get_state"):
                _, key, *position = library.random.get_state()
                state += [list(key), position]
            else:
                state.append(object())  # Unknown, so taken to have changed.
        return state


class OwnModules:
    """The user's modules, kept between games unless importing one used random numbers."""

    def __init__(self, folder: str, seeds: Seeds) -> None:
        self.installed = tuple(path for path in sys.path if not folder.startswith(path))
        self.seeds = seeds
        self.names: list[str] = []
        self.used_chance = False
        WATCHERS.append(self.watch)

    @contextmanager
    def watch(self, module: Any) -> Iterator[None]:
        if getattr(module, "__file__", "").startswith(self.installed):
            yield
            return
        self.names.append(module.__name__)
        before = self.seeds.state()
        yield
        self.used_chance |= self.seeds.state() != before

    def forget_if_random(self) -> None:
        if self.used_chance:
            for name in self.names:
                sys.modules.pop(name, None)
            self.names, self.used_chance = [], False
