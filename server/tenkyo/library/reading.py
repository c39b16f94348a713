"""Reading one source into what the index holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from tenkyo import formats
from tenkyo.formats.document import Block
from tenkyo.library.passages import pieces
from tenkyo.library.sources import Source, Stamp
from tenkyo.problems import Problem, Refused, problem

Row = tuple[int, bytes, str]
"""A passage's start, masked text and terms."""

# Enough for the analyser's full speed, in a few megabytes.
_PASSAGES_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Reading:
    source: Source
    rows: list[Row] = field(default_factory=list)
    extracted: bytes = b""
    """The text that an editor shows in place of the file."""
    transient: bool = False
    """Whether it failed for a reason that may pass while the file stays as it is."""


def failure(name: str, stamp: Stamp, reason: Problem, *, transient: bool = False) -> Reading:
    return Reading(Source(name, stamp, problems=(replace(reason, path=Path(name)),)), transient=transient)


def out_of_memory(name: str, stamp: Stamp) -> Reading:
    return failure(name, stamp, problem(None, "needs too much memory to read"))


def read_source(name: str, stamp: Stamp) -> Reading:
    """Whatever goes wrong costs this file alone."""
    try:
        return _read(Path(name), stamp)
    except Refused as refusal:
        return failure(name, stamp, refusal.problem, transient=_stems_from_system(refusal))
    except MemoryError:
        return out_of_memory(name, stamp)
    except Exception as error:
        # An exception's message may quote the source, so only its class is kept.
        reason = problem(
            None, "could not be read, through a fault in Tenkyo ({kind})", kind=type(error).__name__
        )
        return failure(name, stamp, reason, transient=isinstance(error, OSError | ImportError))


def _stems_from_system(error: BaseException | None) -> bool:
    return error is not None and (isinstance(error, OSError) or _stems_from_system(error.__cause__))


def _rows(blocks: Iterator[Block]) -> Iterator[Row]:
    # A process that leaves the reading to workers need not load the analysers.
    from tenkyo.language.prose import terms_of_each

    while batch := list(islice(blocks, _PASSAGES_AT_ONCE)):
        for block, terms in zip(batch, terms_of_each(block.masked for block in batch), strict=True):
            if terms:
                yield block.start, block.masked.encode(errors="replace"), " ".join(terms)


def _read(path: Path, stamp: Stamp) -> Reading:
    document = formats.read(path)
    rows = list(_rows(pieces(document)))
    problems = tuple(replace(unread, path=path) for unread in document.unread)
    if not rows and not problems:
        problems = (problem(path, "has no prose"),)
    text = document.text.encode(errors="replace") if rows and formats.is_extracted(path) else b""
    source = Source(
        str(path),
        stamp,
        document.title,
        document.authors,
        document.pages,
        problems,
        len(rows),
        len(text),
        document.doi,
    )
    return Reading(source, rows, text)
