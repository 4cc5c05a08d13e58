"""Lets the host act when a module is imported, however late that is."""

from __future__ import annotations

import sys
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import SimpleNamespace
from typing import Any, Callable, ContextManager, Iterator

# Import hooks. Each returns a context manager that wraps the execution of a module.
WATCHERS: list[Callable[[Any], ContextManager[None]]] = []
SEMAPHORE_BYTES = 64
# Keeps each semaphore's shared memory mapped for as long as any process may use it.
MAPPINGS: list[Any] = []


class WatchedLoader(SourceFileLoader):
    def exec_module(self, module: Any) -> None:
        with ExitStack() as stack:
            for watch in WATCHERS:
                stack.enter_context(watch(module))
            super().exec_module(module)


class WatchedFinder:
    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader:
            spec.loader = WatchedLoader(name, spec.loader.path)
        return spec


def when_imported(name: str, act: Callable[[Any], object]) -> None:
    @contextmanager
    def watch(module: Any) -> Iterator[None]:
        yield
        if module.__name__ == name:
            act(module)

    WATCHERS.append(watch)
    if name in sys.modules:
        act(sys.modules[name])


def share_by_forking() -> None:
    """Lets `multiprocessing` work in the sandbox, which blocks `/dev/shm` and sockets."""
    when_imported("multiprocessing.context", start_by_forking)
    when_imported("multiprocessing.synchronize", use_unnamed_semaphores)
    when_imported("multiprocessing.heap", lambda heap: setattr(heap.Arena, "_dir_candidates", []))


def start_by_forking(context: Any) -> None:
    context._default_context._default_context = context._concrete_contexts["fork"]


def use_unnamed_semaphores(synchronize: Any) -> None:
    import ctypes
    import mmap

    plain = synchronize._multiprocessing.SemLock

    def semaphore(kind: int, value: int, maximum: int, *_: object) -> Any:
        MAPPINGS.append(mmap.mmap(-1, SEMAPHORE_BYTES))
        address = ctypes.addressof(ctypes.c_char.from_buffer(MAPPINGS[-1]))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return plain._rebuild(address, kind, maximum, None)

    synchronize._multiprocessing = SimpleNamespace(SemLock=semaphore)


sys.meta_path.insert(sys.meta_path.index(PathFinder), WatchedFinder)
