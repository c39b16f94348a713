"""Time the optional models, and measure their worker's memory.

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
from tenkyo import engine, formats
from tenkyo.library.indexing import open_library
from tenkyo.meaning.models import Models
from tenkyo.meaning.vectors import open_vectors
from tenkyo.settings import Settings

PAPERS, EDITS = 4, 8


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main():
    suites, folder = Path(sys.argv[1]).resolve(), Path(tempfile.mkdtemp()).resolve()
    os.environ["TENKYO_CACHE_DIR"] = str(folder / "cache")
    (references := folder / "references").mkdir()
    lines = min((suites / "cite-ja/drafts").iterdir()).read_text(encoding="utf-8").split("\n\n")
    claims = [line for line in lines if line.count("[@") == 1][:EDITS]
    cited = [suites / f"cite-ja/library/{line.split('[@')[1].split(']')[0]}.txt" for line in claims]
    english = sorted((suites / "cite-en/library").iterdir())[:PAPERS]
    for paper in (*cited, *english):
        shutil.copy(paper, references)
    settings = Settings(folder, (references,), (suites / "cite-ja/references.bib",))

    def draft(text):
        return engine.open_draft(folder / "draft.md", formats.parse(text, ".md"), settings)

    library, models = open_library(draft("").scope), Models()
    print(f"start: {seconds(lambda: (models.embed(['Hello.']), models.entail([('Yes.', 'No.')]))):.1f} s")
    size = sum(paper.stat().st_size for paper in english) // PAPERS
    print(f"a paper of {size} bytes: {seconds(lambda: open_vectors(library, False, models)) / PAPERS:.1f} s")
    other = max((suites / "cite-ja/library").iterdir()).read_text(encoding="utf-8").splitlines()
    for name, texts in (
        ("paragraph", [line for line in other if len(line) > 200][:EDITS]),
        ("citation", claims),
    ):
        times = [
            seconds(lambda text=text: engine.check(draft(text), library, models=models)) for text in texts
        ]
        print(f"a new {name}: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")
    print("worker:", max(child.memory_info().rss for child in psutil.Process().children()) // 10**6, "MB")
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
