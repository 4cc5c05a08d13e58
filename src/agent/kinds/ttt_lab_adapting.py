"""Loads a submission and the teacher's adapter, for `python_host.py`."""

from __future__ import annotations
import __future__

import ast
import builtins
import os
import sys
import traceback
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any, Iterator, cast

from ttt_lab_host import ADAPTER_FILE, Code
from ttt_lab_imports import WATCHERS, WatchedLoader

# The statements that still run after a file's own game has asked for a move.
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)
# The name by which the submission's `except` clauses know `AsksForInput`.
SIGNAL = "__asks_for_input__"


class AsksForInput(BaseException):
    """Raised by `input` while a submission loads, to leave a game that has no main guard."""


def refuse_input(*_: object) -> str:
    raise AsksForInput


@contextmanager
def ending_at_input(_: object) -> Iterator[None]:
    """Lets a module that the submission imports keep what it has defined before `input`."""
    with suppress(AsksForInput):
        yield


class Adapter:
    def __init__(self, code: Code, name: str, source: str, function: str) -> None:
        self.code, self.name, self.function = code, name, function
        tree = ast.parse(source.encode("latin-1"), name)
        self.compiled = compile(tree, ADAPTER_FILE, "exec", dont_inherit=True)
        if function not in self.compiled.co_names:
            raise TypeError(
                f"the adapter has no `{function}(submission, observation, configuration)`"
            )
        self.runs_submission = bool(code.source) and not needs_only_the_path(tree, function)
        # A file such as `random.py` must not take the place of the library's module.
        stem = os.path.splitext(code.name)[0]
        is_taken = stem in sys.modules or stem in getattr(sys, "stdlib_module_names", ())
        self.module_name = "submission" if is_taken else stem
        if not is_taken:
            # As under `python FILE`, the student's `queue.py` comes before the library's.
            sys.path.insert(0, code.folder)
        # The line of the submission at which it asked for input, or 0.
        self.stopped_at = 0
        WATCHERS.append(ending_at_input)
        setattr(builtins, SIGNAL, AsksForInput)
        plain = WatchedLoader.source_to_code

        def source_to_code(loader: Any, source: Any, path: Any, *rest: Any, **named: Any) -> Any:
            if not path.startswith(code.notices.installed):
                source = parse(source, path)
            return plain(loader, source, path, *rest, **named)

        WatchedLoader.source_to_code = source_to_code  # type: ignore[assignment, method-assign]

    def load(self) -> Any:
        """Runs the submission and the adapter afresh, and returns the agent that they make."""
        self.code.modules.forget_if_random()
        submission = ModuleType(self.module_name)
        submission.__file__ = self.code.path
        if self.runs_submission:
            sys.modules[self.module_name] = submission
            plain_input, builtins.input = builtins.input, refuse_input
            try:
                self.run(vars(submission))
            finally:
                builtins.input = plain_input
        module = sys.modules["ttt_lab_adapter"] = ModuleType("ttt_lab_adapter")
        module.__file__ = os.path.join(self.code.folder, self.name)
        exec(self.compiled, vars(module))  # noqa: S102
        agent = getattr(module, self.function)
        count = getattr(getattr(agent, "__code__", None), "co_argcount", 3) or 3
        return lambda *arguments: agent(*(submission, *arguments)[:count])

    def run(self, names: dict[str, Any]) -> None:
        """Runs the submission. If it asks for input, only its later definitions follow."""
        tree = parse(self.code.source, self.code.name)
        whole = compile(tree, self.code.name, "exec", dont_inherit=True)
        try:
            exec(whole, names)  # noqa: S102
            return
        except AsksForInput as signal:
            frames = traceback.walk_tb(signal.__traceback__)
            self.stopped_at = next(line for frame, line in frames if frame.f_code is whole)
        flags = whole.co_flags & __future__.annotations.compiler_flag
        for statement in tree.body:
            if statement.lineno > self.stopped_at and isinstance(statement, DEFINITIONS):
                part = compile(ast.Module([statement], []), self.code.name, "exec", flags, True)
                # A later statement may need the answer that was never typed.
                with suppress(Exception, AsksForInput, SystemExit):
                    exec(part, names)  # noqa: S102


def parse(source: bytes, name: str) -> ast.Module:
    """Parses a student's file, so that no `except:` around an `input` catches `AsksForInput`."""
    tree = compile(source, name, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    for node in ast.walk(tree):
        if isinstance(node, ast.Try) and node.handlers:
            handler = ast.ExceptHandler(ast.Name(SIGNAL, ast.Load()), None, [ast.Raise(None, None)])
            node.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(handler, node)))
    return cast(ast.Module, tree)


def needs_only_the_path(adapter: ast.Module, function: str) -> bool:
    """Whether the adapter uses its first parameter for `__file__` and for nothing else."""
    for agent in adapter.body:
        if isinstance(agent, ast.FunctionDef) and agent.name == function and agent.args.args:
            name, nodes = agent.args.args[0].arg, list(ast.walk(agent))
            uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
            paths = [
                it.value for it in nodes if isinstance(it, ast.Attribute) and it.attr == "__file__"
            ]
            starts_programs = "subprocess" in ast.dump(adapter)
            return (bool(uses) or starts_programs) and all(use in paths for use in uses)
    return False
