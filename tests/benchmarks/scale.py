"""How indexing, a check and memory grow with the library.

    python tests/benchmarks/scale.py DATA_FOLDER MILLIONS_OF_CHARACTERS...

Each library is made of the large library's sentences, shuffled into new paragraphs and files. So its
vocabulary stops growing at 100 million characters, where a real one's would not, and past that size every
sentence recurs. A billion characters need 6 GB of temporary room.
"""

import argparse
import random
import re
import tempfile
from itertools import islice
from pathlib import Path

from indexing_runs import MEGABYTE, TENKYO, corpus, libraries, run, size, warm_up

SENTENCES_IN_A_PARAGRAPH = 4
PARAGRAPHS_IN_A_FILE = 100
DRAFT_CHARACTERS = 20_000


def sentences_of(files):
    texts = (file.read_text(encoding="utf-8") for file in files)
    return [sentence for text in texts for sentence in re.findall(r"[^\s。][^\n。]*+。", text)]


def shuffled(sentences):
    rng = random.Random(0)
    while True:
        rng.shuffle(sentences)
        yield from sentences


def write_library(folder, stream, characters):
    written = files = 0
    while written < characters:
        paragraphs = ("".join(islice(stream, SENTENCES_IN_A_PARAGRAPH)) for _ in range(PARAGRAPHS_IN_A_FILE))
        written += (folder / f"{files}.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
        files += 1
    return files


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("millions", type=float, nargs="+")
    options = parser.parse_args()
    articles, works = (sorted(corpus(name, options.data).rglob("*.txt")) for name in ("wikipedia", "aozora"))
    # The draft is made of articles that the library lacks, but whose subjects it shares.
    prose = "\n\n".join(file.read_text(encoding="utf-8") for file in articles[::100])[:DRAFT_CHARACTERS]
    del articles[::100]
    sentences = sentences_of(articles + works)
    base = None
    for millions in sorted(options.millions):
        with tempfile.TemporaryDirectory() as scratch:
            library, cache, draft = (Path(scratch, name) for name in ("library", "cache", "draft.txt"))
            library.mkdir()
            warm_up(Path(scratch))
            draft.write_text(prose, encoding="utf-8")
            files = write_library(library, shuffled(sentences), millions * 1e6)
            results = {"Index": run(TENKYO, "index", *libraries(library), cache=cache)}
            results["Index again"] = run(TENKYO, "index", *libraries(library), cache=cache)
            results[f"Check {len(prose):,} characters"] = run(
                TENKYO, "check", draft, *libraries(library), cache=cache
            )
            base = base or (millions, results)
            print(f"{millions:g} million characters ({millions / base[0]:g} x), {files:,} files")
            for label, result in results.items():
                print(f"  {label:26}{result} {result.seconds / base[1][label].seconds:6.1f} x the time")
            disk = size(cache)
            print(
                f"  {'On disk':26}{disk / MEGABYTE:7.0f} MB, {disk / size(library):.2f} x the text",
                flush=True,
            )


if __name__ == "__main__":
    main()
