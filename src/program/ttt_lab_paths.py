"""Leads the paths in a user's code to its own files. Nothing on the disk is changed for it."""

from __future__ import annotations

import builtins
import io
import os
import sys
from functools import partial, update_wrapper
from typing import Any, Callable

from ttt_lab_files import Notices
from ttt_lab_imports import when_imported

KAGGLE_ROOT = "/kaggle_simulations"
KAGGLE_FOLDER = f"{KAGGLE_ROOT}/agent"
OS_FUNCTIONS = (
    "access chdir chmod getxattr listdir listxattr lstat mkdir open readlink remove rename "
    "replace scandir stat system unlink"
)
# Their arguments are left as they are.
ONLY_NOTED = ("rename", "replace", "system")
exists = partial(os.access, mode=os.F_OK)


class Redirected:
    """Stands for a built-in function, and like one stays as it is when a class keeps it.

    A function would become a method there, and so does a `partial` since Python 3.14.
    """

    def __init__(self, plain: Callable[..., Any], call: Callable[..., Any]) -> None:
        update_wrapper(self, plain)
        self._plain, self._call = plain, call

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        return self._call(self._plain, *arguments, **named)

    def __reduce__(self) -> str:
        """Copies and pickles refer to it by its name."""
        return self._plain.__name__


class Paths:
    """Works in `folder`. A relative path that is not there is looked for in `fallback` too."""

    def __init__(self, folder: str, fallback: str | None, notices: Notices) -> None:
        self.folder = folder
        self.fallback = fallback
        self.notices = notices
        os.chdir(folder)
        for module in (builtins, io, sys.modules["_io"]):
            self.redirect(module, "open")
        for name in vars(os).keys() & OS_FUNCTIONS.split():
            self.redirect(os, name)
        when_imported("ctypes", self.redirect_ctypes)
        when_imported("subprocess", self.redirect_subprocess)
        sys.path_hooks.insert(0, self.find_importer)
        sys.path.append(folder)

    def from_kaggle(self, path: Any) -> Any:
        text = os.fspath(path) if isinstance(path, os.PathLike) else path
        if isinstance(text, str):
            if f"{text}/".startswith(f"{KAGGLE_FOLDER}/"):
                return self.folder + text[len(KAGGLE_FOLDER) :]
            if text.rstrip("/") == KAGGLE_ROOT:
                return os.path.dirname(self.folder)
        return path

    def locate(self, path: Any) -> Any:
        path = self.from_kaggle(path)
        text = os.fspath(path) if isinstance(path, os.PathLike) else path
        if self.fallback and text and isinstance(text, str) and not os.path.isabs(text):
            # A file that is yet to be written goes where its folder is.
            for known in (text, os.path.dirname(text) or os.curdir):
                if exists(known):
                    break
                if exists(os.path.join(self.fallback, known)):
                    return os.path.join(self.fallback, text)
        return path

    def redirect(self, module: Any, name: str) -> None:
        plain = getattr(module, name)
        redirected = Redirected(plain, self.call)
        redirected.__module__ = module.__name__
        setattr(module, name, redirected)
        # `shutil` looks a function up in these before it uses it.
        for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if plain in able:
                able.add(redirected)

    def call(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
        name = function.__name__
        if named.get("dir_fd") is not None:
            return function(*arguments, **named)
        if arguments and name not in ONLY_NOTED:
            arguments = (self.locate(arguments[0]), *arguments[1:])
        elif "file" in named:
            named["file"] = self.locate(named["file"])
        self.notices.note_call(name, arguments, named)
        return function(*arguments, **named)

    def redirect_ctypes(self, ctypes: Any) -> None:
        plain = ctypes.CDLL.__init__

        def load(library: Any, name: Any, *rest: Any, **named: Any) -> None:
            self.notices.send("reads", self.locate(name))
            plain(library, self.locate(name), *rest, **named)

        ctypes.CDLL.__init__ = load

    def redirect_subprocess(self, subprocess: Any) -> None:
        plain = subprocess.Popen.__init__

        def start(process: Any, args: Any, *rest: Any, **named: Any) -> None:
            is_list = isinstance(args, (list, tuple))
            args = [self.from_kaggle(word) for word in args] if is_list else self.from_kaggle(args)
            self.notices.send("reads", args[0] if is_list and args else args)
            self.notices.note_child()
            plain(process, args, *rest, **named)

        subprocess.Popen.__init__ = start

    def find_importer(self, path: str) -> Any:
        """For an entry of `sys.path`."""
        located = self.locate(path)
        if located == path:
            raise ImportError
        import pkgutil

        return pkgutil.get_importer(located)
