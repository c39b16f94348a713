"""Which bunsetsu each one depends on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from tenkyo.language.bunsetsu import Bunsetsu, Slots, Weights, checksums, chunk, conjoin, load_weights
from tenkyo.language.words import Kind, Word


@dataclass(frozen=True, slots=True)
class Tree:
    nodes: tuple[Bunsetsu, ...]
    heads: tuple[int, ...]
    """Always a later node, and -1 for the last. No two dependencies cross."""


_OWN = (
    "lemma", "pos", "major", "form", "tail", "tail_pos", "tails", "ending",
    "comma", "bracket", "first", "role",
)  # fmt: skip
_PAIR = ("distance", "commas", "topics", "predicates", "twins", "brackets", "last", "likeness")
_NAMES = (
    "none",
    *(f"d.{name}" for name in _OWN),
    *(f"h.{name}" for name in _OWN),
    "next.lemma", "next.role", "after.lemma", "after.role", "before.ending",
    *_PAIR,
)  # fmt: skip
_CONTEXT = ("next.lemma", "next.role", "after.lemma", "after.role", "before.ending", *_PAIR)
_HEAD = tuple(f"h.{name}" for name in _OWN)
_TEMPLATES = np.array(
    [
        [_NAMES.index(name) for name in template]
        for template in [
            *((name, "none", "none") for name in (*_HEAD, *_CONTEXT)),
            *((d, other, "none") for d in ("d.ending", "d.role", "d.tail") for other in (*_HEAD, *_CONTEXT)),
            *(
                (d, other, "none")
                for d in ("d.lemma", "d.pos", "d.tails", "d.first", "d.bracket")
                for other in ("h.lemma", "h.pos", "h.ending", "h.role", "h.bracket", "distance", "last")
            ),
            *(("d.ending", h, other) for h in ("h.role", "h.ending") for other in _PAIR),
            *(("d.role", "h.role", other) for other in (*_CONTEXT, "d.pos", "h.pos")),
            *(("d.ending", a, b) for a, b in combinations(("distance", "commas", "predicates", "last"), 2)),
            ("d.ending", "d.pos", "h.pos"),
            ("d.ending", "d.pos", "distance"),
            ("d.ending", "h.role", "after.lemma"),
            ("d.ending", "h.role", "after.role"),
        ]
    ]
)
_COUNTS = np.array([checksums(name, range(16)) for name in _PAIR], np.int32)
_DISTANCES = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6])
_PREDICATES = ("動詞", "形容詞", "助動詞")
_ATTACHED = ("助詞", "助動詞", "形状詞-助動詞語幹", "名詞-助動詞語幹")


def _describe(node: Bunsetsu) -> tuple[str, ...]:
    """The values of `_OWN`."""
    words = [word for word in node if word.kind is not Kind.SYMBOL] or list(node)
    core = next((n for n, word in enumerate(words) if n and word.pos.startswith(_ATTACHED)), len(words))
    main = next((word for word in reversed(words[:core]) if word.term), words[0])
    major = words[core - 1].pos.partition("-")[0]
    last = words[-1]
    form = next((word.form for word in reversed(words) if word.form), "").partition("-")[0]
    tail = last.lemma if core < len(words) else ""
    comma = "," if node[-1].surface in ",、" else "." if node[-1].surface in ".。!?" else ""
    bracket = "".join(word.pos[-1] for word in node if "括弧" in word.pos)[:2]
    inflection = last.form.partition("-")[0]
    predicate = "P" if any(word.pos.startswith(_PREDICATES) for word in words) else major
    return (
        main.lemma,
        words[core - 1].pos,
        major,
        form,
        tail or last.lemma,
        last.pos,
        "".join(word.lemma for word in words[core:][-3:]),
        f"{tail or major}{last.pos if tail else ''}{inflection}{comma}",
        comma,
        bracket,
        words[0].lemma,
        f"{predicate}{last.pos if tail and not inflection else inflection}{comma}",
    )


@lru_cache(maxsize=16384)
def _attributes(node: Bunsetsu) -> Slots:
    """As a dependent, as a head, as a neighbour, and then what is counted between a pair."""
    values = _describe(node)
    own = dict(zip(_OWN, values, strict=True))
    neighbour = (own["lemma"], own["role"], own["lemma"], own["role"], own["ending"])
    counted = (
        own["comma"] == ",",
        own["tail"] == "は",
        own["role"].startswith("P"),
        own["bracket"].count("開") - own["bracket"].count("閉"),
    )
    return np.array(
        [*checksums("d", values), *checksums("h", values), *checksums("n", neighbour), *counted], np.int32
    )


def pair_slots(nodes: Sequence[Bunsetsu]) -> Slots:
    """A column of slots for each node with each later one, in the order (0, 1), (0, 2) ... (1, 2) ..."""
    size, own = len(nodes), len(_OWN)
    table = np.array([_attributes(node) for node in nodes]).T
    numbers = np.arange(size)
    d, h = np.nonzero(numbers[:, None] < numbers)
    lemma, pos, tail = (table[_OWN.index(name)] for name in ("lemma", "pos", "tail"))
    neighbours = np.zeros((5, size + 1), np.int32)
    neighbours[:, :size] = table[2 * own : 2 * own + 5]
    totals = table[2 * own + 5 :].cumsum(axis=1)
    between = np.minimum(totals[:3, h - 1] - totals[:3, d], 3)
    twins = (tail[:, None] == tail).cumsum(axis=1)
    counts = np.array(
        [
            _DISTANCES[np.minimum(h - d, len(_DISTANCES) - 1)],
            *between,
            (twins[d, h - 1] > twins[d, d]) + 2 * (tail[d] == tail[h]),
            np.sign(totals[3, h - 1] - totals[3, d]) + 1,
            np.minimum(size - 1 - h, 2),
            (pos[d] == pos[h]) + 2 * (lemma[d] == lemma[h]),
        ]
    )
    rows = [
        np.zeros((1, len(d)), np.int32),
        table[:own, d],
        table[own : 2 * own, h],
        neighbours[:2, d + 1],
        neighbours[2:4, h + 1],
        neighbours[4:, h - 1],
        np.take_along_axis(_COUNTS, counts, axis=1),
    ]
    return conjoin(np.concatenate(rows), _TEMPLATES)


def attach(nodes: Sequence[Bunsetsu], weights: Weights | None = None) -> tuple[int, ...]:
    """From the end backwards, each node takes the best head that crosses no dependency found so far."""
    heads = [-1] * len(nodes)
    if len(nodes) < 2:
        return tuple(heads)
    weights = load_weights("dependencies") if weights is None else weights
    scores = weights.take(pair_slots(nodes)).sum(axis=0).tolist()
    row = len(scores)
    for node in range(len(nodes) - 2, -1, -1):
        row -= len(nodes) - 1 - node
        best = head = node + 1
        while (head := heads[head]) >= 0:
            if scores[row + head - node - 1] > scores[row + best - node - 1]:
                best = head
        heads[node] = best
    return tuple(heads)


def parse(words: Sequence[Word]) -> Tree:
    nodes = chunk(words)
    return Tree(nodes, attach(nodes))
