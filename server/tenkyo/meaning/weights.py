"""The small linear models that weigh what the networks say. `training/meaning_*.py` fit them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from tenkyo.linear import Weights

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@cache
def load_weights(group: str) -> Mapping[str, Weights]:
    """By name. The groups are "reuse", and for citations "ja" and "en"."""
    groups: dict[str, dict[str, Weights]] = json.loads(WEIGHTS_FILE.read_bytes())
    return groups[group]
