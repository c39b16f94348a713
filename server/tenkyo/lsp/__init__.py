"""The language server: a thin front on the engine, with a module a feature."""

import gc
import os
import sys
from typing import BinaryIO, NoReturn

# A hover waits this long for a running check each time that it needs the interpreter. The default is 5 ms.
SWITCH_INTERVAL_SECONDS = 0.0002


def serve() -> NoReturn:
    """Speak LSP on standard input and output until the editor leaves, then end the process."""
    reader, writer = _take_stdio()
    # The matrices are small, and OpenBLAS's spare threads would spin on after every keystroke.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes no garbage, and looking for it would take a tenth of the time.
    gc.disable()
    # This loads the native modules. On Windows their first import can hang once a thread reads a pipe.
    from tenkyo.lsp.server import run

    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    status = run(reader, writer)
    sys.stderr.flush()
    # A thread may still be in native code or waiting for the editor, and has nothing to save.
    os._exit(status)


def _take_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Keep the editor's pipes for the protocol, out of the reach of libraries and child processes."""
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null = os.open(os.devnull, os.O_RDONLY)
    os.dup2(null, 0)
    os.close(null)
    os.dup2(2, 1)
    return reader, writer
