import re

import pytest
from markdown_it import MarkdownIt
from protocol.lsp_client import file_of
from protocol.samples import LEAVES, OWN, ROOFS, TIDES


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def shown(markdown):
    return re.sub("<[^>]*>", "", rendered(markdown))


def test_a_hover_names_the_source_and_shows_its_passage_the_distance_and_what_to_do(client, project):
    uri = client.open(project / "new.md", LEAVES.replace("周囲", "周り"))
    hover = client.hover(uri, "すだれ")
    assert "緑のカーテン" in shown(hover) and "周囲の熱を奪う" in shown(hover)
    assert re.search("<mark>[^<]*水分", rendered(hover))
    assert re.search(r"Distance 0\.\d\d", hover) and "cite the source" in hover
    assert "(command:tenkyo.sideBySide?" in hover and ".md#L13)" in hover


def test_a_plain_editor_gets_bold_that_renders_and_no_links(start, project):
    client = start(project, rich=False, locale="ja")
    hover = client.hover(client.open(project / "new.md", LEAVES), "すだれ")
    assert re.search("<strong>[^<]*水分", rendered(hover))
    assert "*" not in shown(hover) and "<" not in hover and "](" not in hover
    assert "距離" in hover


def test_an_editor_without_markdown_gets_plain_text(start, project):
    client = start(project, rich=False, without=["textDocument"])
    contents = client.ask("hover", client.open(project / "new.md", ROOFS), "Puddles")["contents"]
    assert contents["kind"] == "plaintext" and ROOFS.rstrip(".") in contents["value"]


def test_a_long_passage_is_shown_where_the_pointer_is(client, project):
    text = TIDES + (project / "references" / "打ち水.md").read_text("utf-8").split("\n\n")[3][::-1] + OWN * 3
    text += "渡り鳥は春と秋にこの浜で羽を休め、ゴカイやカニを食べて長い旅の体力を蓄える。"
    (project / "references" / "a.txt").write_text(text, "utf-8")
    uri = client.open(project / "new.md", text)
    first, last = shown(client.hover(uri, "干潟")), shown(client.hover(uri, "ゴカイ"))
    assert ("二枚貝" in first, "ゴカイ" in first, "二枚貝" in last, "ゴカイ" in last) == (
        True,
        False,
        False,
        True,
    )


def test_a_citation_shows_its_entry_verdict_and_passage_and_leads_there(client, project):
    uri = client.open(project / "draft-ja.md")
    hover = shown(client.hover(uri, "@curtain2024"))
    assert (
        hover.startswith(("Supported", "Unclear"))
        and "サンプル市環境課 (2024) 緑のカーテンによる教室の暑さ対策" in hover
    )
    assert "平均で2.4度低かった" in hover
    place = client.ask("definition", uri, "@curtain2024")[0]
    assert "2.4度" in client.covered(file_of(place["uri"]).read_bytes().decode(), place["range"])


def test_each_key_of_a_marker_has_its_own_hover(client, project):
    uri = client.open(project / "new.tex", r"Roofs and trees cool a street~\cite{roofs2023,trees2024}.")
    roofs, trees = client.hover(uri, "roofs2023"), client.hover(uri, "trees2024")
    assert ("White Roofs" in roofs, "Street Trees" in roofs, "Street Trees" in trees) == (True, False, True)


@pytest.mark.parametrize("rich", [True, False])
def test_text_from_a_source_or_a_bibliography_stays_text(start, project, rich):
    markup = "[a](command:x) ![b](x.png) <img src=x> <file:///c> `d` **e** ~~f~~ &amp; \x1b[31m"
    (project / "references" / "[g](h).txt").write_text(f"{TIDES[:20]}{markup}{TIDES[20:]}", "utf-8")
    with (project / "references.bib").open("a", encoding="utf-8") as bibliography:
        bibliography.write(f"@book{{sea, title={{{markup} www.example.org https://example.org}}}}")
    client = start(project, rich=rich)
    uri = client.open(project / "new.md", f"{TIDES}\n\n{OWN}[@sea]")
    for hover in (client.hover(uri, "干潟"), client.hover(uri, "@sea")):
        page = rendered(hover)
        assert set(re.findall(r"<(\w+)", page)) <= {"p", "blockquote", "strong", "mark", "ins", "a"}
        for link in re.findall(r'href="([^"]*)"', page):
            assert link.startswith((project.as_uri(), "command:tenkyo.sideBySide?"))
        assert "[a](command:x)" in shown(hover)
        assert not re.search(r"\x1b|https://|www\.", hover)
