"""Times the language server as an editor meets it.

    python tests/benchmarks/protocol.py PROSE LIBRARY...

The drafts are made of paragraphs from the folder PROSE, which should not be in the library. One in ten
is copied from the library instead, and one in ten cites a source. Set TENKYO_CACHE_DIR to keep the index.
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psutil
from tenkyo import formats
from tenkyo.formats.writing import escape
from tenkyo.language.folding import readable
from tenkyo.lsp.session import DELAY_SECONDS
from tenkyo.problems import Refused

sys.path.insert(0, str(Path(__file__).parents[1] / "protocol"))
from lsp_client import Client, position

DRAFT_CHARACTERS = 100_000
NO_DELAY = "import tenkyo.lsp.session as session; session.DELAY_SECONDS = 0"
TYPED = "この結果から新しい手法の有効性が確かめられたと考えられる。"
MARKERS = {"markdown": "[@{}]", "latex": "\\cite{{{}}}"}
SUFFIXES = {"markdown": ".md", "latex": ".tex"}


def paragraphs(folders, chance):
    """Runs of paragraphs from the folders' files, in a shuffled order, each with its file."""
    files = sorted(f for folder in folders for f in folder.rglob("*") if f.suffix in formats.SOURCE_SUFFIXES)
    while True:
        file = chance.choice(files)
        try:
            texts = [readable(block.masked).strip() for block in formats.read(file).blocks]
        except Refused:
            continue
        yield file, [text for text in texts if 60 <= len(text) <= 700]


