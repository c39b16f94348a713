"""How common terms, pairs of terms and kanji are in writing at large.

A small library, or a single pair of texts, has no useful frequencies of its own.
`training/background.py` counts these.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
Floats = NDArray[np.float32]

KEYS_FILE = Path(__file__).with_name("data") / "background-keys.npy"
RARITY_FILE = KEYS_FILE.with_name("background-rarity.npy")

STEPS_PER_NAT = 16
# What was counted fewer than three times is left out of the table, and taken to be about this rare.
UNSEEN = 11.0


def pair_keys(first: Keys, second: Keys) -> Keys:
    """The keys of ordered pairs of terms."""
    return first * np.uint32(0x9E3779B1) + second


@cache
def _table() -> tuple[Keys, NDArray[np.uint8]]:
    return np.asarray(np.load(KEYS_FILE, mmap_mode="r")), np.asarray(np.load(RARITY_FILE, mmap_mode="r"))


def rarity(keys: Keys) -> Floats:
    """Minus the logarithm of the share of paragraphs that hold each key. A kanji's key is its code point."""
    known, steps = _table()
    at = known[:-1].searchsorted(keys)
    return np.where(known[at] == keys, steps[at] / np.float32(STEPS_PER_NAT), np.float32(UNSEEN))
