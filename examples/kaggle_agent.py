"""A Kaggle ConnectX agent: it wins if it can, blocks if it must, and otherwise plays at random.

ttt-lab tournament --game 6x7 --agents python:examples/kaggle_agent.py,random --games 100
"""

from __future__ import annotations

import random
from typing import Any


def landings(board: list[int], configuration: Any) -> dict[int, int]:
    """Each legal action, with the index of the cell that it fills."""
    empty = [cell for cell, mark in enumerate(board) if mark == 0]
    if not configuration.get("gravity", True):
        return {cell: cell for cell in empty}
    # The board runs from the top, so a column's last empty cell is its lowest.
    return {cell % configuration.columns: cell for cell in empty}


def makes_line(board: list[int], cell: int, mark: int, configuration: Any) -> bool:
    rows, columns = configuration.rows, configuration.columns

    def run(down: int, right: int) -> int:
        row, column, length = cell // columns + down, cell % columns + right, 0
        while 0 <= row < rows and 0 <= column < columns and board[row * columns + column] == mark:
            row, column, length = row + down, column + right, length + 1
        return length

    directions = [(0, 1), (1, 0), (1, 1), (1, -1)]
    return any(1 + run(y, x) + run(-y, -x) >= configuration.inarow for y, x in directions)


# The last function in the file is the agent.
def agent(observation: Any, configuration: Any) -> int:
    actions = landings(observation.board, configuration)
    for mark in (observation.mark, 3 - observation.mark):
        for action, cell in actions.items():
            if makes_line(observation.board, cell, mark, configuration):
                return action
    return random.choice(list(actions))
