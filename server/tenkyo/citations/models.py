"""The small linear models that `training/citations.py` fits."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

Weights = Mapping[str, float]

WEIGHTS_FILE = Path(__file__).with_name("data") / "weights.json"


@cache
def load_models(language: str) -> Mapping[str, Weights]:
    """By name. Any language but Japanese gets the English ones."""
    models: dict[str, dict[str, Weights]] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return models["ja" if language == "ja" else "en"]


def score(weights: Weights, inputs: Mapping[str, float]) -> float:
    """Where a model decides something, its bias puts the threshold at zero."""
    return sum(weight * (1 if name == "bias" else inputs[name]) for name, weight in weights.items())
