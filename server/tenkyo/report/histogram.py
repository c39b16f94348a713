"""The geometry of a class's histogram of distances."""

import math
from dataclasses import dataclass

from tenkyo.cohort.results import Cohort
from tenkyo.reuse.distance import FARTHEST

LEFT, WIDTH = 64, 680
TOP, HEIGHT = 14, 170
# Outliers are drawn below the axis, in rows so that they don't hide each other.
MARKER_SIZE = 20
MOST_ROWS = 5
TICKS = 8


@dataclass(frozen=True, slots=True)
class Histogram:
    bars: list[tuple[float, float, int]]
    """Each bar's left edge, height and count."""
    bar_width: float
    ticks: list[tuple[float, float]]
    """Each place on the axis, and its distance."""
    tallest: int
    markers: list[tuple[float, int, int]]
    """Each outlier's place, row and number. One that has no room is left out."""
    rug: list[float]
    """Every outlier's place."""
    left: int = LEFT
    right: int = LEFT + WIDTH
    top: int = TOP
    base: int = TOP + HEIGHT
    marker_size: int = MARKER_SIZE

    @property
    def rows(self) -> int:
        return max((row + 1 for _, row, _ in self.markers), default=0)


def histogram(cohort: Cohort) -> Histogram:
    counts = cohort.distribution.counts
    step, tallest = WIDTH / len(counts), max(counts)
    # A bar for one pair among thousands must still be seen.
    bars = [
        (LEFT + n * step, math.ceil(HEIGHT * count / tallest) + 1.0, count)
        for n, count in enumerate(counts)
        if count
    ]
    places = [_place(pair.distance) for pair in cohort.outliers]
    markers: list[tuple[float, int, int]] = []
    for number, place in enumerate(places, 1):
        taken = {row for other, row, _ in markers if abs(other - place) < MARKER_SIZE}
        markers += [(place, row, number) for row in range(MOST_ROWS) if row not in taken][:1]
    ticks = [(_place(FARTHEST * n / TICKS), FARTHEST * n / TICKS) for n in range(TICKS + 1)]
    return Histogram(bars, step, ticks, tallest, markers, sorted(set(places)))


def _place(distance: float) -> float:
    return round(LEFT + WIDTH * distance / FARTHEST)
