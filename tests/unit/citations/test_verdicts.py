"""What `tests/cases/citations.md` can't show: quiet verdicts, evidence, the memo, and finding a source."""

import pytest
from tenkyo import formats
from tenkyo.citations import check as checking
from tenkyo.citations.check import CitationMemo, check_citations
from tenkyo.citations.claims import Claim
from tenkyo.citations.references import find_references
from tenkyo.citations.shelf import open_shelf
from tenkyo.citations.source_text import LONGEST_READ_WHOLE
from tenkyo.citations.support import find_support, rank_sources
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.settings import find_settings

FINDING = "苔で覆った屋根の下では、真夏の室温が平均で3.2度下がった。"
MOSS = (
    f"都市の屋根は夏に熱をためる。\n\n六棟の倉庫で実験した。{FINDING}\n\n苔は乾燥に強く、手入れが要らない。\n"
)
SOURCES = {
    "moss.txt": MOSS,
    "tide.txt": "干潟のカニは、潮が引くと巣穴から出て砂の中の有機物を食べる。\n",
    "rain.txt": "Rain gardens hold storm water and reduce floods.\n\nThe cost of the pipes was high.\n",
    "german.txt": "Dächer unter Moos bleiben kühl, wie unsere Messungen über mehrere Sommer zeigen konnten.\n"
    * 3,
}
CLAIM = "屋根を苔で覆うと、真夏の室温は約3度下がると報告されている"


@pytest.fixture
def project(tmp_path):
    """Opens the sources, and gives a function from a draft to the arguments of `check_citations`."""

    def build(sources=SOURCES):
        (tmp_path / "references").mkdir()
        for name, text in sources.items():
            (tmp_path / "references" / name).write_bytes(text.encode())
        keys = [name.partition(".")[0] for name in sources]
        (tmp_path / "references.bib").write_text("".join(f"@misc{{{key},}}\n" for key in [*keys, "unread"]))
        settings = find_settings(tmp_path)
        library = open_library(Scope(settings.library))

        def read(text):
            document = formats.parse(text, ".md")
            references = find_references(tmp_path / "draft.md", document, settings)
            return document, references, open_shelf(references, library, load_thesaurus(), frozenset())

        return read

    return build


@pytest.mark.parametrize(
    ("draft", "verdict"),
    [
        (f"{CLAIM}[@moss]。", "supported"),
        ("本研究では、先行研究[@moss]と同様の倉庫を用いる。", "mention"),
        ("[@moss]", "mention"),
        (f"{CLAIM}[@unread]。", "no-text"),
        (f"{CLAIM}[@rain]。", "unclear"),
        ("Roofs under moss were shown to stay cool through the summer [@german].", "unclear"),
        ("屋根を苔で覆うと、真夏の室温が下がり、電気代は2万円減ると報告されている[@moss]。", "unclear"),
    ],
)
def test_quiet_verdicts(project, draft, verdict):
    assert [citation.verdict for citation in check_citations(*project()(draft))] == [verdict]


def test_the_passage_is_a_paragraph_with_its_best_sentence_marked(project):
    (citation,) = check_citations(*project()(f"序文。{CLAIM}[@moss]。"))
    best = citation.passages[0]
    assert best.span.of(MOSS) == f"六棟の倉庫で実験した。{FINDING}"
    assert [mark.of(MOSS) for mark in best.marks] == [FINDING]


def test_a_figure_can_be_exchanged_for_the_sources(project):
    read, draft = (
        project(),
        "序文。\r\n\r\n屋根を**苔**で覆うと、真夏の室温は７．５度下がると報告されている[@moss]。",
    )
    (citation,) = check_citations(*read(draft))
    conflict = citation.conflict
    assert (conflict.kind, conflict.span.of(draft), conflict.source_wording) == ("figure", "７．５", "3.2")
    assert check_citations(*read(draft.replace("７．５", "3.2")))[0].verdict == "supported"


def test_a_figure_from_a_table_is_not_contradicted(project):
    read = project({"moss.md": f"{MOSS}\n| 棟 | 差 |\n|---|---|\n| A | 7.5 |\n"})
    (citation,) = check_citations(*read("屋根を苔で覆うと、真夏の室温は7.5度下がると報告されている[@moss]。"))
    assert citation.verdict == "unclear"


def test_a_passage_is_found_across_languages(project):
    (citation,) = check_citations(
        *project()("都市の配管にかかるパイプの費用は高かったと報告されている[@rain]。")
    )
    assert (citation.verdict, citation.passages[0].masked) == ("unclear", "The cost of the pipes was high.")


def test_a_book_is_searched(project):
    pages = "".join(f"第{n}話では、村の祭りと川の漁について語る。\n\n" for n in range(LONGEST_READ_WHOLE))
    (citation,) = check_citations(*project({"book.txt": pages + MOSS})(f"{CLAIM}[@book]。"))
    assert citation.verdict == "supported"
    assert FINDING in citation.passages[0].masked


def test_a_moved_claim_is_not_assessed_again(project, monkeypatch):
    read, memo = project(), CitationMemo()
    draft = "屋根を苔で覆うと、真夏の室温は9度下がると報告されている[@moss]。"
    check_citations(*read(draft), memo)
    moved = read(f"新しい段落。\n\n前の文。{draft}")
    fresh = check_citations(*moved)
    monkeypatch.delattr(checking, "assess")
    assert check_citations(*moved, memo) == fresh


def test_finding_a_source(project):
    shelf = project()("")[2]
    (support,) = find_support(Claim(CLAIM), shelf)
    assert FINDING in support.passage.masked
    assert rank_sources(Claim(CLAIM), shelf)[0].name == "moss.txt"
    assert (
        find_support(Claim(CLAIM), shelf, within=frozenset(shelf.library.sources) - {support.passage.path})
        == []
    )
    assert find_support(Claim("火星の砂嵐は数か月も続く。"), shelf) == []
    assert find_support(Claim(""), shelf) == []
