"""What every script that runs a user's code needs. `python.rs` makes a module of it.

A request is a line of JSON, and the first holds the user's code.
An answer is a line `ttt-lab ok [VALUE]` or `ttt-lab error TEXT`.
"""

from __future__ import annotations

import json
import os
import sys
import traceback
from typing import Any, Callable, TextIO

from ttt_lab_files import Notices
from ttt_lab_paths import KAGGLE_FOLDER, Paths
from ttt_lab_seeds import OwnModules, Seeds

SEEDS = Seeds()
seed_generators = SEEDS.start


class Fields(dict):  # type: ignore[type-arg]
    """A dictionary whose keys are also attributes."""

    def __init__(self, /, *entries: Any, **named: Any) -> None:
        super().__init__(*entries, **named)
        self.__dict__ = self

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, too, must be its own `__dict__`."""
        return Fields, (), None, None, iter(dict.items(self))


class Code:
    """A user's file, which runs in its own folder."""

    def __init__(self, path: str, source: str, is_unpacked: bool, answers: TextIO) -> None:
        self.path = os.path.abspath(path)
        self.folder, self.name = os.path.split(self.path)
        self.source = source.encode("latin-1")
        self.is_unpacked = is_unpacked
        self.modules = OwnModules(self.folder, SEEDS)
        sys.argv[:] = [self.path]
        # Nobody else can change the files of an unpacked archive.
        self.notices = Notices(self.path, None if is_unpacked else answers.fileno())
        Paths(self.folder, None if is_unpacked else os.getcwd(), self.notices)

    def run(self) -> dict[str, Any]:
        """Runs it afresh, and gives the names that it defines."""
        self.modules.forget_chance()
        names: dict[str, Any] = {"__file__": self.path}
        exec(compile(self.source, self.name, "exec", dont_inherit=True), names)  # noqa: S102
        return names


def serve(start: Callable[[Code], Callable[[Fields], str]]) -> None:
    """Answers each request with the function that `start` makes of the user's code."""
    requests, answers = take_pipes()
    code = Code(**json.loads(requests.readline()), answers=answers)
    handle = start(code)

    def answer(status: str, text: str) -> None:
        print("ttt-lab", status, " ".join(text[:1000].split()), file=answers, flush=True)

    answer("ok", "")
    for line in requests:
        code.notices.start_request()
        try:
            answer("ok", handle(json.loads(line, object_hook=Fields)))
        except BaseException as error:  # noqa: BLE001
            answer("error", explain(error, code))


def take_pipes() -> tuple[TextIO, TextIO]:
    """Moves the protocol off descriptors 0 and 1, out of reach even of prints from C."""
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, answers


def explain(error: BaseException, code: Code) -> str:
    """Prints the traceback without the host's frames, and sums it up."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename == "<string>":
        trace = trace.tb_next
    traceback.print_exception(type(error), error, trace)
    lines = [frame.lineno for frame in traceback.extract_tb(trace) if frame.filename == code.name]
    place = f" (line {lines[-1]})" if lines else ""
    summary = f"{type(error).__name__}: {error}{place}"
    # The name of a temporary folder would differ from run to run.
    return summary.replace(code.folder, KAGGLE_FOLDER) if code.is_unpacked else summary
