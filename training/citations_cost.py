"""CPU time for one citation, with the index built.

python training/citations_cost.py FOLDER      FOLDER holds the unpacked suite cite-ja
"""

import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from citations_suites import read_suite
from tenkyo.citations.assessment import assess

# The first few load the dictionary and the tables.
WARM_UP = 20
CASES = 140


def main():
    shelf, cases, _ = read_suite(Path(sys.argv[1], "cite-ja"))
    times = defaultdict(list)
    for number, case in enumerate(cases[:CASES]):
        for state in ("first", "again"):
            started = time.process_time()
            assess(case.claim, case.source, frozenset(), shelf)
            if number >= WARM_UP:
                kind = "right source" if case.source == case.right else "wrong source"
                times[kind, state].append(1000 * (time.process_time() - started))
    for name, values in sorted(times.items()):
        print(*name, f"mean {np.mean(values):.1f} ms, 95th percentile {np.percentile(values, 95):.1f} ms")


if __name__ == "__main__":
    main()
