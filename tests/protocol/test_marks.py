import json
import os
import random
import subprocess
import sys

import pytest
from protocol.lsp_client import file_of
from protocol.samples import LEAVES, OWN, ROOFS, TIDES

AWKWARD = "𠮷野家で😀を見た。\f次の頁\u2028次の行\x85終わり。"


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\r\n"), ("utf-16", "\r\n"), ("utf-32", "\r"), ("utf-16", "\n")]
)
def test_ranges_are_exact_in_the_draft_and_the_source(start, project, encoding, line_end):
    source = line_end.join(["𩸽の干物\f🐟\u2028を焼く。", "", f"𩸽と🐟は別だ。{TIDES}"])
    (project / "references" / "干潟.txt").write_bytes(source.encode())
    text = line_end.join([AWKWARD, "", f"{AWKWARD}{TIDES}{OWN}", ""])
    client = start(project, encoding=encoding)
    assert client.initialized["capabilities"]["positionEncoding"] == encoding
    uri = client.open(project / "new.txt", text, "plaintext")
    [mark] = client.marks(uri)
    assert (mark["code"], mark["range"]["start"]["line"]) == ("reuse/verbatim", 2)
    assert client.covered(text, mark["range"]).rstrip("。") == TIDES.rstrip("。")
    [related] = mark["relatedInformation"]
    assert file_of(related["location"]["uri"]) == project / "references" / "干潟.txt"
    assert client.covered(source, related["location"]["range"]).rstrip("。") == TIDES.rstrip("。")
    assert client.ask("hover", uri, "干潟")["range"] == mark["range"]
    assert client.ask("hover", uri, "終わり") is None
    assert client.ask("definition", uri, "干潟") == [related["location"]]


def test_a_source_is_located_however_it_was_saved(client, project):
    text = f"{OWN}\r\n\r\n前置きの文である。{TIDES}\r\n"
    codecs = ("utf-8-sig", "utf-16", "cp932", "euc_jp")
    for codec in codecs:
        (project / codec / "references").mkdir(parents=True)
        (project / codec / "tenkyo.toml").touch()
        (project / codec / "references" / "tides.txt").write_bytes(text.encode(codec))
    for codec in codecs:
        [place] = client.ask("definition", client.open(project / codec / "new.md", TIDES), "干潟")
        assert place["range"]["start"] == {"line": 2, "character": 9}


@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_after_any_edits_the_marks_equal_a_fresh_check(client, project, tmp_path, suffix):
    chance = random.Random(suffix)
    pieces = [
        LEAVES,
        ROOFS,
        OWN,
        AWKWARD,
        "\n\n",
        "\r\n",
        "「",
        "」",
        "`",
        "$",
        "% ",
        "> ",
        "<!--",
        "-->",
        "{",
        "}",
    ]
    pieces += ["[@curtain2024]", "\\cite{roofs2023}", "[@nobody]", "。"]
    text = (project / "draft-ja.md").read_text("utf-8") + (project / "draft-en.md").read_text("utf-8")
    uri = client.open(project / f"live{suffix}", text)
    seen = {}
    for step in range(30):
        for _ in range(chance.randint(1, 4)):
            at, cut = chance.randint(0, len(text)), chance.choice([0, 0, 1, 5, 60])
            text = text[:at] + chance.choice(["", *pieces]) + text[at + cut :]
            client.change(uri, text, wait=False)
        client.settle(uri)
        (project / f"step-{step}{suffix}").write_bytes(text.encode())
        marks = client.marks(uri)
        seen[f"step-{step}{suffix}"] = sorted((*client.span(text, m["range"]), m["code"]) for m in marks)
    run = subprocess.run(
        [sys.executable, "-m", "tenkyo", "check", "--format", "json", *seen],
        cwd=project,
        env=os.environ | {"TENKYO_CACHE_DIR": str(tmp_path / "fresh")},
        capture_output=True,
    )
    fresh = {
        file["path"]: sorted((f["start"], f["end"], f["code"]) for f in file["findings"])
        for file in json.loads(run.stdout)["files"]
    }
    assert seen == fresh
    assert len({tuple(marks) for marks in seen.values()}) > 10


def test_a_burst_of_edits_ends_with_the_latest_version_and_never_drops_the_mark(client, project):
    uri = client.open(project / "new.md", f"{LEAVES}\n\n")
    for length in range(1, len(OWN) + 1):
        client.change(uri, f"{LEAVES}\n\n{OWN[:length]}", wait=length % 10 == 0)
    client.settle(uri)
    published = client.sent("textDocument/publishDiagnostics", uri)
    versions = [each["version"] for each in published]
    assert versions == sorted(versions) and versions[-1] == client.versions[uri]
    assert len(published) < len(OWN)
    assert all(each["diagnostics"] == published[0]["diagnostics"] != [] for each in published)


def test_a_hover_follows_text_that_has_moved_since_the_check(client, project):
    uri = client.open(project / "new.md", LEAVES)
    client.change(uri, f"{OWN}\n\n{LEAVES}", wait=False)
    assert client.hover(uri, "文化祭") is None
    assert "すだれ" in client.hover(uri, "すだれ").replace("<mark>", "")


def test_rewriting_or_closing_removes_the_marks(client, project):
    uri = client.open(project / "new.md", LEAVES)
    assert (client.status(uri)["state"], client.status(uri)["text"]) == ("findings", "1 finding")
    client.change(uri, OWN)
    assert (client.marks(uri), client.status(uri)["state"]) == ([], "clean")
    client.change(uri, LEAVES)
    assert client.codes(uri) == ["reuse/verbatim"]
    client.notify("textDocument/didClose", textDocument={"uri": uri})
    client.until(lambda: client.marks(uri) == [])


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_a_code_links_to_its_explanation(start, project, locale):
    client = start(project, locale=locale)
    [mark] = client.marks(client.open(project / "new.md", LEAVES))
    page, line = mark["codeDescription"]["href"].split("#L")
    assert file_of(page).read_text("utf-8").splitlines()[int(line) - 1] == "## reuse/verbatim"
    assert ("same wording" in mark["message"]) == (locale == "en")


def test_a_lone_surrogate_and_a_null_do_no_harm(client, project):
    text = f"\ud83d\0 {OWN}\n\n{LEAVES}"
    uri = client.open(project / "new.md", text)
    [mark] = client.marks(uri)
    assert client.covered(text, mark["range"]).startswith("植物の葉")


def test_a_long_draft_gets_its_first_marks_before_the_rest(client, project):
    filler = "\n\n".join(f"{number}番目の議題である。{OWN}" for number in range(400))
    uri = client.open(project / "new.md", f"{LEAVES}\n\n{filler}\n\n{ROOFS}")
    counts = [len(each["diagnostics"]) for each in client.sent("textDocument/publishDiagnostics", uri)]
    assert counts == [1, 2]
