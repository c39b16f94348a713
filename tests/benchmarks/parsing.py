"""Times the readers of typed formats, in CPU milliseconds for 100,000 characters.

    python tests/benchmarks/parsing.py [FOLDER...]

Each folder's files are timed by suffix. Text that is made to be slow is always timed, at two sizes.
"""

import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from tenkyo import formats
from tenkyo.formats.decoding import read_text
from tenkyo.problems import Refused

SUFFIXES = (".txt", ".md", ".tex", ".typ")
MOST_FILES = 200
AWKWARD = (
    "{",
    "[",
    "$a{",
    "\\label{",
    "\\x[",
    "\\begin{table}",
    "<!--",
    "` ``",
    "#a(",
    "「",
    "> a\n",
    "A(2002)",
    "[1]",
)
LIST = "\n\nReferences\n[1] A, B. (2002). Tides.\n"
SIZES = (10_000, 100_000)


def cost(texts, suffix):
    times = []
    for _ in range(3):
        start = time.process_time()
        for text in texts:
            with suppress(Refused):
                formats.parse(text, suffix)
        times.append(time.process_time() - start)
    return min(times) * 1e8 / sum(map(len, texts))


def main():
    for folder in sys.argv[1:]:
        files = defaultdict(list)
        for path in sorted(Path(folder).rglob("*.*")):
            files[path.suffix].append(path)
        for suffix in filter(files.get, SUFFIXES):
            sample = files[suffix][:: len(files[suffix]) // MOST_FILES + 1]
            print(f"{folder} {suffix}: {cost([read_text(path) for path in sample], suffix):.1f}")
    for suffix in SUFFIXES:
        costs = {
            unit: [cost([unit * (size // len(unit)) + LIST], suffix) for size in SIZES] for unit in AWKWARD
        }
        unit = max(costs, key=lambda unit: costs[unit][-1])
        short, long = costs[unit]
        print(f"{suffix}, slowest {unit!r} repeated: {short:.0f}, and ten times as long {long:.0f}")


if __name__ == "__main__":
    main()
