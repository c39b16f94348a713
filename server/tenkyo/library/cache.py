"""Clearing the cache of indexes that are no longer used."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from tenkyo.cache import lock_of

# An index holds the text of its sources, so it should not outlast its project by long. Rebuilding is cheap.
UNUSED_SECONDS = 45 * 24 * 3600


def clear_unused(in_use: Path) -> None:
    """Note that one index is in use, and remove those beside it that have not been for a long time."""
    os.utime(in_use)
    for folder in in_use.parent.glob("index-" + "[0-9a-f]" * 16):
        # Timeout, an OSError, means that another process has just come back to it.
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
                with lock_of(folder).acquire(0):
                    shutil.rmtree(folder)
