import random
from bisect import bisect_right
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas
from tenkyo import formats
from tenkyo.formats import pdf
from tenkyo.formats.document import SKIP
from tenkyo.formats.pdf import pages
from tenkyo.problems import Refused

MINCHO, UPRIGHT, TIMES = "HeiseiMin-W3", "HeiseiKakuGo-W5", "Times-Roman"
pdfmetrics.registerFont(UnicodeCIDFont(MINCHO))
pdfmetrics.registerFont(UnicodeCIDFont(UPRIGHT, isVertical=True))

SEA = (
    "研究班は沿岸の十二地点で海水を採取し、微小な樹脂片の濃度を季節ごとに測定した。"
    "濃度は河口に近い地点ほど高く、大雨の翌日には平常の三倍に達することもあった。"
    "この結果は、樹脂片の多くが陸から川を通って運ばれることを示している。"
)
HILL = (
    "丘の上の観測所では、風向と風速を十分おきに記録している。"
    "冬には北西の風が卓越し、夏には海からの風が増える。"
)


def wrap(text, width=20):
    return [text[at : at + width] for at in range(0, len(text), width)]


def column(lines, x=60, y=740, size=10, font=MINCHO):
    return [(x, y - 1.6 * size * number, line, size, font) for number, line in enumerate(lines)]


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, 595, 842)


@pytest.fixture
def make(tmp_path):
    """Each page is a list of (x, y, text, size, font), or of functions that draw."""

    def write(*sheets, **options):
        path = tmp_path / "論文 1.pdf"
        canvas = Canvas(str(path), invariant=True, **options)
        for sheet in sheets:
            for item in sheet:
                if callable(item):
                    item(canvas)
                else:
                    x, y, text, size, font = item
                    canvas.setFont(font, size)
                    canvas.drawString(x, y, text)
            canvas.showPage()
        canvas.save()
        return path

    return write


def paragraphs(path):
    return pdf.read(path).text.rstrip("\n").split("\n\n")


def reason(path):
    with pytest.raises(Refused) as refusal:
        pdf.read(path)
    assert refusal.value.problem.path == path
    return refusal.value.problem.reason


def test_lines_join_and_an_indent_starts_a_paragraph(make):
    full = SEA[:39] + "。"
    assert paragraphs(make(column(wrap(full) + wrap("　" + HILL)))) == [full, HILL]


@pytest.mark.parametrize("seed", range(3))
def test_columns_are_read_in_turn_in_whatever_order_they_were_drawn(make, seed):
    lines = wrap(SEA)
    title = "沿岸の海水に含まれる微小な樹脂片の季節による変化"
    sheet = [(90, 790, title, 16, MINCHO), *column(lines[:3]), *column(lines[3:], x=280)]
    random.Random(seed).shuffle(sheet)
    document = pdf.read(make(sheet))
    assert [(block.kind, block.masked) for block in document.blocks] == [
        ("heading", title),
        ("paragraph", SEA),
    ]


def test_an_address_that_sticks_into_the_next_column_does_not_cut_the_page(make):
    address = "https://example.org/" + "long/" * 10
    left = [*wrap(HILL), address, *wrap(SEA)[:2]]
    assert SEA in pdf.read(make(column(left) + column(wrap(SEA)[2:] + wrap(HILL), x=280))).text


def test_a_paragraph_runs_on_past_the_furniture_a_footnote_and_a_caption(make):
    lines = wrap(SEA)
    head = (60, 800, "海洋環境研究　第十巻", 9, MINCHO)
    note, caption = "＊採水は満潮の前後に行った。", "図1 採水した十二地点の位置と河口からの距離。"
    document = pdf.read(
        make(
            [head, *column(lines[:3]), *column([note], y=90, size=8), (290, 40, "- 31 -", 9, TIMES)],
            [head, *column([caption]), *column(lines[3:], y=680), (290, 40, "- 32 -", 9, TIMES)],
        )
    )
    assert document.text.split() == [note, SEA, caption.replace(" ", "")]
    page_of = {
        text: bisect_right(document.pages, document.text.index(text))
        for text in (note, lines[2], lines[3], "位置と")
    }
    assert list(page_of.values()) == [1, 1, 2, 2]


