import shutil
import sys
import time

import pytest
from protocol.samples import LEAVES, OWN, TIDES

# The server reads everything once more when its watch begins. A change after that tests the watch itself.
WATCH_BEGUN_SECONDS = 2.5


def sources(client, uri):
    return [mark["relatedInformation"][0]["location"]["uri"].rsplit("/", 1)[1] for mark in client.marks(uri)]


def test_an_added_renamed_changed_and_deleted_source_shows(client, project):
    uri = client.open(project / "new.md", TIDES)
    assert client.marks(uri) == []
    time.sleep(WATCH_BEGUN_SECONDS)
    folder = project / "references" / "sea"
    folder.mkdir()
    (folder / "a.txt").write_text(TIDES, "utf-8")
    client.until(lambda: sources(client, uri) == ["a.txt"])
    (folder / "a.txt").rename(folder / "b.txt")
    client.until(lambda: sources(client, uri) == ["b.txt"])
    (folder / "b.txt").write_text(f"{OWN}\n\n{TIDES}", "utf-8")
    line = lambda mark: mark["relatedInformation"][0]["location"]["range"]["start"]["line"]  # noqa: E731
    client.until(lambda: [line(mark) for mark in client.marks(uri)] == [2])
    shutil.rmtree(folder)
    client.until(lambda: client.marks(uri) == [])


def test_a_library_that_goes_away_is_reported_and_comes_back(client, project):
    (project / "tenkyo.toml").write_text('library = ["references"]')
    (project / "references.bib").unlink()
    uri = client.open(project / "new.md", f"{LEAVES}\n\n{TIDES}")
    (project / "references").rename(project / "away")
    client.until(lambda: client.status(uri)["state"] == "failed")
    assert client.marks(uri) == []
    assert "references" in client.status(uri)["detail"]
    (project / "away").rename(project / "references")
    client.until(lambda: len(client.marks(uri)) == 1)
    time.sleep(WATCH_BEGUN_SECONDS)
    (project / "references" / "a.txt").write_text(TIDES, "utf-8")
    client.until(lambda: len(client.marks(uri)) == 2)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_loop_of_links_does_not_stop_the_watch(client, project):
    (project / "references" / "loop").symlink_to(project / "references")
    (project / "references" / "dangling").symlink_to(project / "nowhere")
    uri = client.open(project / "new.md", TIDES)
    time.sleep(WATCH_BEGUN_SECONDS)
    (project / "references" / "a.txt").write_text(TIDES, "utf-8")
    client.until(lambda: sources(client, uri) == ["a.txt"])


def test_a_lone_file_finds_a_library_that_is_made_later(start, tmp_path):
    client = start()
    uri = client.open(tmp_path / "new.md", TIDES)
    assert client.status(uri)["state"] == "noLibrary"
    (tmp_path / "文献").mkdir()
    (tmp_path / "文献" / "a.txt").write_text(TIDES, "utf-8")
    client.until(lambda: sources(client, uri) == ["a.txt"])


def test_a_changed_bibliography_shows(client, project):
    uri = client.open(project / "new.md", f"{OWN}[@sea2020]")
    assert client.codes(uri) == ["citation/unknown-key"]
    time.sleep(WATCH_BEGUN_SECONDS)
    with (project / "references.bib").open("a") as bibliography:
        bibliography.write("\n@book{sea2020, title={Tides}, year={2020}}\n")
    client.until(lambda: client.marks(uri) == [])


def test_each_root_has_its_own_library(start, project, tmp_path):
    other = tmp_path / "other"
    (other / "references").mkdir(parents=True)
    (other / "references" / "a.txt").write_text(TIDES, "utf-8")
    client = start(project, other)
    text = f"{LEAVES}\n\n{TIDES}"
    first, second = client.open(project / "new.md", text), client.open(other / "notes" / "new.md", text)
    assert [mark["range"]["start"]["line"] for uri in (first, second) for mark in client.marks(uri)] == [0, 2]


def test_an_untitled_buffer_and_a_stray_file_use_the_workspace(client, tmp_path):
    text = f"% {LEAVES}\n\n{LEAVES}"
    uri = client.open("untitled:Untitled-1", text, "latex")
    assert [mark["range"]["start"]["line"] for mark in client.marks(uri)] == [2]
    assert client.codes(client.open(tmp_path / "stray.md", LEAVES)) == ["reuse/verbatim"]


def test_a_uri_is_answered_as_it_was_spelled(client, project):
    uri = (project / "new.md").as_uri().replace("%28", "(").replace("%E5", "%e5")
    assert client.codes(client.open(uri, LEAVES)) == ["reuse/verbatim"]


def test_a_source_is_not_flagged_until_it_is_edited(client, project):
    source = project / "references" / "copy.md"
    source.write_text(LEAVES, "utf-8")
    uri = client.open(source)
    assert (client.marks(uri), client.status(uri)["state"]) == ([], "source")
    client.change(uri, f"{LEAVES}\n\n{OWN}")
    assert client.codes(uri) == ["reuse/verbatim"]


def test_files_of_a_project_that_is_its_own_library_are_drafts(start, tmp_path):
    notes = tmp_path / "notes"
    notes.mkdir()
    (notes / "tenkyo.toml").write_text('library = ["."]')
    for name, text in {"a.md": TIDES, "b.md": f"{OWN}\n\n{TIDES}"}.items():
        (notes / name).write_text(text, "utf-8")
    client = start(notes)
    assert sources(client, client.open(notes / "b.md")) == ["a.md"]


def test_indexing_shows_progress_and_then_checks_the_open_draft(start, project):
    slow = """
import time, tenkyo.library.indexing as indexing
real = indexing.open_library
indexing.open_library = lambda scope, progress, checkpoint: real(
    scope, lambda *counts: (progress(*counts), time.sleep(0.1)), checkpoint
)"""
    client = start(project, prelude=slow)
    uri = client.open(project / "new.md", LEAVES)
    states = [status["state"] for status in client.sent("tenkyo/status", uri)]
    assert "indexing" in states and "clean" not in states and states[-1] == "findings"
    kinds = [params["value"]["kind"] for params in client.sent("$/progress")]
    assert (kinds[0], kinds[-1]) == ("begin", "end")
