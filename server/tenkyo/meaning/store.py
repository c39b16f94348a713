"""What the models have answered, on disk, under a hash of the question. It holds no text."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

from tenkyo.cache import cache_folder
from tenkyo.meaning.catalogue import Pretrained, Unavailable
from tenkyo.problems import problem

Result = TypeVar("Result")

_BUSY_SECONDS = 30


def store_file() -> Path:
    return cache_folder() / "meaning.sqlite"


def key_of(model: Pretrained, question: object) -> int:
    asked = (str(model.own_folder or model.revision), question)
    return int.from_bytes(blake2b(ascii(asked).encode(), digest_size=8).digest(), signed=True)


def recall(keys: Sequence[int]) -> dict[int, bytes]:
    query = "SELECT key, value FROM answers WHERE key = ?"
    return _using(lambda store: dict(row for key in keys for row in store.execute(query, (key,))))


def remember(answers: Iterable[tuple[int, bytes]]) -> None:
    rows = list(answers)
    _using(lambda store: store.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows))


def _using(work: Callable[[sqlite3.Connection], Result]) -> Result:
    """Do the work in one transaction. The file is not held between them, so it can be deleted at any time."""
    file = store_file()

    def attempt() -> Result:
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with closing(sqlite3.connect(file, _BUSY_SECONDS)) as store, store:
            # A killed process loses nothing. After a power cut the file may be damaged, and is then rebuilt.
            store.execute("PRAGMA synchronous = OFF")
            store.execute("CREATE TABLE IF NOT EXISTS answers (key INTEGER PRIMARY KEY, value BLOB)")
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
