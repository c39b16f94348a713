"""The small linear models that `training/citations.py` fits."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from tenkyo.linear import Weights

WEIGHTS_FILE = Path(__file__).with_name("data") / "weights.json"


@cache
def load_models(language: str) -> Mapping[str, Weights]:
    """By name. Any language but Japanese gets the English ones."""
    models: dict[str, dict[str, Weights]] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return models["ja" if language == "ja" else "en"]
