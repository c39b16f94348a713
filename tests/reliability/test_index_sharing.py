"""Several processes, several versions and several users on one machine."""

import os
import sys
import time

import pytest
from reliability import children
from reliability.libraries import clean_view, files_read, in_child, opened, processes, view, write_sources
from tenkyo.cache import locked
from tenkyo.library import store, version
from tenkyo.library.cache import UNUSED_SECONDS
from tenkyo.library.sources import Scope
from tenkyo.problems import Cancelled


def test_three_processes_share_one_index(root, cache):
    for seed in range(2):
        write_sources(root, range(6, 30), seed)
        pipes = [processes.Pipe(duplex=False) for _ in range(3)]
        for _, answer in pipes:
            in_child(cache, children.send_views, root, 2, answer)
        expected = clean_view(root)
        for answers, _ in pipes:
            assert answers.poll(60)
            assert answers.recv() == [expected] * 2


def test_a_snapshot_stays_as_it_was_through_updates_and_merges(root):
    library = opened(root)
    before = view(library)[:-1]
    for seed in range(1, 11):
        write_sources(root, range(12), seed)
        opened(root)
    assert view(library)[:-1] == before


def test_waiting_for_the_lock_can_be_cancelled(root):
    calls = []

    def checkpoint():
        calls.append(None)
        if len(calls) == 3:
            raise Cancelled

    with locked(store.index_folder(Scope((root,)))), pytest.raises(Cancelled):
        opened(root, checkpoint=checkpoint)
    assert files_read(root) == 12


def test_another_version_of_the_analysis_builds_its_own_index(root, monkeypatch):
    opened(root)
    with monkeypatch.context() as upgraded:
        upgraded.setattr(store, "analysis_version", lambda: b"next")
        assert files_read(root) == 12
    assert files_read(root) == 0


@pytest.mark.parametrize(
    ("name", "matters"), [("formats/pdf.py", True), ("language/folding.py", True), ("engine.py", False)]
)
def test_the_version_follows_the_code_that_reads_and_analyses(tmp_path, monkeypatch, name, matters):
    monkeypatch.setattr(version, "__file__", str(tmp_path / "library/version.py"))
    (tmp_path / name).parent.mkdir(exist_ok=True)
    versions = set()
    for code in ("before", "after"):
        (tmp_path / name).write_text(code)
        versions.add(version.analysis_version.__wrapped__())
    assert len(versions) == 1 + matters


@pytest.mark.skipif(sys.platform == "win32", reason="the cache inherits the profile's permissions")
def test_only_its_owner_can_enter_an_index(root, cache):
    cache.mkdir(mode=0o755)
    opened(root)
    assert {entry.stat().st_mode & 0o077 for entry in cache.iterdir()} == {0}


def test_nothing_is_written_into_a_library(root):
    write_sources(root, [20], suffix=".html")

    def listing():
        return {path: path.stat().st_mtime_ns for path in (root, *root.rglob("*"))}

    before = listing()
    opened(root)
    assert listing() == before


def test_a_cache_inside_a_library_is_no_source(root, monkeypatch):
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(root / "cache"))
    write_sources(root, [20], suffix=".html")
    assert opened(root).sources == opened(root).sources


def test_indexes_that_were_long_unused_are_cleared(root, cache, tmp_path):
    folders = {}
    for name in ("old", "recent", "busy", "reopened"):
        write_sources(tmp_path / name, [1])
        opened(tmp_path / name)
        folders[name] = store.index_folder(Scope((tmp_path / name,)))
    folders["foreign"] = cache / "index-of-mine"
    folders["foreign"].mkdir()
    for name in folders.keys() - {"recent"}:
        os.utime(folders[name], (0, time.time() - UNUSED_SECONDS - 60))
    with locked(folders["busy"]):
        assert files_read(tmp_path / "reopened") == 0
    assert [name for name, folder in folders.items() if not folder.exists()] == ["old"]
