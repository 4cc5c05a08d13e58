"""Many games at once, behind Gymnasium's vector interface."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NoReturn, Union

import numpy
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._arguments import Path, Position, plain, text_of
from ._checks import checked_seed, checked_threads, whole_number
from ._native import Argument, Game, Games
from ._players import AnyAgent, agent_argument
from ._session import Session

MOST_GAMES = 1_000_000
MOST_OPPONENTS = 256
PLAYS_O = {"x": False, "o": True, "both": None}

Array = NDArray[Any]
Opponents = Union[AnyAgent, Iterable[AnyAgent], None]
Openings = Union[int, Path, Game, Iterable[Position], None]


class Batch(VectorEnv[Array, ArrayLike, Array]):
    """Many games at once. A step is your move in each, and the opponent's reply.

    An observation has the shape (rows, columns, 2): your stones, and then the opponent's. A win
    gives 1, a draw 0 and a loss -1. An illegal move loses the game. The `info` has the arrays
    `action_mask`, `mark` (1 where you are X, 2 where O), `illegal` and, with a list of opponents,
    `opponent`. With "SameStep", those of a game that has just ended are in `info["final_info"]`.

    Args:
        game: The board, such as "3x3", "6x7" or "5x5:k=4".
        size: The number of games.
        opponent: A spec, an `Agent` or a callable; or a list, from which each game draws one. With
            `None` you play both sides: a step is one move, the reward is for the side that made
            it, and the observation is for the side to move.
        openings: Where each game starts: after this many random plies, or from one of the
            positions in a list or a file. By default, from the empty board.
        seed: The seed of the first `reset`, unless that is given one.
        side: "x", "o", or "both", which changes sides after each game.
        threads: Threads for the opponent's moves. No game depends on it.
        autoreset_mode: Gymnasium's "NextStep", in which the step after a game's end ignores its
            action and starts the next game, or "SameStep".
    """

    _session: Session
    _arguments: list[Argument]
    _has_begun: bool

    def __init__(
        self,
        game: str = "3x3",
        size: int = 1024,
        opponent: Opponents = "random",
        *,
        openings: Openings = None,
        seed: int | None = None,
        side: Literal["x", "o", "both"] = "both",
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        # The lock lets only one thread use the batch at a time.
        self._lock = threading.RLock()
        board, mode = Game(game), AutoresetMode(autoreset_mode)
        if mode == AutoresetMode.DISABLED:
            raise ValueError("a Batch always starts its next games\n  use `NextStep` or `SameStep`")
        if str(side).lower() not in PLAYS_O:
            raise ValueError(f"bad value `{side}` for `side`\n  write `x`, `o` or `both`")
        if opponent is None and side.lower() != "both":
            raise ValueError("with no opponent you play both sides\n  leave out `side`")
        self.num_envs = whole_number(size, "size", 1, MOST_GAMES)
        self.metadata = {"autoreset_mode": mode, "render_modes": []}
        self._shape, self._actions = (board.rows, board.columns, 2), board.action_count
        self.single_observation_space = spaces.Box(0, 1, self._shape, numpy.int8)
        self.single_action_space = spaces.Discrete(self._actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._first_seed, self._has_pool = checked_seed(seed), is_pool(opponent)
        self._opponents = opponents_of(opponent)
        self._within_step = mode == AutoresetMode.SAME_STEP
        plays_o, threads = PLAYS_O[side.lower()], checked_threads(threads)
        starts = opening_arguments(openings, board)
        with Session() as native:
            self._games = Games(
                native, board, self.num_envs, threads, plays_o, self._within_step, starts
            )
        self._seat_opponents()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Starts every game afresh. Where it was the opponent's turn, it has moved."""
        if options:
            raise ValueError(f"a Batch takes no options, and was given {', '.join(options)}")
        with self._lock:
            super().reset(seed=self._first_seed if seed is None else checked_seed(seed))
            self._first_seed = None
            return self._start(int(self.np_random.integers(2**63)), first_as_o=False)

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Plays an action in each game: a column under gravity, and otherwise a cell's place."""
        with self._lock:
            if not (self._has_begun and self._session.native.is_usable):
                raise ResetNeeded("call `reset` first, and again after an exception or a fork")
            packed = self._checked(numpy.asarray(actions)).astype("<u2").tobytes()
            with self._session as native:
                self._games.step(native, self._arguments, packed)
            facts = self._facts()
            ended, info = facts[1].astype(bool), self._info(facts)
            if self._within_step and ended.any():
                info.update(self._endings(ended, info["illegal"]))
            self._last_facts, rewards = facts, facts[0].astype(numpy.float32)
            return self._planes(at_end=False), rewards, ended, numpy.zeros_like(ended), info

    def action_masks(self) -> Array:
        """Which actions are legal in each game. In one that has just ended, all are allowed."""
        with self._lock:
            return numpy.frombuffer(self._games.masks(), bool).reshape(self.num_envs, -1)

    @property
    def games(self) -> list[Game]:
        """A copy of each game as it stands."""
        with self._lock:
            return self._games.games()

    def close_extras(self, **_: Any) -> None:
        with self._lock:
            self._replace_session()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Batch cannot be copied or pickled, since it holds its opponent's threads\n"
            "  make another with the same arguments; `games` has a copy of each position"
        )

    def _start(self, seed: int, first_as_o: bool) -> tuple[Array, dict[str, Any]]:
        if not self._session.native.is_usable:
            self._seat_opponents()
        with self._session as native:
            self._games.reset(native, self._arguments, seed, first_as_o)
        self._has_begun, self._last_facts = True, self._facts()
        return self._planes(at_end=False), self._info(self._last_facts)

    def _endings(self, ended: Array, illegal: Array) -> dict[str, Any]:
        """Gymnasium's `final_obs` and `final_info` for the games that this step ended."""
        planes, final = self._planes(at_end=True), numpy.full(self.num_envs, None, object)
        for at in numpy.flatnonzero(ended):
            final[at] = planes[at]
        # As in "NextStep", a game that has ended allows every action.
        masks = numpy.repeat(ended[:, None], self._actions, axis=1).view(numpy.int8)
        seats = self._seats(self._last_facts * ended)
        info = {"action_mask": masks, "illegal": illegal.copy(), **seats}
        endings = {"final_obs": final, "final_info": with_presence(info, ended)}
        return with_presence(endings, ended)

    def _replace_session(self) -> None:
        """Ends the threads, and the opponents' processes if they have any."""
        self._session, self._has_begun = Session(), False
        self._arguments = [agent_argument(agent, self._session) for agent in self._opponents]

    def _seat_opponents(self) -> None:
        self._replace_session()
        with self._session as native:
            self._games.prepare(native, self._arguments)

    def _checked(self, actions: Array) -> Array:
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(
                f"the actions must be {self.num_envs} whole numbers, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        for action in (actions.min(), actions.max()):
            whole_number(int(action), "actions", 0, self._actions - 1)
        return actions

    def _planes(self, at_end: bool) -> Array:
        return numpy.frombuffer(self._games.planes(at_end), numpy.int8).reshape(-1, *self._shape)

    def _facts(self) -> Array:
        """Five arrays by game: reward, game-over flag, illegal-move flag, mark and opponent."""
        return numpy.frombuffer(self._games.facts(), numpy.int8).reshape(-1, 5).T

    def _seats(self, facts: Array) -> dict[str, Array]:
        """Your mark in each game and, with a list of opponents, the place of yours in it."""
        seats = {"mark": facts[3].copy()}
        if self._has_pool:
            seats["opponent"] = facts[4].astype(numpy.uint8).astype(int)
        return seats

    def _info(self, facts: Array) -> dict[str, Any]:
        info = {
            "action_mask": self.action_masks().view(numpy.int8),
            "illegal": facts[2].astype(bool),
            **self._seats(facts),
        }
        return with_presence(info, numpy.ones(self.num_envs, bool))


def is_pool(opponent: Any) -> bool:
    # A PyTorch module is an agent, though it may be iterable.
    is_one = isinstance(opponent, (str, bytes, Mapping)) or callable(opponent)
    return isinstance(opponent, Iterable) and not is_one


def opponents_of(opponent: Any) -> list[AnyAgent]:
    if not is_pool(opponent):
        return [] if opponent is None else [opponent]
    pool = list(opponent)
    if not 1 <= len(pool) <= MOST_OPPONENTS:
        raise ValueError(
            f"`opponent` lists {len(pool):,} agents\n"
            f"  give from 1 to {MOST_OPPONENTS}, or `None` to play both sides"
        )
    return pool


def opening_arguments(openings: Any, board: Game) -> list[Argument]:
    """The text of `--openings`, or a game for each position in a list."""
    openings = [openings] if isinstance(openings, Game) else plain(openings)
    if isinstance(openings, (str, bytes, os.PathLike)):
        return [Argument.text(text_of("openings", openings))]
    if isinstance(openings, Mapping) and "position" in openings:
        openings = plain(openings["position"])
    if not isinstance(openings, list):
        plies = (
            0 if openings is None else whole_number(openings, "openings", 0, len(board.cells) - 1)
        )
        return [Argument.text(str(plies))]
    return [Argument.game(opening_game(opening, board)) for opening in openings]


def opening_game(opening: Any, board: Game) -> Game:
    if not isinstance(opening, Game):
        # Tables write a position as its rows, with `/` between them.
        is_drawn = isinstance(opening, str) and "/" in opening
        return Game(board.rules, board=opening) if is_drawn else Game(board.rules, opening)
    if opening.rules != board.rules:
        raise ValueError(f"the opening {opening!r} is not on {board.rules}\n  give that `game`")
    return opening


def with_presence(info: dict[str, Any], games: Array) -> dict[str, Any]:
    """Adds the masks that Gymnasium requires: `_key` says which games have a value for `key`."""
    return {**info, **{f"_{key}": games.copy() for key in info}}
