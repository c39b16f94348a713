"""The compiled thesaurus on disk: a graph of keys and concepts that is read in place.

The file is a header of four sizes, then a hash table of key numbers, where each key's text starts, where
each node's edges start, the edges, and the keys' text. Numbers are 32 bits wide and little-endian, as on
every platform that MeCab has a wheel for. Nodes are the keys, then the concepts.
"""

import mmap
import struct
from array import array
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import accumulate
from pathlib import Path
from zlib import crc32


class Relation(IntEnum):
    SYNONYM = 0
    ANTONYM = 1
    RELATED = 2
    TRANSLATION = 3
    CONCEPT = 4
    """From a key to its senses, and from a concept to its hypernyms."""
    COMPOUND = 5
    """Its target is no node, but the number of terms in the longest key that starts with this one."""


Edge = tuple[Relation, int, float]
"""A relation, its target, and a strength from 0 to 1."""

_HEADER = struct.Struct("<4I")
_TARGET_BITS = 21
_STRENGTH_BITS = 8
_TARGET = (1 << _TARGET_BITS) - 1
_FULL = (1 << _STRENGTH_BITS) - 1
_RELATION_SHIFT = _TARGET_BITS + _STRENGTH_BITS
_EMPTY = _TARGET
# Probes stay short while a third of the slots are empty.
_SLOTS_PER_KEY = 1.5


def write_table(path: Path, keys: Sequence[str], nodes: Sequence[Iterable[Edge]]) -> None:
    texts = [key.encode() for key in keys]
    slots = [_EMPTY] * (int(len(keys) * _SLOTS_PER_KEY) + 1)
    for number, text in enumerate(texts):
        slot = crc32(text) % len(slots)
        while slots[slot] != _EMPTY:
            slot = (slot + 1) % len(slots)
        slots[slot] = number
    rows = [
        sorted(
            relation << _RELATION_SHIFT | round(strength * _FULL) << _TARGET_BITS | target
            for relation, target, strength in edges
        )[::-1]
        for edges in nodes
    ]
    edges = [edge for row in rows for edge in row]
    numbers = [
        *slots,
        *accumulate(map(len, texts), initial=0),
        *accumulate(map(len, rows), initial=0),
        *edges,
    ]
    header = _HEADER.pack(len(slots), len(keys) + 1, len(nodes) + 1, len(edges))
    # Replaced whole, because a running process may have the old file mapped.
    fresh = path.with_suffix(".new")
    fresh.write_bytes(header + array("I", numbers).tobytes() + b"".join(texts))
    fresh.replace(path)


class Table:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        at = _HEADER.size
        arrays = []
        for size in _HEADER.unpack_from(data):
            arrays.append(data[at : at + 4 * size].cast("I"))
            at += 4 * size
        self._slots, self._text_starts, self._edge_starts, self._edges = arrays
        self._texts = data[at:]

    def find(self, key: str) -> int | None:
        """The key's node."""
        text = key.encode()
        slot = crc32(text) % len(self._slots)
        while (node := self._slots[slot]) != _EMPTY:
            if self._text(node) == text:
                return node
            slot = (slot + 1) % len(self._slots)
        return None

    def targets(self, node: int, relation: Relation) -> list[int]:
        return [edge & _TARGET for edge in self._row(node, relation)]

    def neighbours(self, key: str, relation: Relation) -> dict[str, float]:
        """The keys that `key` has this relation to, strongest first."""
        node = self.find(key)
        if node is None:
            return {}
        return {
            str(self._text(edge & _TARGET), "utf-8"): (edge >> _TARGET_BITS & _FULL) / _FULL
            for edge in self._row(node, relation)
        }

    def _row(self, node: int, relation: Relation) -> list[int]:
        row = self._edges[self._edge_starts[node] : self._edge_starts[node + 1]]
        return [edge for edge in row if edge >> _RELATION_SHIFT == relation]

    def _text(self, node: int) -> memoryview:
        return self._texts[self._text_starts[node] : self._text_starts[node + 1]]
