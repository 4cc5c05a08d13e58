"""Runs a Kaggle ConnectX agent, or any code through an adapter, for `python.rs`."""

from __future__ import annotations

import json
import operator
from contextlib import suppress
from types import FunctionType
from typing import Any

from ttt_lab_host import Code, Fields, one_line, seed_generators


class Host:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.callables: dict[str, Any] = {}
        self.name = ""
        self.adapter: Any = None

    def adapt(self, **adapter: str) -> None:
        from ttt_lab_adapting import Adapter  # Sent only if there is an adapter.

        self.adapter = Adapter(self.code, **adapter)

    def new_game(self, seed: int, reload: bool, function: str | None) -> None:
        if reload or not self.callables:
            self.callables = {}  # Frees the last game's tables before the next are built.
            seed_generators(seed, "loading")
            self.load(function)
        # Reseed, since only the first load imports modules, which may draw random numbers.
        seed_generators(seed)

    def load(self, function: str | None) -> None:
        if self.adapter:
            self.callables = {self.name: self.adapter.load()}
            return
        self.callables = {name: value for name, value in self.code.run().items() if callable(value)}
        if not self.callables:
            raise ValueError("the file defines no function")
        self.name = function or list(self.callables)[-1]  # Kaggle's rule.
        if self.name not in self.callables:
            raise ValueError(f"the file has no `{self.name}`, only {', '.join(self.callables)}")

    def move(self, observation: Fields, configuration: Fields) -> str:
        agent = self.callables[self.name]
        configuration["__raw_path__"] = self.code.path
        arguments = (observation, configuration)[: 2 if self.adapter else argument_count(agent)]
        answer = agent(*arguments)
        if not (isinstance(answer, dict) and "move" in answer):
            answer = {"move": answer}
        figures = [answer.get(key) for key in ("value", "depth", "nodes")]
        texts = [None if figure is None else number_text(figure)[:60] for figure in figures]
        return one_line(json.dumps([move_text(answer["move"])[:200], texts], ensure_ascii=False))

    def warning(self) -> str:
        """What is doubtful about the code that was loaded, then a tab and the fix; or nothing."""
        if self.adapter:
            if not self.adapter.stopped_at:
                return ""
            return (
                f"line {self.adapter.stopped_at} asks for input as the file loads, so only its "
                'definitions are used\ta game of its own belongs under `if __name__ == "__main__":`'
            )
        likeness = {name: self.likeness(name) for name in reversed(self.callables)}
        forms = [self.form(name) for name in self.callables if likeness[name][0]]
        if "Kaggle" not in forms and ("board" in forms or not likeness[self.name][0]):
            return (
                "nothing in the file looks like Kaggle's `agent(observation, configuration)`, so "
                f"`{self.name}` will probably forfeit\tcode in another form plays through "
                "`:adapter=FILE`: see the manual's `adapters.md`"
            )
        likeliest = max(likeness, key=likeness.__getitem__)
        if likeliest == self.name:
            return ""
        return (
            f"`{self.name}` is taken as the agent, since it is the last callable in the file\tif "
            f"it is a helper, name the agent with `:function={likeliest}`, or move the agent to "
            "the end"
        )

    def form(self, name: str) -> str:
        """What the callable seems to take: "Kaggle" for an observation, "board", or else ""."""
        code = getattr(self.callables[name], "__code__", None)
        if not code or code.co_filename != self.code.name:
            return "Kaggle" if "agent" in name.lower() or (not code and name == self.name) else ""
        first, second = (*code.co_varnames[: code.co_argcount], "", "")[:2]
        if "board" in first or "grid" in first:
            return "board"
        reads_board = first and "board" in code.co_names + code.co_consts
        if first.startswith("obs") or second.startswith("conf") or reads_board:
            return "Kaggle"
        if "state" in first or "game" in first:
            return "board"
        is_uncalled_pair = code.co_argcount == 2 and not self.is_called(name)
        return "Kaggle" if is_uncalled_pair or "agent" in name.lower() else ""

    def is_called(self, name: str) -> bool:
        """Whether another function of the file uses the callable `name`."""
        value = self.callables[name]
        functions = [other for other in self.callables.values() if isinstance(other, FunctionType)]
        return any(name in other.__code__.co_names for other in functions if other is not value)

    def likeness(self, name: str) -> list[bool]:
        """Tests of whether the callable `name` is the agent, the most important first."""
        import inspect  # Slow to import, and needed once in a run.

        value = self.callables[name]
        try:
            signature = inspect.signature(value)
            signature.bind(*[None, None][: argument_count(value)])
        except (TypeError, ValueError):
            return [False]
        first = next(iter(signature.parameters), "")
        return [
            not isinstance(value, type) and type(value).__module__ != "typing",
            name == "agent",
            "agent" in name.lower() or first.startswith("obs"),
            not self.is_called(name),
            # A function that the user's code merely imported has another file name.
            getattr(getattr(value, "__code__", None), "co_filename", self.code.name)
            == self.code.name,
        ]


def move_text(move: Any) -> str:
    """An action or `(row, column)` in plain digits, even from NumPy; anything else as it prints."""
    with suppress(TypeError, ValueError):
        return whole_number(move)
    if isinstance(move, (tuple, list)) or hasattr(move, "shape"):
        with suppress(TypeError, ValueError):
            row, column = map(whole_number, move)
            return f"({row}, {column})"
    return repr(move)


def whole_number(number: Any) -> str:
    if isinstance(number, bool):
        raise TypeError
    return str(operator.index(number))


def number_text(number: Any) -> str:
    with suppress(TypeError, ValueError):
        return whole_number(number)
    with suppress(TypeError, ValueError):
        return repr(float(number) if hasattr(number, "__float__") else number)
    return repr(number)


def argument_count(agent: Any) -> int:
    return getattr(getattr(agent, "__code__", None), "co_argcount", 2)
