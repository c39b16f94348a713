import pytest
from protocol.lsp_client import RequestFailed, file_of
from protocol.samples import LEAVES, OWN, ROOFS, TIDES

LAWN = "芝生にした学校では、転んですり傷を作り保健室に来る児童が半分に減った"


def walk(nodes):
    for node in nodes:
        yield node
        yield from walk(node["children"])


def test_the_overview_ranks_sources_groups_citations_and_lists_what_was_not_read(client, project):
    (project / "references" / "broken.pdf").write_bytes(b"not a PDF")
    text = f"{LEAVES}\n\n{OWN}\n\n{ROOFS}\n\n{LAWN}[@shibafu2022]。\n\n{OWN}[@nobody]"
    uri = client.open(project / "a.md", text)
    sources, citations, library = nodes = client.request("tenkyo/overview", uri=uri)["nodes"]
    labels = [node["label"].split("% · ")[1] for node in sources["children"]]
    assert labels[:2] == ["A Trial of White Roofs", "緑のカーテンによる教室の暑さ対策"]
    [passage] = sources["children"][1]["children"]
    assert client.covered(text, passage["location"]["range"]).startswith("植物の葉")
    verdicts = [(node["label"], node["tone"]) for node in citations["children"]]
    assert verdicts == [("Not in the bibliography", "warning"), ("Supported", "ok")]
    assert "broken.pdf" in [node["label"] for node in walk([library])]
    ids = [node["id"] for node in walk(nodes)]
    assert len(set(ids)) == len(ids)
    client.change(uri, f"{OWN}\n\n{text}")
    assert [node["id"] for node in walk(client.request("tenkyo/overview", uri=uri)["nodes"])] == ids


def test_the_overview_of_a_draft_with_no_library_says_so(start, tmp_path):
    client = start()
    nodes = client.request("tenkyo/overview", uri=client.open(tmp_path / "a.md", OWN))["nodes"]
    assert [node["label"] for node in nodes] == ["No library"]


def test_side_by_side_shows_both_passages_in_context(client, project):
    edited = ROOFS.replace("rapidly", "quickly")
    uri = client.open(project / "a.md", f"{OWN}{LEAVES}\n\n{edited}\n\n{OWN}\n\n{LAWN}[@uchimizu2023]。")
    view = client.request("tenkyo/sideBySide", uri=uri, position=client.at(uri, "Puddles"))
    leaves, roofs, *_, lawn = view["pairs"]
    assert view["current"] == 1
    assert leaves["draft"]["before"] == OWN and "窓際の席" in leaves["source"]["after"]
    assert "".join(run["text"] for run in leaves["source"]["passage"]).startswith(LEAVES[:-1])
    assert {"text": "quickly", "mark": "swap", "note": "rapidly"} in roofs["draft"]["passage"]
    assert lawn["code"] == "citation/wrong-source" and "芝生化" in lawn["source"]["name"]
    assert client.request("tenkyo/sideBySide", uri=client.open(project / "b.md", OWN)) is None


def test_the_report_is_of_the_text_in_the_editor(client, project):
    uri = client.open(project / "a.md", OWN)
    client.change(uri, f"{OWN}\n\n{ROOFS}", wait=False)
    result = client.command(
        "tenkyo.server.exportReport", {"uri": uri, "target": (project / "a.html").as_uri()}
    )
    page = file_of(result["uri"]).read_text("utf-8")
    assert "文化祭" in page and "white-roofs.md" in page


def test_a_report_is_not_written_over_a_source(client, project):
    source = project / "references" / "white-roofs.md"
    before, uri = source.read_bytes(), client.open(project / "a.md", ROOFS)
    with pytest.raises(RequestFailed, match="not overwritten"):
        client.command("tenkyo.server.exportReport", {"uri": uri, "target": source.as_uri()})
    assert source.read_bytes() == before


def test_a_folder_is_compared(client, project, tmp_path):
    folder = project / "references"
    (folder / "copy.md").write_text((folder / "打ち水.md").read_text("utf-8") + TIDES, "utf-8")
    argument = {"folder": folder.as_uri(), "target": (tmp_path / "class.html").as_uri()}
    result = client.command("tenkyo.server.compareFolder", argument)
    assert result["message"].endswith("unusually close, among 21 pairs of 7 submissions.")
    assert "copy.md" in (tmp_path / "class.html").read_text("utf-8")


def test_the_source_that_backs_a_sentence_is_found_and_cited(client, project):
    uri = client.open(project / "a.md", OWN)
    client.change(uri, f"{OWN}{LAWN}。{OWN}", wait=False)
    found = client.request("tenkyo/findSource", uri=uri, position=client.at(uri, "保健室"))
    best = found["candidates"][0]
    assert found["claim"].startswith(LAWN) and "芝生化" in best["label"] and "保健室" in best["passage"]
    client.apply(best["edit"])
    assert (client.texts[uri], client.marks(uri)) == (f"{OWN}{LAWN}[@shibafu2022]。{OWN}", [])


def test_finding_no_source_says_why(client, project):
    uri = client.open(project / "a.md", "Quarks bind into hadrons.\n\n```\ncode\n```")
    found = [
        client.request("tenkyo/findSource", uri=uri, position=client.at(uri, at)) for at in ("bind", "code")
    ]
    assert [each["candidates"] for each in found] == [[], []]
    assert "" != found[0]["message"] != found[1]["message"] != ""


def test_a_plain_editor_finds_a_source_through_a_question(start, project):
    client = start(project, rich=False)
    client.choose = lambda actions: actions[0]
    uri = client.open(project / "a.tex", f"{LAWN}。")
    client.perform(client.actions(uri, "保健室")[-1])
    request = client.wait(lambda message: message.get("method") == "workspace/applyEdit")
    client.apply(request["params"]["edit"])
    assert client.texts[uri] == f"{LAWN}\\cite{{shibafu2022}}。"


@pytest.mark.parametrize(("name", "typed"), [("a.md", "[@"), ("a.tex", "\\cite{curtain2024,s")])
def test_keys_are_completed_with_the_best_support_first(client, project, name, typed):
    uri = client.open(project / name, OWN)
    client.change(uri, f"𠮷{OWN}{LAWN}{typed}", wait=False)
    end = {"line": 0, "character": len(client.texts[uri]) + 1}
    items = client.request("textDocument/completion", textDocument={"uri": uri}, position=end)["items"]
    best = min(items, key=lambda item: item["sortText"])
    assert (len(items), best["label"]) == (6, "shibafu2022")
    assert client.covered(client.texts[uri], best["textEdit"]["range"]) == typed.strip("[@").split(",")[-1]
    assert client.ask("completion", uri, "会議") is None


def test_a_passage_that_is_cited_to_another_source_is_not_shown_as_fine(client, project):
    uri = client.open(project / "draft-en.md", (project / "draft-en.md").read_text("utf-8"))
    sources = client.request("tenkyo/overview", uri=uri)["nodes"][0]["children"]
    [true_source] = [node for node in sources if "Libraries as Cool Rooms" in node["label"]]
    assert true_source["tone"] == "warning"
    pairs = client.request("tenkyo/sideBySide", uri=uri)["pairs"]
    assert [pair["code"] for pair in pairs if "Cool Rooms" in pair["source"]["name"]] == [
        "citation/wrong-source"
    ]
