"""Time indexing through the command line, beside the floor and the peers.

    python tests/benchmarks/indexing.py DATA_FOLDER [--every N] [large] [peer] [papers] [suite]

The corpora are unpacked into DATA_FOLDER from ../shared, unless they are there. `peer` adds bm25s to
`large`, and takes longest. `--every N` takes each Nth file of the large library.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from indexing_runs import MEGABYTE, PEERS, TENKYO, corpus, libraries, median, run, size, warm_up

PARTS = ("large", "peer", "papers", "suite")
REPEATS = 5

OPEN = """
import sys
from pathlib import Path
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
library = open_library(Scope(tuple(map(Path, sys.argv[1:]))))
assert library.search({"研究": 1.0}, 10)
"""


def show(label, result):
    print(f"{label:44}{result}", flush=True)
    return result


def ratio(label, first, second, target):
    times = f"{first.seconds / second.seconds:7.2f} x {first.cpu_seconds / second.cpu_seconds:7.2f} x in CPU"
    show(f"  {label}", f"{times}  (target: {target})")


def large(data, work, every, with_peer):
    library, cache = work / "large", work / "large-cache"
    library.mkdir()
    for name in ("wikipedia", "aozora"):
        for file in sorted(corpus(name, data).rglob("*.txt"))[::every]:
            shutil.copy(file, library / f"{name}-{file.name}")
    text = size(library)
    print(f"The large library: {len(list(library.iterdir())):,} files, {text / MEGABYTE:.0f} MB")

    def index():
        return run(TENKYO, "index", *libraries(library), cache=cache)

    floor = show("MeCab alone", run(*PEERS, "floor", library))
    first = show("Index (target: 1,000 MB)", index())
    ratio("to the floor", first, floor, "at most 1.7")
    show("  on disk, to the text", f"{size(cache) / text:7.2f} x  (target: at most 1)")
    if with_peer:
        ratio("to Tenkyo", show("fugashi and bm25s", run(*PEERS, "bm25s", library)), first, "at least 4")
    again = show("Index again, nothing changed", median(index() for _ in range(REPEATS)))
    ratio("the first run to this", first, again, "at least 30")
    additions = []
    for paper in sorted(corpus("jnlp-tex", data).rglob("V10*.tex"))[:REPEATS]:
        shutil.copy(paper, library)
        additions.append(index())
    show("One new paper (target: 1 s)", median(additions))
    opening = (run(sys.executable, "-c", OPEN, library, cache=cache) for _ in range(REPEATS))
    show("Start, open and search once", median(opening))


def papers(data, work):
    folder = corpus("jnlp-tex", data)
    show("Index 565 papers (target: 30 s)", run(TENKYO, "index", *libraries(folder), cache=work / "papers"))


def suite(data, work):
    folder = corpus("reuse-ja-academic", data, "eval")
    command = (TENKYO, "check", folder / "drafts", *libraries(folder / "library"), "--format", "json")
    ours = show("reuse-ja-academic, from no index", run(*command, cache=work / "suite"))
    peer = show("scikit-learn's tf-idf", run(*PEERS, "tfidf", folder / "library", folder / "drafts"))
    ratio("to Tenkyo", peer, ours, "at least 2")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_intermixed_args()
    parts, data = set(options.parts or PARTS), options.data.resolve()
    if not parts <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        warm_up(work)
        if parts & {"large", "peer"}:
            large(data, work, options.every, "peer" in parts)
        if "papers" in parts:
            papers(data, work)
        if "suite" in parts:
            suite(data, work)


if __name__ == "__main__":
    main()
