import re
import tomllib

import pytest
from protocol.lsp_client import RequestFailed, file_of
from protocol.samples import LEAVES, OWN, ROOFS, TIDES

PARAPHRASE = (
    "日中に日の当たる舗装に散水しても、水は数分で蒸発し、効き目はほとんど続かない。"
    "むしろ湿度が急に上がるので、通行人は逆に蒸し暑く感じてしまう。"
    "だから打ち水を行う時間帯には、日光の弱い朝早くか夕方を選ぶことが大切だ。"
)
FIGURE = "冷房の消費電力も、夏の三か月間で28%減少したという[@curtain2024]。"
LAWN = "芝生にした学校では、転んですり傷を作り保健室に来る児童が半分に減った"
QUOTATION = "報告は「最大の問題は冬休み中の水やりである。プランターの土は一日で乾く」と述べる[@curtain2024]。"


def action(client, uri, words, title):
    offered = client.actions(uri, words)
    return next((each for each in offered if each["title"].startswith(title)), None) or pytest.fail(
        str(offered)
    )


@pytest.mark.parametrize(
    ("name", "text", "code", "title", "result"),
    [
        ("a.md", PARAPHRASE, "reuse/", "Cite", "大切だ[@uchimizu2023]。"),
        ("a.md", LEAVES, "reuse/verbatim", "Mark as a quotation and cite", "保たれる」[@curtain2024]。"),
        ("a.tex", ROOFS, "reuse/verbatim", "Mark as a quotation and cite", r"\cite{roofs2023}."),
        ("a.md", f"{LEAVES[:-1]}[@curtain2024]。", "reuse/unquoted", "Mark as a quotation", "「植物の葉"),
        ("a.md", f"「{LEAVES}」という。", "reuse/uncited-quote", "Cite", "」[@curtain2024]"),
        ("a.md", FIGURE, "citation/contradicted", "Change to", "18%減少"),
        ("a.md", QUOTATION, "citation/misquoted", "Change to", "夏休み中"),
        ("a.md", f"{LAWN}[@uchimizu2023]。", "citation/wrong-source", "Cite shibafu2022", "[@shibafu2022]"),
        (
            "a.tex",
            r"芝生については文献\cite{shibafu2021}を参照。",
            "citation/unknown-key",
            "Cite shibafu2022",
            "fu2022}",
        ),
    ],
    ids=lambda value: value if value and "/" in value else "",
)
def test_each_fix_removes_its_finding(client, project, name, text, code, title, result):
    before, after = "𠮷田さんの😀メモ。\r\n\r\n", f"\r\n\r\n{OWN}\r\n"
    bibliography = (project / "references.bib").read_bytes()
    uri = client.open(project / name, before + text + after)
    [mark] = client.marks(uri)
    assert mark["code"].startswith(code)
    here = {"start": mark["range"]["start"], "end": mark["range"]["start"]}
    fix = client.request(
        "textDocument/codeAction", textDocument={"uri": uri}, range=here, context={"diagnostics": []}
    )[0]
    assert fix["title"].startswith(title) and fix["isPreferred"] and fix["diagnostics"] == [mark]
    client.perform(fix)
    assert (client.marks(uri), client.status(uri)["state"]) == ([], "clean")
    fixed = client.texts[uri]
    assert result in fixed and fixed.startswith(before) and fixed.endswith(after)
    assert (project / "references.bib").read_bytes() == bibliography


@pytest.mark.parametrize("without", [(), ("workspace",)])
def test_citing_a_source_with_no_entry_adds_one(start, project, without):
    (project / "references" / "tides.txt").write_text(TIDES, "utf-8")
    bibliography = (project / "references.bib").read_bytes()
    client = start(project, encoding="utf-8", without=without)
    uri = client.open(project / "a.md", TIDES)
    fix = action(client, uri, "干潟", "Mark as a quotation and cite")
    assert fix["title"].endswith("(adds a reference)") and ("changes" in fix["edit"]) == bool(without)
    client.perform(fix)
    assert client.marks(uri) == [] and "[@tides]" in client.texts[uri]
    added = (project / "references.bib").read_bytes().removeprefix(bibliography)
    assert added.strip().startswith(b"@misc{tides,")


def test_no_edit_is_offered_for_a_version_that_was_not_checked(client, project):
    uri = client.open(project / "a.md", LEAVES)
    client.change(uri, f"{OWN}\n\n{LEAVES}", wait=False)
    for each in client.actions(uri, "すだれ"):
        for change in each.get("edit", {}).get("documentChanges", ()):
            assert change["textDocument"]["version"] == client.versions[uri]


