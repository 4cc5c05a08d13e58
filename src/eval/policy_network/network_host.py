"""Runs a user's `network`: as a host for `file.rs`, and as a module in the Python package."""

from __future__ import annotations

import reprlib
from typing import Any, Callable, NamedTuple

DIGITS_PER_LINE = 60_000
BITS = bytes.maketrans(b"01", bytes(range(2)))


class Fault(NamedTuple):
    """Why a batch has no answer: a wrong form, or the `error` that was raised for a `board`."""

    why: str = ""
    error: Exception | None = None
    board: int | None = None


def predict(
    network: Callable[[Any], Any], planes: bytes, rows: int, columns: int, actions: int
) -> bytes | Fault:
    """Each board's weights and then each board's value, as little-endian doubles."""
    import numpy

    boards = numpy.frombuffer(planes, numpy.int8).reshape(-1, rows, columns, 2)
    count = len(boards)
    try:
        returned = network(boards.astype(numpy.float32))
    except Exception as error:  # noqa: BLE001
        return Fault(error=error, board=board_that_raises(network, boards, type(error)))
    if not isinstance(returned, (tuple, list)) or len(returned) != 2:
        return Fault(f"it returned {summary(returned)}, not a pair")
    try:
        policy = numpy.asarray(without_gradient(returned[0]), "<f8")
        value = numpy.asarray(without_gradient(returned[1]), "<f8")
    except (TypeError, ValueError, RuntimeError, OverflowError):
        return Fault(f"it returned {summary(returned)}, not two arrays of numbers")
    is_grid = policy.shape == (count, rows, columns) and actions == rows * columns
    if policy.shape != (count, actions) and not is_grid:
        return Fault(f"its policy has the shape {policy.shape}, not {(count, actions)}")
    # `squeeze` leaves the value of a lone board with no shape.
    if (value.shape or (1,)) not in ((count,), (count, 1)):
        return Fault(f"its value has the shape {value.shape}, not {(count,)}")
    return policy.tobytes() + value.tobytes()


def without_gradient(array: Any) -> Any:
    """A PyTorch tensor as NumPy can read it, from any device; anything else as it is."""
    return array.detach().cpu().double().numpy() if hasattr(array, "detach") else array


def summary(returned: Any) -> str:
    shape = getattr(returned, "shape", None)
    return reprlib.repr(returned) if shape is None else f"an array of the shape {tuple(shape)}"


def board_that_raises(network: Callable[[Any], Any], boards: Any, kind: type) -> int | None:
    """Asks about each board alone, to find the first that raises this `kind` of exception."""
    for at in range(len(boards) if len(boards) > 1 else 0):
        try:
            network(boards[at : at + 1].astype("float32"))
        except Exception as error:  # noqa: BLE001
            return at if type(error) is kind else None
    return None


class Host:
    """Imports `ttt_lab_host` only in its methods, since the Python package has no such module."""

    def __init__(self, code: Any) -> None:
        self.code = code

    def load(self, sizes: list[int]) -> None:
        import numpy  # noqa: F401
        from ttt_lab_host import seed_generators

        # Every process must draw the same weights while the file loads.
        seed_generators(0)
        self.network, self.sizes = self.code.run().get("network"), sizes
        if not callable(self.network):
            raise TypeError("the file defines no function `network`")

    def answer(self, number: int, planes: str) -> str:
        """The request's `number`, then `! BOARD REASON` or lines of the packed numbers in hex."""
        from ttt_lab_host import explain, one_line

        found = predict(self.network, planes.encode().translate(BITS), *self.sizes)
        if isinstance(found, Fault):
            why = explain(found.error, self.code) if found.error else found.why
            return f"{number} ! {found.board} {one_line(why)}"
        return f"{number} " + found.hex("\n", -DIGITS_PER_LINE // 2)
