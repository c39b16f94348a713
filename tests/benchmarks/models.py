"""Time the optional models, and measure their worker's memory. It takes about two minutes on two cores.

python tests/benchmarks/models.py FOLDER      FOLDER holds the unpacked suites cite-en and cite-ja
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from protocol import private_mb
from tenkyo import engine, formats
from tenkyo.library.indexing import open_library
from tenkyo.meaning.models import Models
from tenkyo.meaning.runner import Runner
from tenkyo.meaning.vectors import open_vectors
from tenkyo.settings import Settings

SUITES = ("cite-ja", "cite-en")
EDITS, IDLE_SECONDS = 20, 10


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def show(name, times):
    print(f"{name}: median {statistics.median(times):.2f} s, longest {max(times):.2f} s", flush=True)


def blocks(path):
    return [block.masked for block in formats.read(path).blocks]


def main():
    suites, folder = Path(sys.argv[1]).resolve(), Path(tempfile.mkdtemp()).resolve()
    os.environ["TENKYO_CACHE_DIR"] = str(folder / "cache")
    libraries = tuple(suites / name / "library" for name in SUITES)
    settings = Settings(folder, libraries, tuple(suites / name / "references.bib" for name in SUITES))

    def draft(text):
        return engine.open_draft(folder / "draft.md", formats.parse(text, ".md"), settings)

    library, models = open_library(draft("").scope), Models()
    models.runner = Runner(lambda *_: None, IDLE_SECONDS)
    print(f"start: {seconds(lambda: (models.embed(['Hello.']), models.entail([('Yes.', 'No.')]))):.1f} s")
    print(f"{len(library.sources)} papers: {seconds(open_vectors, library, models):.0f} s", flush=True)
    print(f"the same, from the store: {seconds(open_vectors, library, Models()):.1f} s", flush=True)

    def check(text):
        engine.check(draft(text), library, models=models)

    # These are the library's own, so each has a match to refine.
    papers = sorted(libraries[0].iterdir())[:EDITS]
    paragraphs = [next(text for text in blocks(paper) if len(text) > 200) for paper in papers]
    show("a new paragraph", [seconds(check, text) for text in paragraphs])
    show("an edited paragraph", [seconds(check, f"さらに、{text}") for text in paragraphs])
    for name in SUITES:
        lines = min((suites / name / "drafts").iterdir()).read_text(encoding="utf-8").split("\n\n")
        claims = [line for line in lines if line.count("[@") == 1][:EDITS]
        show(f"a new citation of {name}", [seconds(check, text) for text in claims])
    worker = max(psutil.Process().children(), key=lambda child: child.memory_info().rss)
    print(f"worker: {private_mb(worker):.0f} MB, or {worker.memory_info().rss / 1e6:.0f} with mapped files")
    print(f"it ends {seconds(worker.wait, 3 * IDLE_SECONDS):.0f} s later, when set to {IDLE_SECONDS} s")
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
