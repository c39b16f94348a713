import json
import os
import subprocess
import sys

from meaning.samples import DRAFT
from protocol.lsp_client import Client


def test_without_the_models_the_words_are_still_checked(project, tmp_path):
    """This holds both without the extra, and with it when the download fails."""
    offline = {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1", "TENKYO_LANGUAGE": "en"}
    command = [sys.executable, "-m", "tenkyo", "check", "draft-en.md", "--meaning", "--format", "json"]
    run = subprocess.run(command, cwd=project, env=os.environ | offline, capture_output=True)
    report = json.loads(run.stdout)
    assert (run.returncode, len(report["files"][0]["findings"])) == (1, 4)
    assert "Meaning was not checked, because" in run.stdout.decode()


def test_the_editor_shows_words_first_and_keeps_refined_marks_while_typing(shared_models, project, tmp_path):
    client = Client([project], tmp_path / "cache", meaning=True, patience=300)
    uri = client.open(project / "new.md", DRAFT)
    assert client.sent("textDocument/publishDiagnostics", uri)[0]["diagnostics"] == []
    client.until(lambda: client.status(uri)["state"] == "findings")
    assert "clean" not in [status["state"] for status in client.sent("tenkyo/status", uri)]
    assert "⟨1⟩" in client.hover(uri, "白い屋根")

    seen = len(client.sent("textDocument/publishDiagnostics", uri))
    client.change(uri, f"書き足した。\n\n{DRAFT}")
    for published in client.sent("textDocument/publishDiagnostics", uri)[seen:]:
        assert [mark["code"] for mark in published["diagnostics"]] == ["reuse/translation"]
    assert (client.close(), client.log.read_text()) == (0, "")


def test_the_editor_says_when_meaning_was_not_checked(project, tmp_path, monkeypatch):
    monkeypatch.setenv("TENKYO_MODELS_DIR", str(tmp_path))
    client = Client([project], tmp_path / "cache", meaning=True)
    uri = client.open(project / "draft-en.md")
    client.until(lambda: client.status(uri)["state"] == "partial")
    assert "meaning was not checked" in client.status(uri)["detail"].lower()
    assert len(client.codes(uri)) == 4
    assert client.close() == 0
