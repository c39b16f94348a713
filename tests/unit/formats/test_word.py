import random
import zipfile

import docx
import pytest
from tenkyo import formats
from tenkyo.formats import archive, word
from tenkyo.formats.document import GAP, SKIP
from tenkyo.problems import Refused

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def field(instruction, result=None):
    shown = "" if result is None else f'<r><fldChar w:fldCharType="separate"/></r>{result}'
    return (
        f'<r><fldChar w:fldCharType="begin"/></r><r><instrText>{instruction}</instrText></r>{shown}'
        '<r><fldChar w:fldCharType="end"/></r>'
    )


@pytest.fixture
def make(tmp_path):
    def write(body, footnotes="", namespace=TRANSITIONAL, prolog="", link="footnotes"):
        path = tmp_path / "原稿 1.docx"
        names = f'xmlns="{namespace}" xmlns:w="{namespace}"'
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
            package.writestr(
                "_rels/.rels", '<R><R Type="x/officeDocument" Target="/word/document2.xml"/></R>'
            )
            package.writestr(
                "word/_rels/document2.xml.rels", f'<R><R Type="x/{link}" Target="notes.xml"/></R>'
            )
            package.writestr(
                "word/document2.xml", f"{prolog}<document {names}><body>{body}</body></document>"
            )
            package.writestr("word/notes.xml", f"<footnotes {names}>{footnotes}</footnotes>")
        return path

    return write


def reason(path):
    with pytest.raises(Refused) as refusal:
        word.read(path)
    return refusal.value.problem.reason


def test_a_document_with_styles_a_table_and_a_header(tmp_path):
    source = docx.Document()
    source.core_properties.title, source.core_properties.author = "丘の風", "森 あや"
    source.sections[0].header.paragraphs[0].text = "気象研究"
    source.add_heading("方法")
    source.add_paragraph("風速を\t記録した。\n冬は北西の風が多い。")
    source.add_paragraph("")
    source.add_paragraph("風は見えない。", style="Quote")
    for cell, text in zip(source.add_table(1, 2).rows[0].cells, ["冬", "北西"], strict=True):
        cell.text = text
    source.save(tmp_path / "a.docx")
    document = word.read(tmp_path / "a.docx")
    assert (
        document.text == "方法\n\n風速を 記録した。\n\n冬は北西の風が多い。\n\n風は見えない。\n\n冬\n\n北西\n"
    )
    assert [block.kind for block in document.blocks[:4]] == ["heading", "paragraph", "paragraph", "quotation"]
    assert (document.title, document.authors) == ("丘の風", ("森 あや",))


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (
            f"{run('風が')}<del><r><delText>弱</delText></r></del><ins>{run('強')}</ins>{run('い。')}",
            "風が強い。",
        ),
        (f"<moveFrom>{run('昨日は')}</moveFrom>{run('風が')}<moveTo>{run('昨日は')}</moveTo>", "風が昨日は"),
        (f"<pPr><rPr><del/></rPr></pPr>{run('風が')}</p><p>{run('強い。')}", "風が強い。"),
        (
            f"<r><ruby><rt>{run('おか')}</rt><rubyBase>{run('丘')}</rubyBase></ruby></r>{run('の風')}",
            "丘の風",
        ),
        (field(r'EQ \* jc2 \* "Font:游明朝" \* hps10 \o\ad(\s\up 9(おか),丘)') + run("の風"), "丘の風"),
        (run("図") + field("SEQ Figure", run("3")) + field("XE 風") + run("を見よ"), "図3を見よ"),
        (run("風") + run("秘密", "<vanish/>") + run("速", '<vanish w:val="0"/>'), "風速"),
        (f"<hyperlink>{run('丘')}</hyperlink><sdt><sdtContent>{run('の風')}</sdtContent></sdt>", "丘の風"),
        (run("風") + run("3)", '<vertAlign w:val="superscript"/>'), "風³⁾"),
        (run("⻘い⼾を\u009b開ける"), "青い戸を開ける"),
    ],
)
def test_text_is_what_would_print(make, inside, expected):
    assert word.read(make(f"<p>{inside}</p>")).text == f"{expected}\n"


def test_strict_files_read_alike(make):
    assert word.read(make(f"<p>{run('風')}</p>", namespace="http://purl.oclc.org/ooxml/x")).text == "風\n"


def test_a_text_box_is_read_once_after_its_paragraph(make):
    box = f"<txbxContent><p>{run('囲み記事')}</p></txbxContent>"
    drawing = f"<r><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></r>"
    assert word.read(make(f"<p>{run('丘')}{drawing}{run('の風')}</p>")).text == "丘の風\n\n囲み記事\n"


