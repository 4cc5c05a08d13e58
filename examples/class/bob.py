"""Plays at random, and forgets that a column can be full."""

from __future__ import annotations

import random
from typing import Any


def agent(observation: Any, configuration: Any) -> int:
    return random.randrange(configuration.columns)
