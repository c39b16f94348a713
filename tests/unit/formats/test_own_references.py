from dataclasses import replace
from pathlib import Path

import pytest
from tenkyo import formats
from tenkyo.formats.extracted import Paragraph, assemble
from tenkyo.formats.own_references import with_references
from tenkyo.formats.reference_text import describe
from tenkyo.language.folding import readable

WORKS = [
    "森川海斗, 浜野凪 (2002) 「沿岸の微小樹脂片の分布」『海洋報告』12, pp. 1-9.",
    "Marsh, A., Reed, B., & Pike, C. (2020). Tides of the northern coast. Shore Review, 4, 10-20.",
    "林 澪 (2015a) 『干潟の生き物』 潮書房.",
    "林 澪 (2015b) 『河口の生き物』 潮書房.",
]


def listed(label):
    return "\n\n参考文献\n" + "\n".join(label.format(n) + work for n, work in enumerate(WORKS, 1))


def cited(text, suffix=".txt"):
    return [(marker.key, marker.span.of(text)) for marker in formats.parse(text, suffix).markers]


def prose(text, suffix=".txt"):
    return [readable(block.masked) for block in formats.parse(text, suffix).blocks]


@pytest.mark.parametrize(
    ("label", "text", "keys"),
    [
        ("[{}] ", "この方式[3]は速い[1,2]。", "312"),
        ("[{}] ", "Known [1-3], [4, p. 12] and [1]–[2].", "123412"),
        ("［{}］", "知られる［１，２］。", "12"),
        ("[{}] ", "Known [1] but [7] is missing.", "17"),
        ("[{}] ", "Known [1]: x[2] in [0, 1] or [2020], step 3).", "1"),
        ("{}) ", "森川ら1)は調べた2,3)。", "123"),
        ("{}) ", "理由は、1) 速い、2) 安い、(図3) と式(4) による4)。", "4"),
        ("({}) ", "式(1)で示された(2)。", "2"),
        ("{}. ", "Tides rose¹² or fell² over 3 m².", "2"),
    ],
)
def test_numbers(label, text, keys):
    for suffix in (".txt", ".md"):
        assert [key for key, _ in cited(text + listed(label), suffix)] == list(keys)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("一方森川ら(2002)は調べた。", [("森川海斗 2002", "森川ら(2002)")]),
        ("多い（森川・浜野 2002: 5）。", [("森川海斗 2002", "（森川・浜野 2002: 5）")]),
        ("Then Marsh et al. (2020, p. 3) agreed.", [("Marsh 2020", "Marsh et al. (2020, p. 3)")]),
        ("As Marsh, Reed and Pike (2020) say.", [("Marsh 2020", "Marsh, Reed and Pike (2020)")]),
        ("So (see Marsh et al., 2020; 林 2015b).", [("Marsh 2020", None), ("林 澪 2015b", None)]),
        ("多い（林，2015a，2015b）。", [("林 澪 2015a", None), ("林 澪 2015b", None)]),
        ("So (Marsh, 2020), not (Stone et al., 1999).", [("Marsh 2020", None), ("Stone 1999", None)]),
        ("Games (Tokyo, 2020), a storm (2002) and 震災（2015年）.", []),
    ],
)
def test_author_and_year(text, expected):
    found = cited(text + listed(""))
    assert [key for key, _ in found] == [key for key, _ in expected]
    assert all(typed in (None, span) for (_, span), (_, typed) in zip(found, expected, strict=True))


WORKS_CITED = """

# Works Cited

Marsh, Ann. *Tides of the North*. Shore Press, 2020.

---. "Ice on Lakes." *Shore Review*, vol. 4, no. 2, 2019, pp. 1845-60.

Marsh, Ann, and Bo Reed. *Sand*. Shore Press, 2018.

Okafor, Chidi J. *White Roofs*. Shore Press, 2023.

Pike, Cal, et al. “Dunes in Winter.” *Shore Review*, vol. 5, 2021, pp. 3-9.

van der Berg, Jan, editor. *Gulls*. Shore Press, 2001.

World Shore Council. *Coasts at Risk*. 2011, www.example.org/coasts.

Young, Di. *Reeds*. Shore Press, 1999.

青木太郎『干潟の生き物』潮書房、2015年。
"""


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("Hot (Okafor 14), (Okafor), (qtd. in Okafor xii) and (Okafor, par. 3).", [2023] * 4),
        ("Hot (Okafor 14-16, 20; Pike et al. 4).", [2023, 2021]),
        ("So (Marsh, *Tides* 14), (Marsh, “Ice” 1850) and (Marsh and Reed 3).", [2020, 2019, 2018]),
        ("So (van der Berg 3) and (World Shore Council 7). 多い（青木 14頁）。", [2001, 2011, 2015]),
        ("In *Tides of the North*, Marsh says so (14). Okafor says “it is. So hot” (3).", [2020, 2023]),
        ("The work could be either (Marsh 14).", []),
        ("No (Table 14), (the Okafor method 2), (young 3), (Young Street 3), (Stone 14), （青木）.", []),
        ("Okafor lists (1) paint in equation (3). Okafor agrees. We counted the roofs (14).", []),
    ],
)
def test_author_and_page(text, years):
    assert [int(key[-4:]) for key, _ in cited(text + WORKS_CITED, ".md")] == years


