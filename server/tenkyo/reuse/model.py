"""The fitted weights. `training/reuse.py` writes them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tenkyo.language.background import Floats
from tenkyo.language.prose import Sentence

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
LANGUAGES = ("english", "japanese")


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    """Logistic regressions: a row for each of `LANGUAGES`, with a weight for each input and then the bias."""

    link: Floats
    passage: Floats


def languages(sentences: Sequence[Sentence]) -> list[int]:
    """Each sentence's row in a model."""
    return [int(sentence.japanese) for sentence in sentences]


@cache
def load_model() -> Model:
    fitted = json.loads(WEIGHTS_FILE.read_bytes())
    link, passage = (
        np.array([list(fitted[language][part].values()) for language in LANGUAGES], np.float32)
        for part in ("link", "passage")
    )
    return Model(link, passage)
