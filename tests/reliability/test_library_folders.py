"""Libraries as they are on real disks, changing."""

import errno
import os
import random
import sys
from pathlib import Path

import pytest
from reliability.libraries import clean_view, files_read, opened, reasons, view, write_sources
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.problems import Refused

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def test_an_updated_index_equals_a_rebuilt_one(root):
    rng = random.Random(2)
    for step in range(1, 16):
        first, second = rng.sample(sorted(root.iterdir()), 2)
        first.unlink()
        second.rename(root / f"moved {step}.txt")
        write_sources(root, rng.sample(range(20), 2), seed=step)
        assert view(opened(root)) == clean_view(root)


def test_only_changed_files_are_read(root):
    assert (files_read(root), files_read(root)) == (12, 0)
    write_sources(root, [3, 30], seed=1)
    assert files_read(root) == 2


@posix
def test_a_file_replaced_by_one_of_the_same_size_and_date_is_read_again(root):
    file = root / "0.txt"
    file.write_text("The heron waits.")
    opened(root)
    status = file.stat()
    file.write_text("The egret waits.")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert opened(root).count("egret") == 1


def test_what_gives_no_text_is_reported_every_time(root):
    (root / "empty.txt").write_text("")
    (root / "code.md").write_text("```\nprint(1)\n```\n")
    for name in (
        "slides.PPTX",
        "old.doc",
        "binary.txt",
        "figure.png",
        "refs.bib",
        "~$open.docx",
        ".a.pdf.icloud",
    ):
        (root / name).write_bytes(bytes(range(256)))
    found = reasons(opened(root))
    assert found.keys() == {"empty.txt", "code.md", "slides.PPTX", "old.doc", "binary.txt", "a.pdf"}
    assert found["code.md"] == "has no prose"
    assert "does not read" in found["slides.PPTX"]
    assert (files_read(root), reasons(opened(root))) == (0, found)


def test_the_text_of_a_removed_source_is_removed(root):
    write_sources(root, [20], suffix=".html")
    text = opened(root).text_file(root / "20.html")
    assert text.exists()
    (root / "20.html").unlink()
    opened(root)
    assert not text.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_the_longest_and_undecodable_names_work(root):
    for name in ("論" * 83 + ".html", os.fsdecode("資料".encode("cp932")) + ".html"):
        (root / name).write_text("<p>The heron waits.</p>")
    library = opened(root)
    assert (len(library.sources), library.skipped, files_read(root)) == (14, (), 0)


@posix
def test_links_are_followed_once_and_loops_are_reported(root, tmp_path):
    write_sources(tmp_path / "shared", [50])
    links = {"shared": tmp_path / "shared", "twice": tmp_path / "shared", "+alias.txt": "0.txt", "up": ".."}
    links |= {"here": ".", "self.txt": "self.txt", "broken.pdf": "nowhere", "shared/back": root}
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.txt")
    library = opened(root)
    assert library.sources.keys() == {root / "shared/50.txt", *(root / f"{n}.txt" for n in range(12))}
    assert reasons(library).keys() == {"up", "here", "self.txt", "broken.pdf", "pipe.txt"}


def test_overlapping_roots_and_linked_files_give_each_file_once(root, tmp_path):
    write_sources(root / "inner", [20])
    write_sources(tmp_path / "zotero", [21, 22])
    linked = frozenset({root / "0.txt", tmp_path / "zotero/21.txt"})
    library = open_library(Scope((root, root / "inner", root / "1.txt"), linked))
    assert (len(library.sources), library.skipped) == (14, ())


def test_an_unreadable_folder_is_reported_and_comes_back_for_nothing(root, monkeypatch):
    write_sources(root / "locked", [20])
    expected = view(opened(root))
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        library = opened(root)
    assert (len(library.sources), reasons(library)) == (
        12,
        {"locked": "could not be read: Permission denied"},
    )
    assert (files_read(root), view(opened(root))) == (0, expected)


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_drive_that_goes_away_and_comes_back(root, tmp_path, mount_point_stays):
    drive = tmp_path / "drive"
    write_sources(drive, range(20, 26))
    opened(root, drive)
    drive.rename(tmp_path / "away")
    if mount_point_stays:
        drive.mkdir()
    write_sources(root, [0], seed=1)
    library = opened(root, drive)
    assert (len(library.sources), list(reasons(library))) == (12, ["drive"])
    assert view(library) == clean_view(root, drive)
    if mount_point_stays:
        drive.rmdir()
    (tmp_path / "away").rename(drive)
    assert (files_read(root, drive), view(opened(root, drive))) == (0, clean_view(root, drive))


def test_a_library_with_no_root_left_is_refused(tmp_path):
    with pytest.raises(Refused) as raised:
        opened(tmp_path / "gone", tmp_path / "lost")
    assert raised.value.problem.path == tmp_path / "gone"


def test_a_file_that_another_program_held_is_tried_again(root, monkeypatch):
    read_bytes = Path.read_bytes

    def busy(path):
        if path.name == "3.txt":
            raise PermissionError(errno.EACCES, "Used by another process")
        return read_bytes(path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", busy)
        assert reasons(opened(root)) == {"3.txt": "could not be read: Used by another process"}
    assert (files_read(root), view(opened(root))) == (1, clean_view(root))
