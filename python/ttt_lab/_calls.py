"""Calls the library's jobs by name."""

from __future__ import annotations

import os
import pathlib
from typing import Any

from ._arguments import Path, settings_of
from ._checks import checked_threads
from ._native import Answer
from ._players import Model
from ._results import Run, Table, Targets, Trained
from ._session import Session


def call(job: str, keywords: dict[str, Any]) -> tuple[Answer, Session]:
    keywords = dict(keywords)
    session = Session(keywords.pop("quiet"), keywords.pop("insist"))
    threads = keywords.pop("threads")
    settings = settings_of(keywords, session)
    with session as native:
        # With callables, default to one thread, so that each sees its games one by one, in order.
        usual = 1 if native.has_callables else None
        answer = native.call(job, settings, usual if threads is None else checked_threads(threads))
    return answer, session


def fill(table: Table, job: str, keywords: dict[str, Any]) -> Answer:
    """Runs the job, and puts its rows and notes in `table`."""
    answer, session = call(job, keywords)
    first, *others = answer.table_names
    with session as native:
        table.update(native.table(answer, first))
        table.related = {name: Table(native.table(answer, name)) for name in others}
    table.notes = session.screen.notes
    return answer


def for_rows(job: str, keywords: dict[str, Any]) -> Table:
    table = Table()
    fill(table, job, keywords)
    return table


def for_model(job: str, keywords: dict[str, Any]) -> Trained:
    table = Trained()
    answer = fill(table, job, keywords)
    assert answer.evaluation
    table.model, table.seed = Model(answer.evaluation), int(answer.facts["seed"])
    return table


def for_targets(job: str, keywords: dict[str, Any]) -> Targets:
    table = Targets()
    table.game = fill(table, job, keywords).facts["game"]
    return table


def for_run(job: str, keywords: dict[str, Any]) -> Run:
    answer, session = call(job, keywords)
    return Run(answer, session.screen.notes, keywords["quiet"])


def for_file(job: str, keywords: dict[str, Any]) -> pathlib.Path:
    return pathlib.Path(call(job, keywords)[0].facts["file"])


def read(folder: Path, *, quiet: bool = False) -> Run:
    """Open the folder of a run or an experiment, finished or not. Nothing is written.

    Args:
        folder: The folder, or one of the files in it.
        quiet: Hide the progress bar.
    """
    session = Session(quiet)
    with session as native:
        return Run(native.read(os.fsdecode(folder)), session.screen.notes, quiet)