def test_the_source_opens_at_the_passage(client, project):
    client.perform(action(client, client.open(project / "a.md", LEAVES), "すだれ", "Open the source"))
    [shown] = client.sent("window/showDocument")
    assert LEAVES[:-1] in client.covered(file_of(shown["uri"]).read_bytes().decode(), shown["selection"])


def test_an_editor_that_cannot_open_files_is_told_where_the_source_is(start, project):
    client = start(project, rich=False, without=["window"])
    client.perform(action(client, client.open(project / "a.md", LEAVES), "すだれ", "Open the source"))
    assert client.sent("window/showMessage")[-1]["message"].endswith("緑のカーテン.md:13")


def test_a_pdf_opens_as_its_text_names_the_page_and_opens_as_itself(client, project):
    from reportlab.pdfgen.canvas import Canvas

    sentences = [
        "Migrating shorebirds rest on the mudflat every spring and feed on worms and small crabs.",
        "When the sand is dredged for a harbour, the flocks move north and many chicks starve.",
    ]
    pdf = Canvas(str(project / "references" / "birds.pdf"))
    pdf.drawString(50, 700, "This first page only thanks the harbour office for its help.")
    pdf.showPage()
    for number, sentence in enumerate(sentences):
        pdf.drawString(50, 700 - 14 * number, sentence)
    pdf.save()
    uri = client.open(project / "a.md", " ".join(sentences))
    assert "p. 2" in client.marks(uri)[0]["message"] and "p. 2" in client.hover(uri, "dredged")
    client.perform(action(client, uri, "dredged", "Open the source"))
    client.perform(action(client, uri, "dredged", "Open the original"))
    text, original = client.sent("window/showDocument")
    extracted = file_of(text["uri"])
    assert client.covered(extracted.read_bytes().decode(), text["selection"]).startswith("Migrating")
    assert (file_of(original["uri"]).name, original["external"]) == ("birds.pdf", True)
    assert client.status(client.open(extracted))["state"] == "source"


@pytest.mark.parametrize(
    ("title", "file", "left"),
    [
        ("Dismiss this finding", "tenkyo-dismissals.toml", []),
        ("Dismiss every match", "tenkyo-dismissals.toml", []),
        ("Dismiss as template", "tenkyo-dismissals.toml", []),
        ("This source is my earlier work", "tenkyo.toml", ["reuse/own"]),
        ("This source is my draft", "tenkyo.toml", []),
    ],
)
def test_a_dismissal_is_kept_in_the_project_and_outlasts_edits(client, project, title, file, left):
    (project / "references" / "tides.txt").write_text(TIDES, "utf-8")
    uri = client.open(project / "a.md", TIDES)
    client.perform(action(client, uri, "干潟", title))
    client.until(lambda: client.codes(uri) == left)
    assert re.search("tides.txt|干潟", (project / file).read_text("utf-8"))
    client.change(uri, f"{OWN}\n\n{TIDES}\n\n{LEAVES}")
    assert client.codes(uri) == [*left, "reuse/verbatim"]


def test_a_broken_file_of_dismissals_is_reported_and_left_alone(client, project):
    (project / "tenkyo-dismissals.toml").write_text("[[")
    uri = client.open(project / "a.md", LEAVES)
    assert "tenkyo-dismissals.toml" in client.status(uri)["detail"]
    with pytest.raises(RequestFailed, match=r"tenkyo-dismissals\.toml: is not valid TOML"):
        client.perform(action(client, uri, "すだれ", "Dismiss this finding"))
    assert (project / "tenkyo-dismissals.toml").read_text() == "[["


def test_adding_a_library_writes_the_workspaces_settings(start, tmp_path):
    work, papers = tmp_path / "work", tmp_path / "論文"
    (work / "chapters").mkdir(parents=True)
    papers.mkdir()
    (papers / "tides.txt").write_text(TIDES, "utf-8")
    client = start(work)
    uri = client.open(work / "chapters" / "a.md", TIDES)
    result = client.command("tenkyo.server.addLibrary", {"folder": papers.as_uri(), "uri": uri})
    assert file_of(result["uri"]) == work / "tenkyo.toml"
    assert tomllib.loads((work / "tenkyo.toml").read_text("utf-8")) == {"library": ["../論文"]}
    client.until(lambda: client.codes(uri) == ["reuse/verbatim"])