def test_a_list_by_year_or_number_is_not_cited_by_page():
    for label in ("", "[{}] "):
        assert cited("Tides rise (Marsh 14), says Marsh (3)." + listed(label)) == []


def test_nothing_is_a_citation_without_a_list():
    text = "森川ら(2002)は調べた[3]。"
    assert (cited(text), prose(text)) == ([], [text])


def test_markers_are_masked_and_names_stay():
    assert prose("森川ら(2002)は調べた[3]。" + listed("[{}] ")) == ["森川らは調べた。"]


@pytest.mark.parametrize(
    "heading", ["References", "## 5. References {-}", "【参考文献】", "引 用 文 献", "**Works Cited**"]
)
def test_a_list_is_not_prose_but_what_follows_it_is(heading):
    text = f"Body.\n\n{heading}\n\n" + "\n\n".join(WORKS) + "\n\n付録\n\n2002年に調べた。"
    assert prose(text, ".md") == ["Body.", "付録", "2002年に調べた。"]
    assert len(formats.parse(text, ".md").entries) == len(WORKS)


def test_wrapped_entries_and_a_list_with_no_heading():
    text = "Body [2].\n\n[1] A. Marsh. Tides of the\nnorthern coast. 2020.\n"
    text += "[2] B. Reed. Ice on\n    lakes. 2019.\n"
    entries = formats.parse(text, ".txt").entries
    assert [entry.title for entry in entries] == ["Tides of the northern coast", "Ice on lakes"]
    assert prose(text) == ["Body ."]


def test_a_heading_over_prose_hides_nothing():
    text = "参考文献\n\n2002年の文献は次の章で紹介した。\n\nReferences\n\n1. Introduction\n\nText."
    assert len(prose(text)) == 5


def test_each_chapter_has_its_own_numbers():
    text = "One [1]." + listed("[{}] ") + "\n\n第2章\n\nTwo [1].\n\nReferences\n[1] Pike, C. (1999). Sand."
    document = formats.parse(text, ".txt")
    years = {entry.key: entry.year for entry in document.entries}
    assert [years[marker.key] for marker in document.markers] == ["2002", "1999"]


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        (
            f"多い[^a]。少ない[^b]。違う[^c]。\n\n"
            f"[^a]: {WORKS[0]}\n[^b]: 同上, p. 4.\n[^c]: 2002年に調べた。",
            ".md",
        ),
        (
            f"多い（注1）。少ない（注2）。違う（注3）。\n\n"
            f"注\n注1) {WORKS[0]}\n注2) 同上。\n注3) 2002年に調べた。",
            ".txt",
        ),
        (
            f"多い\\footnote{{{WORKS[0]}}}。少ない\\footnote{{同上。}}。違う\\footnote{{2002年に調べた。}}。",
            ".tex",
        ),
    ],
)
def test_a_footnote_that_is_a_reference(text, suffix):
    document = formats.parse(text, suffix)
    assert [entry.title for entry in document.entries] == ["沿岸の微小樹脂片の分布"]
    assert [marker.key for marker in document.markers] == ["^1", "^1"]
    assert prose(text, suffix)[0] == "多い。少ない。違う。"
    assert "2002年に調べた。" in prose(text, suffix)[-1]
    assert not any("森川" in block for block in prose(text, suffix))


@pytest.mark.parametrize(
    ("text", "author", "year", "title"),
    [
        (WORKS[0], "森川海斗", "2002", "沿岸の微小樹脂片の分布"),
        (WORKS[1], "Marsh", "2020", "Tides of the northern coast"),
        (
            "森川海斗，浜野凪：沿岸の樹脂片，海洋報告，Vol.12，pp.1990-1999（2002）．",
            "森川海斗",
            "2002",
            "沿岸の樹脂片",
        ),
        ('A. Marsh and B. Reed, "Ice on lakes," Shore Review, 2019.', "A. Marsh", "2019", "Ice on lakes"),
        ("Marsh A, Reed B. Ice on lakes. Shore Rev. 2019;4:10-20.", "Marsh A", "2019", "Ice on lakes"),
        ("Marsh, Ann J. Ice on Lakes. Shore Press, 2019.", "Marsh", "2019", "Ice on Lakes"),
        ("Marsh, Ann, editor. Ice on Lakes. Shore Press, 2019.", "Marsh", "2019", "Ice on Lakes"),
        ("Ann Marsh and Bo Reed. 2019. Ice on lakes. In Proc. Shore.", "Ann Marsh", "2019", "Ice on lakes"),
    ],
)
def test_describe(text, author, year, title):
    entry = describe(text)
    assert (entry.authors[0], entry.year, entry.title) == (author, year, title)


