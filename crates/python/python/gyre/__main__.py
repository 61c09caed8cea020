"""The `gyre` command."""

import signal
import sys

from ._gyre import run_command


def main() -> int:
    # Python's handler would only note Ctrl-C for later.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["gyre", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
