"""Score the Japanese academic suite with libraries of three sizes, to see that one threshold holds.

    python tests/benchmarks/library_sizes.py DATA_FOLDER

Small: each draft gets only its true sources, and at least the three files that its own words favour.
Large: the suite's library, Wikipedia and Aozora, which are unpacked into DATA_FOLDER.
"""

import json
import runpy
import sys
from collections import Counter
from pathlib import Path

from indexing_runs import SHARED, corpus
from tenkyo import engine, formats
from tenkyo.language.prose import terms
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.settings import Settings

SCORER = runpy.run_path(str(SHARED / "eval/score.py"))


def findings(path, library):
    report = engine.check(engine.open_draft(path, formats.read(path), Settings(path.parent)), library)
    return [
        {
            "code": f.code,
            **f.span._asdict(),
            "source": {"path": f.match.source.path, **f.match.source.span._asdict()},
        }
        for f in report.findings
        if f.match
    ]


def nearest(path, library):
    votes = Counter()
    for block in formats.read(path).blocks:
        weights = {term: library.weight(term) for term in terms(block.masked)}
        votes.update(passage.path for _, passage in library.search(weights, 3))
    return {source for source, _ in votes.most_common(3)}


def main(data):
    suite = SCORER["unpack"]("reuse-ja-academic").resolve()
    truth = json.loads((suite / "truth.json").read_bytes())
    usual = open_library(Scope((suite / "library",)))
    large = open_library(Scope((suite / "library", corpus("wikipedia", data), corpus("aozora", data))))

    def small(path):
        planted = {
            suite / "library" / case["source"] for case in truth["cases"] if case["draft"] == path.name
        }
        return open_library(Scope(tuple(sorted(planted | nearest(path, usual)))))

    for name, library_for in (("small", small), ("usual", lambda _: usual), ("large", lambda _: large)):
        drafts = sorted((suite / "drafts").iterdir())
        files = [{"path": path, "findings": findings(path, library_for(path))} for path in drafts]
        figures = SCORER["score_reuse"](truth, {"files": files}, [])
        print(name, {figure: round(value, 4) for figure, value in figures.items()}, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
