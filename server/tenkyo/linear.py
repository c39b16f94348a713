"""Linear models over named inputs."""

from collections.abc import Mapping

Weights = Mapping[str, float]


def score(weights: Weights, inputs: Mapping[str, float]) -> float:
    """Where a model decides something, its bias puts the threshold at zero."""
    return sum(weight * (1 if name == "bias" else inputs[name]) for name, weight in weights.items())
