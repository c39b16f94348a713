"""What the models have answered, on disk, under a hash of the question. It holds no text."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

from tenkyo.cache import cache_folder
from tenkyo.meaning.catalogue import Pretrained, Unavailable
from tenkyo.problems import problem

Result = TypeVar("Result")

_COLUMNS = "key INTEGER PRIMARY KEY, used INTEGER, value BLOB"
_BUSY_SECONDS = 30
# The passages of about 10,000 papers, with their words. Past this, what has gone longest unused is dropped.
MOST_BYTES = 500_000_000
# So much of it is dropped at once, so that this is seldom needed.
_DROPPED_SHARE = 0.25
# Use is recorded by the day, so that reading seldom writes.
_DAY_SECONDS = 86_400


def store_file() -> Path:
    return cache_folder() / "meaning.sqlite"


def key_of(model: Pretrained, question: object) -> int:
    asked = (str(model.own_folder or model.revision), question)
    return int.from_bytes(blake2b(ascii(asked).encode(), digest_size=8).digest(), signed=True)


def recall(keys: Sequence[int]) -> dict[int, bytes]:
    def read(store: sqlite3.Connection) -> dict[int, bytes]:
        query, today = "SELECT key, value, used FROM kept WHERE key = ?", _today()
        rows = [row for key in keys for row in store.execute(query, (key,))]
        if stale := [(today, key) for key, _, used in rows if used != today]:
            # Ending the read first makes this wait for another writer, where it would otherwise fail.
            store.commit()
            store.executemany("UPDATE kept SET used = ? WHERE key = ?", stale)
        return {key: value for key, value, _ in rows}

    return _using(read)


def remember(answers: Iterable[tuple[int, bytes]]) -> None:
    rows = [(key, _today(), value) for key, value in answers]

    def write(store: sqlite3.Connection) -> None:
        store.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?, ?)", rows)
        pages, free, size = (
            store.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        if (pages - free) * size > MOST_BYTES:
            (count,) = store.execute("SELECT count(*) FROM kept").fetchone()
            store.execute(
                "DELETE FROM kept WHERE key IN (SELECT key FROM kept ORDER BY used LIMIT ?)",
                (int(count * _DROPPED_SHARE) + 1,),
            )

    _using(write)


def _today() -> int:
    return int(time.time() // _DAY_SECONDS)


def _using(work: Callable[[sqlite3.Connection], Result]) -> Result:
    """Do the work in one transaction. The file is not held between them, so it can be deleted at any time."""
    file = store_file()

    def attempt() -> Result:
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with closing(sqlite3.connect(file, _BUSY_SECONDS)) as store, store:
            # A killed process loses nothing. After a power cut the file may be damaged, and is then rebuilt.
            store.execute("PRAGMA synchronous = OFF")
            store.execute(f"CREATE TABLE IF NOT EXISTS kept ({_COLUMNS})")
            store.execute("SAVEPOINT work")
            return work(store)

    try:
        try:
            return attempt()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            file.unlink()
            return attempt()
    except (sqlite3.Error, OSError) as error:
        reason = problem(file, "could not be written, so meaning was not checked: {cause}", cause=error)
        raise Unavailable(reason) from error
