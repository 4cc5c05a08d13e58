"""Users' callables, in the form in which `callables.rs` calls them."""

from __future__ import annotations

import math
import reprlib
from functools import lru_cache
from typing import Any, Callable

from ._generators import Generators
from ._native import Game

Function = Callable[..., Any]

LARGEST_VALUE = 1e38
# Kaggle's time fields, as a `python:FILE` agent gets them. Agents read them; none is enforced.
KAGGLE_FIELDS = {
    "actTimeout": 2,
    "timeout": 2,
    "agentTimeout": 8,
    "episodeSteps": 1000,
    "runTimeout": 1200,
}


class Fields(dict[str, Any]):
    """A dictionary whose keys are also attributes, as on Kaggle."""

    def __init__(self, /, *entries: Any, **named: Any) -> None:
        super().__init__(*entries, **named)
        self.__dict__ = self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


class Observation(Fields):
    """The first argument of an agent or an evaluation. Its fields are also keys.

    Attributes:
        board: The cells, by rows from the top left: 0 is empty, 1 is X, 2 is O and 3 is blocked.
        mark: The agent's own number; for an evaluation, that of the side that is searching.
        step: The number of stones.
        moves: The actions so far, the opening's too. Only an agent has them.
        game: The position as a `Game`, which is yours to change. It is not a key.

    In a batch, `board` and `step` are NumPy arrays with a row for each position, and `game` is a
    list.
    """

    __module__ = "ttt_lab"
    __slots__ = ("game",)

    board: Any
    mark: int
    step: Any
    moves: list[int]
    game: Any

    def __getattr__(self, name: str) -> Any:
        hint = f"; did you mean `observation.game.{name}`?" if name in vars(Game) else ""
        raise AttributeError(f"an observation has no `{name}`{hint}")

    def __reduce__(self) -> tuple[Any, ...]:
        return (*super().__reduce__(), (None, {"game": self.game}))


class Configuration(Fields):
    """The second argument of an agent or an evaluation: the rules. Its fields are also keys."""

    __module__ = "ttt_lab"

    rows: int
    columns: int
    inarow: int
    gravity: bool
    rules: str
    misere: bool
    exact: bool
    wrap: bool
    torus: bool
    count: bool
    blocked: tuple[int, ...]


@lru_cache(maxsize=16)
def fields_of(rules: str) -> dict[str, Any]:
    import json  # Most runs have no callable.

    fields = json.loads(Game(rules)._configuration())
    return {**fields, "blocked": tuple(fields["blocked"])}  # Every call shares these fields.


def name_of(function: Function) -> str:
    named = getattr(function, "func", function)  # Within a `functools.partial`.
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")


def parameters_of(function: Function) -> list[str]:
    """The names of the function's first two positional parameters."""
    import inspect  # Slow to import, and most runs have no callable.

    try:
        # A PyTorch module's real parameters are those of its `forward` method.
        parameters = inspect.signature(getattr(function, "forward", function)).parameters.values()
    except (TypeError, ValueError):
        return ["observation", "configuration"]
    names = []
    for parameter in parameters:
        if parameter.kind == parameter.VAR_POSITIONAL:
            names += [parameter.name] * 2
        elif parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            names.append(parameter.name)
    return names[:2]


def check_parameters(function: Function) -> int:
    """Counts the parameters. Refuses `evaluate(board, player)`, which would give nonsense."""
    names = parameters_of(function)
    if {"board", "boards", "grid"} & set(names[:1]) or {"player", "piece", "mark"} & set(names[1:]):
        raise ValueError(
            f"the evaluation is `{name_of(function)}({', '.join(names)})`, but the board and the "
            "player come as `observation.board` and `observation.mark`\n"
            "  take `(observation, configuration)`, or `observation` alone"
        )
    return len(names)


def add_position_note(error: BaseException, games: list[Game]) -> None:
    # Before Python 3.11 an exception has no notes.
    if isinstance(error, Exception) and hasattr(error, "add_note"):
        error.add_note(f"ttt-lab was asking about {describe(games)}")


def describe(games: list[Game]) -> str:
    return repr(games[0]) if len(games) == 1 else f"a batch that starts with {games[0]!r}"


def chooser(function: Function, generators: Generators) -> Function:
    # `entry` is a unique key, so that a function entered twice gets two random states.
    entry, count = object(), len(parameters_of(function))

    def choose(number: int, game: Game, actions: list[int], seed: int | None) -> Any:
        step = len(actions)
        observation = Observation(board=game.board, mark=1 + step % 2, step=step, moves=actions)
        observation.game = game.copy()
        observation["remainingOverageTime"] = KAGGLE_FIELDS["agentTimeout"]
        configuration = Configuration(fields_of(game.rules), **KAGGLE_FIELDS, params=Fields())
        arguments = (observation, configuration)[:count]
        try:
            return generators.lend((entry, number), seed, lambda: function(*arguments))
        except BaseException as error:
            add_position_note(error, [game])
            raise

    return choose


class CallableEvaluator:
    def __init__(self, function: Function, name: str, in_batches: bool) -> None:
        self.function, self.name, self.in_batches = function, name, in_batches
        self.count = check_parameters(function)

    def __call__(self, games: list[Game], boards: bytearray, mark: int) -> list[float]:
        configuration = Configuration(fields_of(games[0].rules))
        if self.in_batches:
            values = self.ask_together(games, boards, mark, configuration)
        else:
            values = [self.ask_alone(game, mark, configuration) for game in games]
        return [self.checked(value, game) for value, game in zip(values, games)]

    def ask(self, observation: Observation, configuration: Fields, games: list[Game]) -> Any:
        try:
            return self.function(*(observation, configuration)[: self.count])
        except BaseException as error:
            add_position_note(error, games)
            raise

    def ask_alone(self, game: Game, mark: int, configuration: Fields) -> Any:
        board = game.board
        observation = Observation(board=board, mark=mark, step=board.count(1) + board.count(2))
        observation.game = game.copy()
        return self.ask(observation, configuration, [game])

    def ask_together(
        self, games: list[Game], boards: bytearray, mark: int, configuration: Fields
    ) -> list[Any]:
        import numpy

        board = numpy.frombuffer(boards, numpy.int8).reshape(len(games), -1)
        observation = Observation(board=board, mark=mark, step=(board % 3 != 0).sum(axis=1))
        observation.game = [game.copy() for game in games]
        returned = self.ask(observation, configuration, games)
        # A tensor may be on another device, or carry gradients.
        values = numpy.array(returned.tolist() if hasattr(returned, "tolist") else returned, object)
        if values.shape not in ((len(games),), (len(games), 1)):
            raise ValueError(
                f"evaluation `{self.name}` returned the shape {values.shape}, not "
                f"({len(games)},), for {describe(games)}\n"
                "  with `batch=True` it must give a number for each row of `observation.board`"
            )
        return list(values.ravel())

    def checked(self, returned: Any, game: Game) -> float:
        try:
            value = math.nan if isinstance(returned, (str, bytes)) else float(returned)
        except OverflowError:
            value = math.inf if returned > 0 else -math.inf
        except (TypeError, ValueError, RuntimeError):
            value = math.nan
        if math.isnan(value):
            raise ValueError(
                f"evaluation `{self.name}` returned {reprlib.repr(returned)} for {game!r}\n"
                "  it must give a number for every position"
            )
        return max(-LARGEST_VALUE, min(value, LARGEST_VALUE))
