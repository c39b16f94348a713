"""Whatever happens to an index, the next run gives the clean result."""

import os
import random
import shutil
import sys
import time

import pytest
from reliability import children
from reliability.libraries import clean_view, files_read, in_child, opened, processes, view, write_sources
from tenkyo.library import integrity
from tenkyo.problems import Cancelled, Refused

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits or mappings")


def test_kills_at_fifty_random_moments(root, cache):
    rng = random.Random(1)
    for attempt in range(50):
        write_sources(root, rng.sample(range(14), 5), seed=attempt + 1)
        (root / f"{rng.randrange(14)}.txt").unlink(missing_ok=True)
        started, signal = processes.Pipe(duplex=False)
        child = in_child(cache, children.index_saving_often, root, signal)
        assert started.poll(60)
        time.sleep(rng.uniform(0, 0.04))
        child.kill()
        child.join()
        # Half of the runs start from what the last kill left.
        if attempt % 2:
            assert files_read(root) <= 10 or attempt == 1
            assert view(opened(root)) == clean_view(root)


@posix
@pytest.mark.parametrize("room", [0, 100, 700, 2000])
@pytest.mark.parametrize("indexed_before", [False, True])
def test_a_full_disk(root, cache, room, indexed_before):
    if indexed_before:
        opened(root)
    write_sources(root, range(10, 60), seed=1)
    answers, answer = processes.Pipe(duplex=False)
    in_child(cache, children.index_with_little_room, root, room, answer)
    assert answers.poll(60)
    assert "Make room" in answers.recv()
    assert files_read(root) == (50 if indexed_before else 60)
    assert view(opened(root)) == clean_view(root)


def test_a_cache_that_cannot_be_made_is_named(root, cache):
    cache.write_text("a file")
    with pytest.raises(Refused) as raised:
        opened(root)
    assert raised.value.problem.path == cache


def flip(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 4] ^= 1
    file.write_bytes(data)


DAMAGE = {
    "removed": os.unlink,
    "emptied": lambda file: os.truncate(file, 0),
    "truncated": lambda file: os.truncate(file, file.stat().st_size // 2),
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "one bit flipped": flip,
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    "name", ["*.store", "*.idx", "*.term", "*.del", "meta.json", ".managed.json", "verified.json"]
)
def test_a_damaged_file(root, cache, name, damage):
    opened(root)
    write_sources(root, [0], seed=1)
    opened(root)
    expected = view(opened(root))
    file = max(cache.rglob(name), key=lambda file: file.stat().st_size)
    # The damage comes between two runs. A thread of tantivy's may still map the file from the last one.
    shutil.copy2(file, cache / "copy").replace(file)
    DAMAGE[damage](file)
    assert view(opened(root)) == expected
    assert files_read(root) == 0


def test_a_sound_index_is_never_rebuilt(root, monkeypatch):
    opened(root)
    monkeypatch.setattr(integrity, "TRUSTED_SECONDS", 0)
    assert files_read(root) == 0


@posix
def test_damage_that_shows_only_in_a_search(root, cache, monkeypatch):
    # As on a failing disk, the damage changes no stamp.
    monkeypatch.setattr(integrity, "stamp_of", lambda status: ())
    expected = view(opened(root))
    library = opened(root)
    (file,) = cache.rglob("*.idx")
    with file.open("r+b") as stream:
        stream.write(bytes(file.stat().st_size // 2))
    with pytest.raises(integrity.Damaged):
        view(library)
    assert view(opened(root)) == expected


@pytest.mark.parametrize("damage", ["removed", "truncated"])
def test_a_lost_extracted_text_is_extracted_again(root, damage):
    write_sources(root, [20], suffix=".html")
    library = opened(root)
    expected = view(library)
    DAMAGE[damage](library.text_file(root / "20.html"))
    assert files_read(root) == 1
    assert view(opened(root)) == expected


def test_rebuilding_works_where_open_files_cannot_be_deleted(root, cache, monkeypatch):
    expected = view(opened(root))
    next(cache.rglob("meta.json")).write_text("{")
    with monkeypatch.context() as windows:
        windows.setattr(shutil, "rmtree", lambda *_, **__: None)
        assert view(opened(root)) == expected
    assert files_read(root) == 0
    assert len(list(cache.rglob("meta.json"))) == 1


@posix
def test_the_cache_may_be_deleted_under_an_open_snapshot(root, cache):
    library = opened(root)
    shutil.rmtree(cache)
    assert view(library) == view(opened(root))


@pytest.mark.parametrize("interruption", [Cancelled, KeyboardInterrupt])
def test_an_interrupted_first_run_keeps_its_work(root, interruption):
    def progress(done, _):
        if done == 7:
            raise interruption

    with pytest.raises(interruption):
        opened(root, progress=progress)
    assert files_read(root) == 5
    assert view(opened(root)) == clean_view(root)