@pytest.mark.parametrize(
    "text",
    ["As shown in\n[1] Marsh was right in 2002.", "[1] showed it in 2002.", '```\n[1] "Marsh 2002"\n```'],
)
def test_a_line_that_starts_with_a_number_is_not_a_list(text):
    assert not formats.parse(text, ".md").entries


def keys_in(document):
    return [marker.key for marker in document.markers]


def extracted(*paragraphs, pages=()):
    document = assemble(Path("a.pdf"), map(Paragraph, paragraphs), "", ())
    return with_references(replace(document, pages=pages))


def test_a_list_that_is_numbered_as_it_prints_is_counted():
    assert cited("潮は満ちる[2]。干潟もある[4]。" + listed("- "), ".md") == [("2", "[2]"), ("4", "[4]")]
    assert cited("潮は満ちる[2]。干潟もある[9]。" + listed("- "), ".md") == []
    assert [key for key, _ in cited("Tides [2] rise (Marsh et al., 2020)." + listed(""))] == ["Marsh 2020"]


def test_raised_numbers_cite_in_extracted_text_but_not_in_its_formulas():
    document = extracted("潮は満ちる²⁾。干潟⁽¹⁾は⟦速さ³⟧広い。", "参考文献", *WORKS)
    assert keys_in(document) == ["2", "1"]


def test_printed_footnotes_cite():
    document = extracted(
        "潮は満ちる¹。干潟は広い²。河口もある³。",
        f"1 {WORKS[0]}",
        "2 同上、4頁。",
        "3 河口は別に論じる。",
        pages=(0,),
    )
    assert keys_in(document) == ["^1", "^1"]
    assert len(document.blocks) == 2


@pytest.mark.parametrize(
    ("note", "key"),
    [
        ("森川・前掲注（1）4頁。", "^1"),
        ("前掲注2)、15頁。", "^2"),
        ("森川前掲論文。", "^1"),
        ("Marsh, Tides, 14.", "^2"),
        ("Marsh, op. cit.", "^2"),
        ("浜田・前掲書4頁。", None),
        ("Marsh was born in 1950.", None),
    ],
)
def test_a_shortened_footnote_cites_the_earlier_work(note, key):
    text = f"潮[^a]。波[^b]。砂[^c]。\n\n[^a]: {WORKS[0]}\n[^b]: {WORKS[1]}\n[^c]: {note}\n"
    assert dict(map(reversed, cited(text, ".md"))).get("[^c]") == key


def test_a_reference_whose_mark_was_deleted_is_neither_prose_nor_a_citation():
    for text, suffix in ((f"潮。\n\n[^a]: {WORKS[0]}", ".md"), (f"潮。\n\n注\n（注1）{WORKS[0]}", ".txt")):
        assert cited(text, suffix) == []
        assert not any("樹脂片" in block for block in prose(text, suffix))


@pytest.mark.parametrize(
    ("text", "authors", "title"),
    [
        ("Marsh, A. (2024) 'Tides of the north', Shore, 12, pp. 1-9.", 1, "Tides of the north"),
        ("A. Marsh, B. Reed, Tides of the north, Shore Rev. 12 (2024) 1-9.", 2, "Tides of the north"),
        ("森川海斗，浜野のぞみ，干潟の生き物の分布，海洋報告，12(3)，2024．", 2, "干潟の生き物の分布"),
    ],
)
def test_a_title_in_single_marks_or_between_commas(text, authors, title):
    assert (len(describe(text).authors), describe(text).title) == (authors, title)


@pytest.mark.parametrize(
    ("citation", "keys"),
    [
        ("(森川 2003)", ["森川海斗 2003"]),
        ("(van der Berg, 2021)", ["van der Berg 2021"]),
        ("(Muller, 2018)", ["Müller 2018"]),
        ("（森川，2002年）", ["森川海斗 2002"]),
        ("森川（1990年）", []),
    ],
)
def test_names_and_years_as_people_write_them(citation, keys):
    works = (WORKS[0], "――――（2003）『河口』", "van der Berg, J. (2021). Roofs.", "Müller, K. (2018). Shade.")
    text = f"潮(森川 2002)。これは{citation}。\n\n参考文献\n" + "\n".join(works)
    assert [key for key, _ in cited(text)[1:]] == keys