class Bench:
    def __init__(self, prose, library, folder):
        self.folder, self.chance = folder, random.Random(0)
        self.cache = Path(os.environ.get("TENKYO_CACHE_DIR") or folder / "cache")
        self._own = (text for _, texts in paragraphs([prose], self.chance) for text in texts)
        self._sources = ((file, texts[0]) for file, texts in paragraphs(library, self.chance) if texts)
        self._numbers = count()
        (folder / "tenkyo.toml").write_text(f"library = {json.dumps([str(root) for root in library])}")

    def text(self, size, syntax="markdown"):
        parts = []
        while sum(map(len, parts)) < size:
            if len(parts) % 10 == 3:
                parts.append(escape(next(self._sources)[1], syntax))
            elif len(parts) % 10 == 7:
                parts.append(self._citing(syntax))
            else:
                parts.append(escape(next(self._own), syntax))
        return "\n\n".join(parts) + "\n"

    def _citing(self, syntax):
        (file, text), key = next(self._sources), f"key{next(self._numbers)}"
        with (self.folder / "references.bib").open("a", encoding="utf-8") as bibliography:
            bibliography.write(f"@misc{{{key}, title = {{{key}}}, file = {{{file.as_posix()}}}}}\n")
        return f"{escape(text.split('。')[0], syntax)}{MARKERS[syntax].format(key)}。"

    def open(self, client, text, syntax="markdown", wait=True):
        return client.open(self.folder / f"draft-{next(self._numbers)}{SUFFIXES[syntax]}", text, syntax, wait)

    @contextmanager
    def server(self, **options):
        client = Client([self.folder], self.cache, patience=1800, **options)
        try:
            yield client
        finally:
            client.close()

    def type(self, client, uri, number, wait=True):
        """Add a character to a sentence, and start another sentence now and then."""
        text = client.texts[uri]
        if number % len(TYPED) == 0:
            self._caret = text.find("\n\n", self.chance.randrange(len(text) * 9 // 10))
        client.edit(uri, [(self._caret, self._caret, TYPED[number % len(TYPED)])], wait)
        self._caret += 1


def cpu(client):
    return sum(psutil.Process(client.process.pid).cpu_times()[:2])


def private_mb(process):
    """Without the files that are mapped, which the system can drop."""
    memory = psutil.Process(process.pid).memory_info()
    return getattr(memory, "private", memory.rss - getattr(memory, "shared", 0)) / 1e6


def spread(seconds):
    p95 = statistics.quantiles(seconds, n=20)[-1]
    return f"median {statistics.median(seconds) * 1000:.1f} ms, p95 {p95 * 1000:.1f} ms"


def show(what, figures):
    print(f"{what:<44}{figures}", flush=True)


@contextmanager
def timed(client, what):
    began, spent, notes = time.perf_counter(), cpu(client), []
    yield notes
    show(what, ", ".join([f"{time.perf_counter() - began:.2f} s (CPU {cpu(client) - spent:.2f} s)", *notes]))


def requests(client, uri, what, going_on):
    """Hovers and code actions on the draft's marks, for as long as `going_on` holds."""
    places = [mark["range"]["start"] for mark in client.marks(uri)] or [position("", 0)]
    document, times = {"uri": uri}, {"hover": [], "codeAction": []}
    for number in count():
        here = places[number % len(places)]
        asking = {"range": {"start": here, "end": here}, "context": {"diagnostics": []}}
        for method, arguments in {"hover": {"position": here}, "codeAction": asking}.items():
            began = time.perf_counter()
            client.request(f"textDocument/{method}", textDocument=document, **arguments)
            times[method].append(time.perf_counter() - began)
        time.sleep(0.01)
        if number and not going_on(number):
            break
    for method, seconds in times.items():
        show(f"{method}, {what}", f"{spread(seconds)} of {len(seconds)}")


def is_busy(client, uri):
    statuses = client.sent("tenkyo/status", uri)
    return not statuses or statuses[-1]["state"] in ("checking", "indexing")


def opening(bench, client, syntax, text):
    began = time.perf_counter()
    with timed(client, f"open {len(text):,} characters of {syntax}") as notes:
        uri = bench.open(client, text, syntax)
        first = client.wait(lambda message: client.publishes(message, uri))
        notes += [f"first marks {first['at'] - began:.2f} s", f"{len(client.marks(uri))} findings"]
    return uri


def editing(bench, client, uri, edits):
    seconds, spent = [], cpu(client)
    for number in range(edits):
        client.messages.clear()
        bench.type(client, uri, number)
        marks = client.wait(lambda message: client.publishes(message, uri))
        seconds.append(marks["at"] - client.changed_at - DELAY_SECONDS)
    each = (cpu(client) - spent) / edits * 1000
    show(f"  an edit, past the {DELAY_SECONDS * 1000:.0f} ms delay", f"{spread(seconds)} (CPU {each:.1f} ms)")


def latency(bench, edits):
    for syntax in SUFFIXES:
        texts = [bench.text(size, syntax) for size in (DRAFT_CHARACTERS, DRAFT_CHARACTERS // 10)]
        with bench.server() as client:
            for text in texts:
                editing(bench, client, opening(bench, client, syntax, text), edits)


def answering(bench, edits):
    with bench.server() as client:
        uri = bench.open(client, bench.text(DRAFT_CHARACTERS))
        requests(client, uri, "at rest", lambda number: number < edits)
        here = client.marks(uri)[0]["range"]["start"]
        for method in ("overview", "sideBySide", "findSource"):
            with timed(client, method):
                client.request(f"tenkyo/{method}", uri=uri, position=here)
        other = bench.open(client, bench.text(DRAFT_CHARACTERS), wait=False)
        requests(client, uri, "while checking", lambda _: is_busy(client, other))
        project = bench.folder / "another"
        (project / "references").mkdir(parents=True)
        text = bench.text(DRAFT_CHARACTERS)
        for number in range(150):
            (project / "references" / f"{number}.txt").write_text(f"{number}\n\n{text}", "utf-8")
        waiting = client.open(project / "draft.md", TYPED, wait=False)
        requests(client, uri, "while indexing", lambda _: is_busy(client, waiting))


def stress(bench, _):
    with bench.server() as client:
        chapter, others = bench.text(20_000), [bench.text(10_000) for _ in range(20)]
        uri = bench.open(client, bench.text(DRAFT_CHARACTERS))
        time.sleep(5)
        spent = cpu(client)
        time.sleep(20)
        show("idle", f"{(cpu(client) - spent) / 20:.2%} of a core, {private_mb(client.process):.0f} MB")
        with timed(client, "200 edits in two seconds") as notes:
            began = time.perf_counter()
            for number in range(200):
                time.sleep(max(0, began + number / 100 - time.perf_counter()))
                bench.type(client, uri, number, wait=False)
            last = time.perf_counter()
            notes.append(f"fresh {(client.settle(uri)['at'] - last) * 1000:.0f} ms after the last")
        with timed(client, "a pasted chapter of 20,000 characters"):
            client.change(uri, chapter + "\n" + client.texts[uri])
        with timed(client, "20 more drafts of 10,000 characters") as notes:
            for other in [bench.open(client, text, wait=False) for text in others]:
                client.settle(other)
            notes.append(f"{private_mb(client.process):.0f} MB")
        editing(bench, client, uri, 50)


def memory(bench, edits):
    """With no delay, so that every edit is checked. The draft is put back now and then, to keep its size."""
    with bench.server(prelude=NO_DELAY) as client:
        text = bench.text(DRAFT_CHARACTERS)
        uri = bench.open(client, text)
        sizes, total = [private_mb(client.process)], edits * 50
        for number in range(total):
            if number % (4 * len(TYPED)) == 0:
                client.change(uri, text, wait=False)
            client.messages.clear()
            bench.type(client, uri, number)
            if (number + 1) % (total // 5) == 0:
                sizes.append(private_mb(client.process))
        show(f"private memory over {total:,} edits", " → ".join(f"{size:.0f}" for size in sizes) + " MB")


def main():
    parts = {part.__name__: part for part in (latency, answering, stress, memory)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("prose", type=Path)
    parser.add_argument("library", type=Path, nargs="+")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument(
        "--edits", type=int, default=200, help="for each timing; memory takes 50 times as many"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.prose, [root.resolve() for root in arguments.library], Path(folder).resolve())
        with bench.server() as client, timed(client, "bring the index up to date"):
            bench.open(client, TYPED)
        for name in arguments.only or parts:
            parts[name](bench, arguments.edits)


if __name__ == "__main__":
    main()
