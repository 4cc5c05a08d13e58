"""What every host of a user's code needs. `python_code.rs` sends it, and has `serve` called.

A request is a line of JSON, which names a `method` of the host and gives its arguments.
An answer is a line `ttt-lab ok [VALUE]` or `ttt-lab error TEXT`.
"""

from __future__ import annotations

import json
import os
import sys
import traceback
from contextlib import suppress
from types import TracebackType
from typing import Any, Callable, TextIO

from ttt_lab_files import Notices
from ttt_lab_imports import share_by_forking
from ttt_lab_paths import KAGGLE_FOLDER, KAGGLE_ROOT, Paths
from ttt_lab_seeds import OwnModules, Seeds

# The file name of an adapter's frames. It is no path, so a handout quotes none of its lines.
ADAPTER_FILE = "<adapter>"
SEEDS = Seeds()
seed_generators = SEEDS.start


class Fields(dict):  # type: ignore[type-arg]
    """A dictionary whose keys are also attributes."""

    def __init__(self, /, *entries: Any, **named: Any) -> None:
        super().__init__(*entries, **named)
        self.__dict__ = self

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies through `__init__`, so that a copy's keys are attributes too."""
        return Fields, (), None, None, iter(dict.items(self))


class Code:
    """A user's file, which runs in its own folder."""

    def __init__(
        self, path: str, source: str | None, copy: str | None, is_confined: bool, answers: TextIO
    ) -> None:
        """`copy` is the temporary folder that holds the file, if it was unpacked or copied.

        With no `source`, the file is read from there, if it is Python.
        """
        self.path = os.path.abspath(path)
        self.folder, self.name = os.path.split(self.path)
        self.source = (source or "").encode("latin-1")
        if source is None and path.lower().endswith(".py") and os.path.exists(path):
            with open(path, "rb") as file:
                self.source = file.read()
        self.copy = copy and os.path.abspath(copy)
        self.modules = OwnModules(self.folder, SEEDS)
        sys.argv[:] = [self.path]
        # A private copy cannot be edited by anyone else, so it needs no file notices.
        self.notices = Notices(self.path, None if copy else answers.fileno())
        root = self.copy or os.getcwd()
        Paths(self.folder, None if copy else root, self.notices)
        if root != self.folder:
            sys.path.append(root)  # For imports from the root of its project.
        if is_confined:
            share_by_forking()

    def without_copy(self, text: str) -> str:
        """Removes the temporary folder's name from `text`, since it differs between runs."""
        if not self.copy:
            return text
        return text.replace(self.folder, KAGGLE_FOLDER).replace(self.copy, KAGGLE_ROOT)

    def run(self) -> dict[str, Any]:
        """Runs the user's file afresh, and returns the names that it defines."""
        self.modules.forget_if_random()
        names: dict[str, Any] = {"__file__": self.path}
        exec(compile(self.source, self.name, "exec", dont_inherit=True), names)  # noqa: S102
        return names


def serve(make_host: Callable[[Code], Any], about_code: dict[str, Any]) -> None:
    # The protocol moves off descriptors 0 and 1, out of reach even of prints from C.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    code = Code(**about_code, answers=answers)
    host = make_host(code)
    print("ttt-lab ok", file=answers, flush=True)
    for line in requests:
        code.notices.start_request()
        try:
            request = json.loads(line, object_hook=Fields)
            answer = f"ok {getattr(host, request.pop('method'))(**request) or ''}"
        except BaseException as error:  # noqa: BLE001
            answer = f"error {one_line(explain(error, code))}"
        print("ttt-lab", answer, file=answers, flush=True)


def one_line(text: str) -> str:
    return " ".join(text[:1000].split())


def explain(error: BaseException, code: Code) -> str:
    """Prints the traceback without the host's frames, and sums it up."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename == "<string>":
        trace = trace.tb_next
    lines = traceback.format_exception(type(error), error, trace)
    if not trace:
        lines.insert(0, "Traceback (most recent call last):\n")
    # In one write, since other processes of the agent print to the same log.
    with suppress(OSError):
        os.write(2, code.without_copy("".join(lines)).encode(errors="backslashreplace"))
    return code.without_copy(f"{type(error).__name__}: {error}{place(error, trace, code)}")


def place(error: BaseException, trace: TracebackType | None, code: Code) -> str:
    """The last user line in the traceback, with its file's name unless that is the main file."""
    if isinstance(error, SyntaxError) and error.lineno:
        return ""  # A SyntaxError's message already names the file and the line.
    for frame in reversed(traceback.extract_tb(trace)):
        if frame.filename == code.name:
            return f" (line {frame.lineno})"
        if frame.filename == ADAPTER_FILE:
            return f" (the adapter, line {frame.lineno})"
        if os.path.isabs(frame.filename) and not frame.filename.startswith(code.notices.installed):
            return f" ({os.path.relpath(frame.filename, code.folder)}, line {frame.lineno})"
    return ""
