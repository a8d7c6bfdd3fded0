import os
import sys
import threading


def exit_with_parent() -> None:
    """End this process when its standard input closes, as a pipe does if its other end dies."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
