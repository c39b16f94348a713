"""Time `tenkyo cohort` on classes of Japanese reports of 4,000 characters, one in ten of them partly copied.

python tests/benchmarks/cohort.py DATA_FOLDER [SIZE...]
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from indexing_runs import TENKYO, corpus, run, warm_up

LENGTH = 4000
COPIED = 600


def reports(data, count):
    """Stretches of literary works, a different work for each as far as they go."""
    files = sorted(corpus("aozora", data).iterdir())
    random.Random(0).shuffle(files)
    texts = []
    for part in range(count):
        for file in files:
            if len(text := file.read_text("utf-8")[part * LENGTH :][:LENGTH]) == LENGTH:
                texts.append(text)
            if len(texts) == count:
                return texts
    raise SystemExit("The corpus is too small.")


def main():
    data, sizes = Path(sys.argv[1]), [int(size) for size in sys.argv[2:]] or [300, 3000]
    for size in sizes:
        texts, planted = reports(data, size), {(at, at + 1) for at in range(0, size - 1, 10)}
        for original, copy in planted:
            texts[copy] = texts[copy][:-COPIED] + texts[original][COPIED : 2 * COPIED]
        with tempfile.TemporaryDirectory() as scratch:
            folder, output = Path(scratch, "class"), Path(scratch, "report.json")
            folder.mkdir()
            for number, text in enumerate(texts):
                (folder / f"{number:05}.txt").write_text(text, "utf-8")
            warm_up(Path(scratch))
            measured = run(TENKYO, "cohort", folder, "--output", output, cache=Path(scratch, "cache"))
            pairs = [pair for pair in json.loads(output.read_bytes())["pairs"] if pair["outlier"]]
        found = {(int(Path(pair["a"]).stem), int(Path(pair["b"]).stem)) for pair in pairs}
        right, wrong = len(found & planted), len(found - planted)
        print(f"{size:5} reports {measured}, {right} of {len(planted)} planted pairs, {wrong} others")


if __name__ == "__main__":
    main()
