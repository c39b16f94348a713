"""The zip files that Word documents and EPUB books are, and the XML inside them."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from tenkyo.formats.extracted import damaged
from tenkyo.problems import Refused, problem

# Pictures are never unpacked. A million characters in Word's wordiest XML take about half of this.
MOST_UNPACKED = 200_000_000
# Word itself stops near 20 tables inside one another, which are 60 levels.
DEEPEST_XML = 200
# One paragraph or table is held in memory at a time. A table of 20,000 cells has a third of this.
MOST_ELEMENTS_AT_ONCE = 1_000_000

# What zipfile and the XML parser raise for a damaged file. RuntimeError covers unknown zip features.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    EOFError,
    OSError,
    ValueError,
    LookupError,
    RuntimeError,
)
_ENCRYPTED_FLAG = 1


def local_name(element: Element) -> str:
    """The tag without its namespace, which differs between versions of each format."""
    return element.tag.rpartition("}")[2]


@dataclass
class Archive:
    path: Path
    members: zipfile.ZipFile
    unpacked: int = 0

    def __contains__(self, name: str) -> bool:
        return name in self.members.NameToInfo

    def _open(self, name: str) -> IO[bytes]:
        member = self.members.getinfo(name)
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise Refused(problem(self.path, "is protected by a password"))
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("neither format allows other methods")
        # zipfile yields no more than the size that a member declares.
        self.unpacked += member.file_size
        if self.unpacked > MOST_UNPACKED:
            raise Refused(
                problem(self.path, "unpacks to more than {limit} MB", limit=MOST_UNPACKED // 1_000_000)
            )
        return self.members.open(member)

    def read(self, name: str) -> bytes:
        with self._open(name) as stream:
            # With no size, `read` would unpack all there is before cutting it to the declared size.
            return stream.read(self.members.getinfo(name).file_size + 1)

    def elements(self, name: str, level: int) -> Iterator[Element]:
        """The elements that lie `level` below an XML member's root, each forgotten once it is yielded."""
        ancestors: list[Element] = []
        held = 0
        with self._open(name) as stream:
            for event, element in iterparse(stream, ("start", "end")):
                if event == "start":
                    ancestors.append(element)
                    held += 1
                    if len(ancestors) > DEEPEST_XML:
                        raise Refused(
                            problem(self.path, "is nested more than {limit} levels deep", limit=DEEPEST_XML)
                        )
                    if held > MOST_ELEMENTS_AT_ONCE:
                        raise Refused(
                            problem(self.path, "has a paragraph or table that is too large to read")
                        )
                    continue
                ancestors.pop()
                if len(ancestors) == level:
                    yield element
                    ancestors[-1].remove(element)
                    held = 0

    def texts(self, name: str, level: int) -> dict[str, list[str]]:
        """The text of an XML member's elements at one level, by their names."""
        found: dict[str, list[str]] = {}
        for element in self.elements(name, level):
            found.setdefault(local_name(element), []).append(element.text or "")
        return found


@contextmanager
def open_archive(path: Path, data: bytes) -> Iterator[Archive]:
    """Damage that shows at any time while the archive is open raises `Refused`."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as members:
            yield Archive(path, members)
    except _DAMAGE as error:
        raise damaged(path) from error
