"""Cannot load, since its weights were not handed in."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

WEIGHTS = json.loads(Path("weights.json").read_text())


def agent(observation: Any, configuration: Any) -> int:
    free = [c for c in range(configuration.columns) if observation.board[c] == 0]
    return max(free, key=WEIGHTS.__getitem__)