def test_a_head_that_names_its_section_goes_but_numbered_headings_stay(make):
    sheets = [
        [
            (60, 800, f"{name}　{40 + n}", 9, MINCHO),
            (60, 765, f"{n} {name}", 14, MINCHO),
            *column(wrap(HILL), y=720),
        ]
        for n, name in enumerate(["方法", "結果", "考察"], 1)
    ]
    assert paragraphs(make(*sheets)) == ["1方法", HILL, "2結果", HILL, "3考察", HILL]


def test_line_numbers_go(make):
    lines = wrap(SEA * 2)
    numbers = column([str(number) for number in range(1, len(lines) + 1)], x=25, font=TIMES)
    assert paragraphs(make(column(lines) + numbers)) == [SEA * 2]


def test_vertical_text_is_read_from_the_right_and_tier_by_tier(make):
    lines = wrap(SEA)
    sheet = [(500 - 17 * (n % 3), 760 - 230 * (n // 3), line, 10, UPRIGHT) for n, line in enumerate(lines)]
    assert paragraphs(make([*sheet, (290, 40, "12", 9, TIMES)])) == [SEA]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_page_on_its_side(make, angle):
    def turn(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)

    assert paragraphs(make([turn, *column(wrap(SEA), x=-100, y=50)])) == [SEA]


def test_ruby_goes(make):
    assert paragraphs(make([*column(wrap(SEA)), (100, 749.5, "えんがん", 5, MINCHO)])) == [SEA]


def test_a_raised_number_is_shown_but_is_not_prose(make):
    sheet = [
        (60, 740, "海水を採取", 10, MINCHO),
        (110, 744, "12)", 6, TIMES),
        (118, 740, "した。", 10, MINCHO),
    ]
    document = pdf.read(make(sheet))
    assert document.text == "海水を採取¹²⁾した。\n"
    assert document.blocks[0].masked == f"海水を採取{SKIP * 3}した。"


def test_hyphens_follow_the_documents_own_spelling(make):
    lines = [
        "A long-term record shows that the concen-",
        "tration of the particles rose, and the long-",
        "term trend is the same along all the Indo-",
        "Pacific coasts that were sampled for this",
        "study.",
    ]
    assert paragraphs(make(column(lines, font="Courier"))) == [
        "A long-term record shows that the concentration of the particles rose, and the long-term trend "
        "is the same along all the Indo-Pacific coasts that were sampled for this study."
    ]


def test_accents_that_are_drawn_apart_are_composed(make):
    assert paragraphs(make(column(["Schr¨oder and Mart´inez agree."], font=TIMES))) == [
        "Schröder and Martínez agree."
    ]


def test_the_reference_list_is_not_prose(make):
    entries = ["[1] 森あや．沿岸の樹脂片．海洋研究，2020．", "[2] 伊藤健．丘の風．気象研究，2018．"]
    path = make([*column(wrap(SEA)), (60, 620, "参考文献", 13, MINCHO), *column(entries, y=595)])
    document = formats.read(path)
    assert [block.masked for block in document.blocks] == [SEA]
    assert len(document.entries) == 2


@pytest.mark.parametrize(
    ("title", "author", "expected"),
    [
        ("沿岸の樹脂片", "Aya Mori, Ken Ito", ("沿岸の樹脂片", ("Aya Mori", "Ken Ito"))),
        ("Wind", "Mori, Aya; 伊藤健", ("Wind", ("Mori, Aya", "伊藤健"))),
        ("Microsoft Word - 原稿", "Windows ユーザー", ("", ())),
        ("paper.dvi", "amori", ("", ())),
        ("untitled", "Microsoft Office User", ("", ())),
        ("about:blank", "", ("", ())),
        ("https://example.org/paper", "", ("", ())),
        ("12_034", "a@example.org", ("", ())),
    ],
)
def test_only_a_real_title_and_real_names_are_kept(make, title, author, expected):
    document = pdf.read(make([lambda c: (c.setTitle(title), c.setAuthor(author)), *column(wrap(HILL))]))
    assert (document.title, document.authors) == expected


def test_a_scan_is_refused_even_with_a_stamp_on_each_page(make):
    assert reason(make([scan])) == "has no text layer"
    stamped = [scan, (60, 20, "Downloaded from the library's archive", 8, TIMES)]
    assert reason(make(stamped)) == "has no text layer"
    assert reason(make(stamped, stamped, stamped)) == "has no text layer"


def test_scanned_pages_among_others_are_reported_and_blank_ones_are_not(make):
    document = pdf.read(make(column(wrap(SEA)), [scan], [scan], [], column(wrap(HILL)), [scan]))
    assert [dict(problem.facts) for problem in document.unread] == [{"pages": "2-3, 6"}]
    assert bisect_right(document.pages, document.text.index(HILL)) == 5


def test_a_scan_with_a_text_layer_is_read(make):
    document = pdf.read(make([scan, *column(wrap(SEA * 3))]))
    assert (document.text, document.unread) == (SEA * 3 + "\n", ())


def test_a_font_with_no_unicode_table_is_refused(make):
    path = make(column(wrap(SEA)))
    data = path.read_bytes().replace(b"/UniJIS-UCS2-H", b"/Identity-H   ").replace(b"(Japan1)", b"(Custom)")
    path.write_bytes(data)
    assert reason(path).startswith("has garbled text")


def test_a_password_is_refused_but_a_ban_on_printing_is_not(make):
    assert reason(make(column(wrap(HILL)), encrypt="secret")) == "is protected by a password"
    restricted = StandardEncryption("", "owner", canPrint=0)
    assert paragraphs(make(column(["The wind rose."], font=TIMES), encrypt=restricted)) == ["The wind rose."]


def test_a_file_that_is_cut_short_never_looks_whole(make):
    path = make(column(wrap(SEA)), column(wrap(HILL)))
    data = path.read_bytes()
    for size in range(0, data.rindex(b"%%EOF"), 37):
        path.write_bytes(data[:size])
        try:
            assert pdf.read(path).unread
        except Refused as refusal:
            assert refusal.problem.reason.startswith(("is damaged", "is empty"))


def test_a_login_page_saved_as_pdf_is_refused(tmp_path):
    path = tmp_path / "paper.pdf"
    path.write_text("<html>Please sign in</html>")
    assert reason(path).startswith("is damaged")


def test_limits(make, monkeypatch):
    path = make(column(wrap(SEA)), column(wrap(HILL)))
    monkeypatch.setattr(pages, "MOST_CHARACTERS_ON_A_PAGE", 100)
    assert reason(path) == "has more than {limit} characters on one page"
    monkeypatch.setattr(pages, "MOST_PAGES", 1)
    assert reason(path) == "has more than {limit} pages"


def test_threads_may_read_at_once(make):
    path = make(column(wrap(SEA)), column(wrap(HILL)))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(paragraphs, [path] * 24)) == [[SEA, HILL]] * 24


def test_scattered_text_keeps_offsets_true(make):
    chance = random.Random(1)
    words = [*wrap(SEA, 13), "co-", "operate", "12", "図1 地図", "えん", "。", " ", "* a", "a" * 60]
    for _ in range(25):
        sheets = [
            [
                (chance.choice([60, 280, chance.uniform(-50, 600)]), chance.randrange(0, 840, 8),
                 chance.choice(words), chance.choice([0, 0.01, 5, 10, 10, 10, 300]),
                 chance.choice([MINCHO, UPRIGHT]))
                for _ in range(chance.randrange(20, 80))
            ]
            for _ in range(3)
        ]  # fmt: skip
        document = pdf.read(make(*sheets))
        assert len(document.pages) == 3
        assert [*document.pages, len(document.text)] == sorted([*document.pages, len(document.text)])
        assert all("\n" not in document.text[block.start : block.end] for block in document.blocks)


def test_damaged_bytes_are_read_or_refused(make):
    path = make(column(wrap(SEA)), [scan], column(["The wind rose."], font=TIMES), pageCompression=0)
    original, chance = path.read_bytes(), random.Random(2)
    outcomes = set()
    for _ in range(150):
        data = bytearray(original)
        for _ in range(chance.choice([1, 5, 40])):
            data[chance.randrange(len(data))] = chance.choice(b"09- \xff(")
        path.write_bytes(data)
        try:
            outcomes.add(bool(pdf.read(path).text))
        except Refused:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
