import shutil
from pathlib import Path

import pytest
from protocol.lsp_client import Client, RequestFailed
from protocol.samples import LEAVES, OWN, ROOFS

FAULTY_ENGINE = """
from tenkyo import engine
check = engine.check
def faulty(draft, *rest):
    print("a stray print")
    if "故障" in draft.document.text:
        raise ValueError(draft.document.text)
    return check(draft, *rest)
engine.check = faulty
"""

NO_SOCKETS = """
import os, sys
sys.addaudithook(lambda event, _: event == "socket.__new__" and os._exit(9))
"""


def notices(client):
    return [params["message"] for params in client.sent("window/showMessage")]


def test_an_exception_clears_the_marks_logs_no_text_and_the_next_check_works(start, project):
    client = start(project, prelude=FAULTY_ENGINE, faulty=True)
    uri = client.open(project / "new.md", LEAVES)
    client.change(uri, f"{LEAVES}故障 secret")
    assert (client.marks(uri), client.status(uri)["state"]) == ([], "failed")
    assert client.hover(uri, "すだれ") is None
    client.change(uri, LEAVES)
    assert client.codes(uri) == ["reuse/verbatim"]
    log = client.log.read_text("utf-8")
    assert "ValueError" in log
    assert not any("secret" in text or "すだれ" in text for text in [log, *notices(client)])


def test_broken_settings_are_named_once_and_mending_them_recovers(client, project):
    uri = client.open(project / "new.md", LEAVES)
    (project / "tenkyo.toml").write_text("library = [")
    client.until(lambda: client.status(uri)["state"] == "failed")
    client.change(uri, f"{LEAVES}\n")
    assert client.marks(uri) == []
    [notice] = notices(client)
    assert "tenkyo.toml: is not valid TOML" in notice
    (project / "tenkyo.toml").write_text('library = ["references"]')
    client.until(lambda: client.codes(uri) == ["reuse/verbatim"])


def test_no_library_is_said_once_with_how_to_add_one(start, tmp_path):
    client = start(rich=False)
    uris = [client.open(tmp_path / name, OWN) for name in ("a.md", "b.md")]
    client.change(uris[0], LEAVES)
    assert {client.status(uri)["state"] for uri in uris} == {"noLibrary"}
    [notice] = notices(client)
    assert "references" in notice and "tenkyo.toml" in notice


def test_a_bad_source_is_listed_and_the_draft_does_not_look_clean(start, project):
    (project / "references" / "broken.pdf").write_bytes(b"not a PDF")
    client = start(project, rich=False)
    uri = client.open(project / "new.md", OWN)
    assert client.status(uri)["state"] == "partial"
    assert "broken.pdf: " in client.status(uri)["detail"]
    client.change(uri, LEAVES)
    assert client.codes(uri) == ["reuse/verbatim"]
    [notice] = notices(client)
    assert "broken.pdf" in notice


def test_an_empty_library_does_not_look_clean(start, tmp_path):
    (tmp_path / "references").mkdir()
    client = start()
    assert client.status(client.open(tmp_path / "a.md", OWN))["state"] == "partial"


def test_a_draft_that_is_all_comment_does_not_look_clean(client, project):
    uri = client.open(project / "a.tex", f"% {LEAVES}")
    assert (client.status(uri)["state"], client.marks(uri)) == ("partial", [])


def test_an_index_that_is_deleted_is_made_again(client, project, tmp_path):
    uri = client.open(project / "a.md", LEAVES)
    [index] = filter(Path.is_dir, (tmp_path / "cache").glob("index-*"))
    shutil.rmtree(index, ignore_errors=True)
    client.change(uri, f"{LEAVES}\n\n{ROOFS}")
    assert client.codes(uri) == ["reuse/verbatim"] * 2
    client.until(index.exists)


def test_bad_requests_get_an_answer_and_the_server_goes_on(client, project):
    unopened = {"textDocument": {"uri": (project / "x.md").as_uri()}, "position": {"line": 0, "character": 0}}
    assert client.request("textDocument/hover", **unopened) is None
    assert client.request("tenkyo/overview", uri="untitled:none") is None
    with pytest.raises(RequestFailed):
        client.command("tenkyo.server.addLibrary", {"folder": (project / "missing").as_uri()})
    uri = client.open(project / "new.md", f"{LEAVES}\n\n{OWN}")
    far = {"line": 999, "character": 999}
    assert client.request("textDocument/hover", textDocument={"uri": uri}, position=far) is None
    assert client.codes(uri) == ["reuse/verbatim"]


def test_no_socket_is_opened(start, project):
    client = start(project, prelude=NO_SOCKETS)
    uri = client.open(project / "draft-ja.md")
    assert client.hover(uri, "すだれ")
    assert client.request("tenkyo/overview", uri=uri)


def test_the_server_ends_when_the_editor_dies(project, tmp_path):
    client = Client([project], tmp_path / "cache")
    client.open(project / "draft-ja.md", wait=False)
    client.process.stdin.close()
    client.process.wait(30)
    assert client.close() == 1
