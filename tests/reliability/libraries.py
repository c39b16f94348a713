"""Made-up libraries, and everything that can be seen of one."""

import multiprocessing
import os
import random
import tempfile
from unittest import mock

from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope

WORDS = "heron river moss lantern granite meadow harbour willow 海水 森林 灯台 渓谷 湿原 砂丘".split()  # noqa: SIM905

# A forked child is ready in milliseconds.
if "forkserver" in multiprocessing.get_all_start_methods():
    processes = multiprocessing.get_context("forkserver")
    modules = ("library.indexing", "library.workers", "language.prose", "formats.own_references")
    processes.set_forkserver_preload(
        [*(f"tenkyo.{name}" for name in modules), "chardet", "pytest", "unittest.mock"]
    )
else:
    processes = multiprocessing.get_context("spawn")


def write_sources(folder, numbers, seed=0, suffix=".txt"):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        rng = random.Random(f"{seed} {number}")
        paragraphs = [", ".join(rng.choices(WORDS, k=6)) + "." for _ in range(rng.randint(1, 8))]
        text = "<p>" + "<p>".join(paragraphs) if suffix == ".html" else "\n\n".join(paragraphs)
        (folder / f"{number}{suffix}").write_text(text, encoding="utf-8")


def opened(*roots, **options):
    return open_library(Scope(roots), **options)


def view(library):
    return (
        dict(library.sources),
        library.skipped,
        library.size,
        [library.count(word) for word in WORDS],
        library.search({word: 1 + n / 8 for n, word in enumerate(WORDS[::2])}, 10),
        [library.passages(path) for path in library.sources],
        [library.text_file(path).read_bytes() for path in library.sources],
    )


def clean_view(*roots):
    """What an index built from nothing shows."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache,
        mock.patch.dict(os.environ, TENKYO_CACHE_DIR=cache),
    ):
        return view(opened(*roots))


def files_read(*roots):
    totals = [0]
    opened(*roots, progress=lambda _, total: totals.append(total))
    return totals[-1]


def reasons(library):
    return {each.path.name: each.reason.format(**dict(each.facts)) for each in library.skipped}


def in_child(cache, function, *arguments):
    process = processes.Process(target=_run, args=(str(cache), function, arguments), daemon=True)
    process.start()
    return process


def _run(cache, function, arguments):
    os.environ["TENKYO_CACHE_DIR"] = cache
    function(*arguments)
