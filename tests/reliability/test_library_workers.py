"""A reader that misbehaves costs one file."""

import os
import sys
import time

import psutil
import pytest
from reliability import children
from reliability.libraries import clean_view, files_read, in_child, opened, reasons, view, write_sources
from tenkyo.library import workers
from tenkyo.problems import Cancelled, Refused

# Python runs this as each worker starts. The bad reader does what the file says.
BAD_READER = """
import os, re, sys, time
from tenkyo import formats

def read(path, read=formats.read):
    if path.name == "1-bad.pdf":
        path.with_suffix(".pid").write_text(str(os.getpid()))
        exec(path.read_text())
        return formats.parse("The heron waits.", ".txt")
    return read(path)

formats.read = read
"""


@pytest.fixture
def bad_file(root, tmp_path, monkeypatch):
    (tmp_path / "modules").mkdir()
    (tmp_path / "modules/sitecustomize.py").write_text(BAD_READER)
    monkeypatch.syspath_prepend(tmp_path / "modules")
    return root / "1-bad.pdf"


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


def reader_of(bad_file):
    file = bad_file.with_suffix(".pid")
    return int(file.read_text() or 0) if file.exists() else 0


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("behaviour", "reason"),
    [
        ("os._exit(139)", "crashed the program"),
        ("raise KeyError('secret text')", "a fault in Tenkyo (KeyError)"),
        ("raise MemoryError", "too much memory"),
        ("kept = b'x' * 300_000_000; time.sleep(60)", "too much memory"),
    ],
)
def test_a_reader_that_fails(root, bad_file, monkeypatch, behaviour, reason):
    monkeypatch.setattr(workers, "MOST_WORKER_BYTES", 250_000_000)
    bad_file.write_text(behaviour)
    library = opened(root)
    assert (len(library.sources), len(library.skipped), files_read(root)) == (12, 1, 0)
    assert reason in reasons(library)["1-bad.pdf"]


def test_a_reader_that_hangs(root, bad_file, monkeypatch):
    bad_file.write_text("re.match('(a+)+b', 'a' * 99)")

    def checkpoint():
        # The limit is short only while the reader hangs, so that a slow machine passes too.
        hanging = reader_of(bad_file) and not has_ended(reader_of(bad_file))
        monkeypatch.setattr(workers, "LONGEST_READING_SECONDS", 1 if hanging else 60)

    library = opened(root, checkpoint=checkpoint)
    assert len(library.sources) == 12
    assert "could not be read within" in reasons(library)["1-bad.pdf"]


def test_a_worker_that_something_else_killed_costs_nothing(root, bad_file):
    bad_file.write_text("once = path.with_suffix('.once')\nif not once.exists(): once.touch(); os._exit(9)")
    library = opened(root)
    assert (len(library.sources), library.skipped) == (13, ())


def test_what_a_reader_prints_reaches_nobody(root, bad_file, capfd):
    bad_file.write_text("print('noise', flush=True); os.write(1, b'noise'); os.write(2, b'noise')")
    assert len(opened(root).sources) == 13
    assert capfd.readouterr() == ("", "")


def test_cancelling_ends_a_worker_in_the_middle_of_a_file(root, bad_file):
    bad_file.write_text("time.sleep(60)")

    def checkpoint():
        if reader_of(bad_file):
            raise Cancelled

    with pytest.raises(Cancelled):
        opened(root, checkpoint=checkpoint)
    assert eventually(lambda: has_ended(reader_of(bad_file)))


def test_a_worker_does_not_outlive_its_parent(root, bad_file, cache, tmp_path):
    bad_file.write_text("time.sleep(60)")
    parent = in_child(cache, children.index_with_modules, root, tmp_path / "modules")
    worker = eventually(lambda: reader_of(bad_file))
    assert not has_ended(worker)
    parent.kill()
    parent.join()
    assert eventually(lambda: has_ended(worker))


def test_workers_give_what_one_process_gives_and_ignore_the_current_folder(root, monkeypatch):
    expected = clean_view(root)
    (root / "psutil.py").write_text("raise SystemExit")
    monkeypatch.chdir(root)
    monkeypatch.setattr(workers, "WORTH_A_WORKER_BYTES", 500)
    assert view(opened(root)) == expected


def test_a_worker_that_cannot_start_blames_no_source(root, monkeypatch):
    write_sources(root, [20], suffix=".html")
    with monkeypatch.context() as patch, pytest.raises(Refused):
        patch.setattr(sys, "executable", os.devnull)
        opened(root)
    assert opened(root).skipped == ()
