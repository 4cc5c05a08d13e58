"""The process that ends outside agents if we are killed. As a script, this is that process."""

import sys


def introduce_interpreter() -> None:
    """Has the library run `python:FILE` with this interpreter, and its watchers with this file."""
    from . import _native

    if sys.executable:
        # Isolated and without `site`, it starts soon, and no file of the user's can hide a module.
        _native.live_in_python(sys.executable, ["-I", "-S", __file__])


if __name__ == "__main__":
    import os

    sys.path.append(os.path.dirname(__file__))
    sys.exit(__import__("_native").command_line(sys.argv))
