"""Takes the free column nearest to `params.column`, or else to the middle."""

from __future__ import annotations

from typing import Any


def agent(observation: Any, configuration: Any) -> int:
    favourite = configuration.params.get("column", configuration.columns // 2)
    free = [c for c in range(configuration.columns) if observation.board[c] == 0]
    return min(free, key=lambda column: abs(column - favourite))
