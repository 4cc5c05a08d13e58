"""Runs a user's `evaluate`, for `mod.rs`.

Each board is a string with a digit for each cell. The answer is their values. If one has none,
the values before it are followed by `!` and the reason.
"""

from __future__ import annotations

import math
import os
import reprlib
import sys
import threading
import time
from types import FrameType
from typing import Any

from ttt_lab_host import Code, Fields, explain, one_line, seed_generators

DIGITS = bytes.maketrans(b"012", bytes(range(3)))
TICK_SECONDS = 0.1
LARGEST = 1e38


class NoValue(Exception):
    """Why a position has no value, as a message for the user."""


class Host:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.evaluate: Any = None
        self.configuration = Fields()
        self.values: list[str] = []
        # A counter that is odd while the user's function runs, for the watchdog.
        self.calls = 0

    def load(self, configuration: Fields, seconds: int) -> None:
        # Every process must draw the same numbers while the file loads.
        seed_generators(0)
        self.evaluate = self.code.run().get("evaluate")
        if not callable(self.evaluate):
            raise TypeError("the file defines no function `evaluate`")
        check_parameters(self.evaluate)
        self.configuration = configuration
        arguments = (threading.get_ident(), seconds)
        threading.Thread(target=self.watch, args=arguments, daemon=True).start()

    def answer(self, boards: list[str], mark: int) -> str:
        self.values = []
        try:
            for board in boards:
                self.values.append(repr(self.value(board, mark)))
        except NoValue as fault:
            self.values += ["!", str(fault)]
        return one_line(" ".join(self.values))

    def value(self, board: str, mark: int) -> float:
        cells = list(board.encode().translate(DIGITS))
        observation = Fields(board=cells, mark=mark, step=board.count("1") + board.count("2"))
        self.calls += 1
        try:
            returned = self.call(observation)
        except BaseException as error:  # noqa: BLE001
            raise NoValue(explain(error, self.code)) from None
        finally:
            self.calls += 1
        try:
            # Accept NumPy and PyTorch scalars too, but not strings.
            value = math.nan if isinstance(returned, (str, bytes)) else float(returned)
        except OverflowError:
            value = LARGEST if returned > 0 else -LARGEST
        except (TypeError, ValueError, RuntimeError):
            value = math.nan
        if math.isnan(value):
            line = self.line_of_return(Fields(observation, board=list(map(int, board))))
            raise NoValue(f"it returned {reprlib.repr(returned)}{place(line)}")
        return max(-LARGEST, min(value, LARGEST))

    def call(self, observation: Fields) -> Any:
        wanted = getattr(getattr(self.evaluate, "__code__", None), "co_argcount", 2)
        if wanted == 1:
            return self.evaluate(observation)
        return self.evaluate(observation, self.configuration)

    def line_of_return(self, observation: Fields) -> int | None:
        """Calls the function again, and notes the last line of the file that it runs."""
        lines: list[int | None] = [None]

        def note(frame: FrameType, event: str, _: Any) -> None:
            if event == "return" and frame.f_code.co_filename == self.code.name:
                lines[0] = frame.f_lineno

        sys.setprofile(note)
        try:
            self.call(observation)
        finally:
            sys.setprofile(None)
        return lines[0]

    def watch(self, thread: int, seconds: int) -> None:
        """Ends the process if one call takes too long. Counts ticks, to skip time suspended."""
        calls, ticks = 0, 0
        while ticks * TICK_SECONDS < seconds:
            time.sleep(TICK_SECONDS)
            calls, ticks = self.calls, ticks + 1 if self.calls == calls and calls % 2 else 0
        frame = sys._current_frames().get(thread)
        while frame and frame.f_code.co_filename != self.code.name:
            frame = frame.f_back
        why = f"it was still running after {seconds} seconds{place(frame and frame.f_lineno)}"
        # The main thread holds the channel for answers, so the reason goes to stderr.
        print(f"\nhung {len(self.values)} {why}", file=sys.__stderr__, flush=True)
        os._exit(1)


def check_parameters(function: Any) -> None:
    """Rejects `evaluate(board, player)`, which would run but score every position alike."""
    code = getattr(function, "__code__", None)
    names = code.co_varnames[: min(code.co_argcount, 2)] if code else ()
    if {"board", "grid"} & set(names[:1]) or {"player", "piece", "mark"} & set(names[1:]):
        raise TypeError(
            f"it has `evaluate({', '.join(names)})`, but the board and the player come as "
            "`observation.board` and `observation.mark`"
        )


def place(line: int | None) -> str:
    return f" (line {line})" if line else ""