def test_footnotes_follow_their_paragraph_and_know_their_anchor(make):
    mark = '<r><footnoteReference w:id="{}"/></r>'.format
    notes = (
        f'<footnote w:id="1"><p>{run("海抜百米。")}</p><p>{run("南向き。")}</p></footnote>'
        f'<footnote w:id="2"><p>{run("冬に限る。")}</p></footnote>'
    )
    document = formats.read(
        make(f"<p>{run('丘')}{mark(1)}{run('の風')}{mark(2)}</p><p>{run('次。')}</p>", notes)
    )
    assert document.blocks[0].masked == f"丘{SKIP}の風{SKIP}"
    assert [block.kind for block in document.blocks] == ["paragraph", "note", "note", "note", "paragraph"]
    assert [(note.anchor.start, note.body.of(document.text)) for note in document.notes] == [
        (1, "海抜百米。\n\n南向き。"),
        (4, "冬に限る。"),
    ]


def test_formulas_and_tables_of_contents_are_shown_but_are_not_prose(make):
    contents = field("TOC \\o", f"{run('方法')}</p><p>{run('結果')}")
    document = word.read(make(f"<p>{contents}</p><p><oMath><r><t>v=3</t></r></oMath>{run('で5km²')}</p>"))
    assert document.text == "方法\n\n結果\n\n⟦v=3⟧で5km²\n"
    assert [block.masked for block in document.blocks] == [f"{GAP}{SKIP * 4}で5km²"]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", "is empty"),
        (bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), "is in an old Word format"),
        (bytes.fromhex("d0cf11e0a1b11ae1") + "EncryptedPackage".encode("utf-16-le"), "is protected"),
        (b"PK\3\4 and no more", "is damaged"),
    ],
)
def test_other_files_are_refused_with_the_reason(tmp_path, data, expected):
    (tmp_path / "a.docx").write_bytes(data)
    assert reason(tmp_path / "a.docx").startswith(expected)


def test_an_inserted_file_is_reported(make):
    assert word.read(make(f"<p>{run('風')}</p>")).unread == ()
    (unread,) = word.read(make(f"<p>{run('風')}</p><altChunk/>", link="aFChunk")).unread
    assert unread.reason.startswith("has inserted files")


def test_a_document_of_pictures_is_refused(make):
    assert reason(make("<p><r><drawing/></r></p>")) == "has no text"


def test_limits(make, monkeypatch):
    assert reason(make("<p>" + "<ins>" * 300 + "</ins>" * 300 + "</p>")).startswith("is nested")
    boxes = "<p><txbxContent>" * 95 + f"<p>{run('風')}</p>" + "</txbxContent></p>" * 95
    assert word.read(make(boxes)).text == "風\n"
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    swelling = make(f"<p>{run('&e9;')}</p>", prolog=f'<!DOCTYPE d [<!ENTITY e0 "wind">{entities}]>')
    assert reason(swelling).startswith("is damaged")
    monkeypatch.setattr(archive, "MOST_ELEMENTS_AT_ONCE", 100)
    assert word.read(make(f"<p>{run('風')}</p>" * 100)).text.count("風") == 100
    assert reason(make(f"<p>{run('風') * 100}</p>")).endswith("too large to read")
    monkeypatch.setattr(archive, "MOST_UNPACKED", 10_000)
    assert reason(make(" " * 10_000)).startswith("unpacks to more than")


def test_damaged_bytes_are_read_or_refused(make):
    path = make(f"<p>{run('丘の風')}</p>")
    original, chance = path.read_bytes(), random.Random(3)
    texts = set()
    for _ in range(500):
        data = bytearray(original)
        data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        try:
            texts.add(word.read(path).text)
        except Refused:
            texts.add(None)
    assert texts == {"丘の風\n", None}


def test_elements_in_any_arrangement_keep_offsets_true(make):
    chance = random.Random(4)
    tags = ["p", "r", "ins", "del", "txbxContent", "oMath", "tc", "pPr", "rPr", "ruby"]
    leaves = [run("風⁎⟦"), "<br/>", "<t/>", '<footnoteReference w:id="1"/>', "<instrText>TOC</instrText>"]
    leaves += [f'<fldChar w:fldCharType="{mark}"/>' for mark in ("begin", "separate", "end")]

    def tree(depth):
        if not depth or chance.random() < 0.3:
            return chance.choice(leaves)
        tag = chance.choice(tags)
        return f"<{tag}>{''.join(tree(depth - 1) for _ in range(3))}</{tag}>"

    for _ in range(150):
        document = word.read(
            make(f"<p>{run('丘')}</p><p>{tree(4)}</p>", f'<footnote w:id="1">{tree(3)}</footnote>')
        )
        for block in document.blocks:
            shown = document.text[block.start : block.end]
            assert all(
                masked in (plain, SKIP, GAP) for masked, plain in zip(block.masked, shown, strict=True)
            )
