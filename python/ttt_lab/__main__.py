"""The `ttt-lab` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would defer Ctrl-C until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line(["ttt-lab", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
