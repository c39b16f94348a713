"""Measure what is lost, and how long it takes, when a source is a PDF or a Word file.

    python tests/benchmarks/converted.py WORK_FOLDER [--papers N] [speed] [papers] [articles]

It needs the corpora and suites in ../shared, pLaTeX with dvipdfmx, and LibreOffice. The converted files are
kept in WORK_FOLDER and used again.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from converted_samples import convert_articles, typeset
from rapidfuzz import fuzz
from tenkyo import formats

SHARED = Path(__file__).resolve().parents[3] / "shared"
TENKYO = Path(sys.executable).with_name("tenkyo")


def unpacked(archive: Path, work: Path) -> Path:
    folder = work / archive.name.split(".")[0]
    if not folder.exists():
        with tarfile.open(archive) as tar:
            tar.extractall(folder, filter="data")
    return folder


def tenkyo(*arguments: object) -> str:
    """Run the command line with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        done = subprocess.run(
            [TENKYO, *map(str, arguments)],
            env=os.environ | {"TENKYO_CACHE_DIR": cache},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    if done.returncode > 1 or not done.stdout:
        raise SystemExit(done.stderr)
    return done.stdout


def reuse(drafts: Path, library: Path) -> list[tuple[str, dict]]:
    """Each finding of reuse, with the name of its draft."""
    report = json.loads(tenkyo("check", drafts, "--library", library, "--format", "json"))
    return [
        (Path(file["path"]).name, finding)
        for file in report["files"]
        for finding in file["findings"]
        if finding["code"].startswith("reuse")
    ]


def places(span: dict) -> set[int]:
    return set(range(span["start"], span["end"]))


def indexing_time(files: list[Path]) -> tuple[float, float]:
    """The CPU time and the wall time of `tenkyo index`."""
    with tempfile.TemporaryDirectory() as library:
        for number, file in enumerate(files):
            shutil.copy(file, Path(library, f"{number}.pdf"))
        before = os.times()
        tenkyo("index", "--library", library)
        after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return cpu, after.elapsed - before.elapsed


def measure_speed(groups: dict[str, list[Path]]) -> None:
    for name, files in groups.items():
        formats.read(files[0])
        began = time.process_time()
        pages = [len(formats.read(file).pages) for file in files]
        reading = (time.process_time() - began) / sum(pages)
        # Two files pay for starting the program and its workers.
        (start, _), (cpu, wall) = indexing_time(files[:2]), indexing_time(files)
        print(
            f"{name}: {sum(pages)} pages; CPU a page: reading {1000 * reading:.1f} ms,",
            f"indexing after the first two files {1000 * (cpu - start) / sum(pages[2:]):.1f} ms;",
            f"in all {cpu:.1f} s of CPU, {wall:.1f} s of wall time",
        )


def measure_papers(papers: list[tuple[Path, Path]]) -> None:
    """The share of the letters in each draft's paragraphs that findings cover."""
    shares = []
    for draft, pdf in papers:
        prose = {
            block.start + letter.start()
            for block in formats.read(draft).blocks
            if block.kind != "heading"
            for letter in re.finditer(r"\w", block.masked)
        }
        marked = set().union(*(places(finding) for _, finding in reuse(draft, pdf.parent)))
        shares.append(len(prose & marked) / len(prose))
        print(f"  {draft.parent.name} {shares[-1]:.3f}", file=sys.stderr)
    print(
        f"prose marked in {len(shares)} papers: mean {sum(shares) / len(shares):.3f}, least {min(shares):.3f}"
    )


def recall(suite: Path, library: Path) -> float:
    """The suite's own measure, with each true passage looked up in the converted source."""
    found = defaultdict(list)
    for draft, finding in reuse(suite / "drafts", library):
        found[draft, Path(finding["source"]["path"]).stem].append(finding)
    hits = []
    for case in json.loads((suite / "truth.json").read_text("utf-8"))["cases"]:
        stem = Path(case["source"]).stem
        original = formats.read(suite / "library" / case["source"]).text
        converted = formats.read(next(library.glob(f"{stem}.*"))).text
        true: set[int] = set()
        for passage in case["passages"]:
            where = fuzz.partial_ratio_alignment(original[passage["start"] : passage["end"]], converted)
            true.update(range(where.dest_start, where.dest_end))
        linked = [
            places(finding)
            for finding in found[case["draft"], stem]
            if 2 * len(places(finding["source"]) & true) >= len(places(finding["source"]))
        ]
        hits.append(2 * len(places(case) & set().union(*linked)) >= len(places(case)))
    return sum(hits) / len(hits)


def measure_articles(suite: Path, converted: Path) -> None:
    print(f"recall with text: {recall(suite, suite / 'library'):.3f}")
    for kind in ("docx", "pdf"):
        with tempfile.TemporaryDirectory() as library:
            others = shutil.ignore_patterns("article*")
            shutil.copytree(suite / "library", library, ignore=others, dirs_exist_ok=True)
            shutil.copytree(converted / kind, library, dirs_exist_ok=True)
            print(f"recall with {kind}: {recall(suite, Path(library)):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", default=["speed", "papers", "articles"])
    parser.add_argument("--papers", type=int, default=20, help="how many of the last 300 papers to typeset")
    options = parser.parse_args()
    work = options.work.resolve()

    corpus = sorted(unpacked(SHARED / "corpora" / "jnlp-tex.tar.xz", work).rglob("*.tex"))
    chosen = corpus[-300 :: 300 // options.papers]
    papers = [pair for paper in chosen if (pair := typeset(paper, work / "papers" / paper.stem))]
    suite = next(unpacked(SHARED / "eval/suites/reuse-ja-rewritten.tar.xz", work).rglob("truth.json")).parent
    convert_articles(sorted((suite / "library").glob("article*")), work / "articles")

    if "speed" in options.parts:
        articles = sorted((work / "articles" / "pdf").iterdir())
        measure_speed({"pLaTeX": [pdf for _, pdf in papers], "LibreOffice": articles})
    if "papers" in options.parts:
        measure_papers(papers)
    if "articles" in options.parts:
        measure_articles(suite, work / "articles")


if __name__ == "__main__":
    main()
