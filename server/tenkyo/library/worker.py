"""The process that reads sources for `workers`. Both talk in pickles, over pipes that only they hold."""

import faulthandler
import os
import pickle
import signal
import sys
import threading

import psutil

from tenkyo.library.reading import read_source


def main() -> None:
    # Ctrl-C reaches the whole group, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    # What a reader prints must not get among the answers.
    os.dup2(2, 1)
    parent, last_resort_seconds = map(int, sys.argv[1:])
    threading.Thread(target=_end_with, args=[psutil.Process(parent)], daemon=True).start()

    def answer(value: object) -> None:
        answers.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        answers.flush()

    # On Windows, the process that the parent started is only a launcher for this one.
    answer(os.getpid())
    while requests.peek(1):
        for name, stamp in pickle.load(requests):
            # This ends an orphan whose reader hangs while it keeps Python's other threads from running.
            faulthandler.dump_traceback_later(last_resort_seconds, exit=True)
            answer(read_source(name, stamp))
        faulthandler.cancel_dump_traceback_later()


def _end_with(parent: psutil.Process) -> None:
    parent.wait()
    os._exit(1)


if __name__ == "__main__":
    main()
