import pytest
from tenkyo import formats
from tenkyo.language.folding import readable
from tenkyo.problems import Refused


def prose(text):
    return [" ".join(readable(block.masked).split()) for block in formats.parse(text, ".tex").blocks]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "\\documentclass{jsarticle}\n\\usepackage{url}\n\\begin{document}\n本文。\n\\end{document}\nメモ",
            ["本文。"],
        ),
        ("\\jabstract{要旨。}\\jkeywords{語}\\begin{document}本文。", ["要旨。", "本文。"]),
        ("\\begin{abstract}Gist.\\end{abstract}\\begin{document}Body.", ["Gist.", "Body."]),
        ("% \\begin{document}\n\\title{T}\n\\begin{document}\nBody.", ["Body."]),
        ("海水を採\n取した。\n\n次の段落。", ["海水を採取した。", "次の段落。"]),
        ("One % note\n% more\nsentence, 50\\% done.", ["One sentence, 50% done."]),
        ("One%\n\nTwo", ["One", "Two"]),
        ("Let $x_{\\mbox{if $y$}}$ and \\(z\\) be given.", ["Let … and … be given."]),
        ("Before \\[ x = 1 \\] between $$y$$ after", ["Before", "between", "after"]),
        ("A\\begin{align*} x &= y \\\\ z \\end{align*}B", ["A", "B"]),
        ("It costs $5.\n\nNext $x$ here.", ["It costs …5.", "Next … here."]),
        (
            "\\begin{table}\\begin{tabular}{ll}a & b\\\\\\end{tabular}\\caption[s]{Rain.}\\end{table}",
            ["Rain."],
        ),
        ("\\begin{mytable}\nred & green \\\\\n\\end{mytable}\nText", ["Text"]),
        ("\\begin{verbatim}\n% $ \\end{itemize} {\n\\end{verbatim}\nUse \\verb|%$| here.", ["Use … here."]),
        ("\\begin{itemize}\\item One \\item[b)] Two\\end{itemize}", ["One", "Two"]),
        ("\\section*[s]{Method}\\label{sec:m}\nWe {\\bf did} \\emph{it}.", ["Method", "We did it."]),
        ("See Fig.~\\ref{f} and \\figref{g}, \\strong{bold} \\TeX{} too.", ["See Fig. … and …, bold … too."]),
        ('M\\"uller and Gon\\c{c}alves', ["Müller and Gonçalves"]),
        ("\\ruby{典拠}{てんきょ}を示す。", ["典拠を示す。"]),
        ("At \\url{http://a.example/%7E} or \\href{http://a.example}{here}.", ["At … or here."]),
        ("\\newcommand{\\x}[1]{hidden #1}\\def\\y#1{hidden}\\let\\a\\b\\parindent=1zw Shown", ["Shown"]),
        ("A \\iffalse gone \\ifx a \\fi gone \\fi B \\if0 gone \\fi", ["A B"]),
        ("海水\\footnote{表層の水。}を採取した。", ["海水を採取した。", "表層の水。"]),
        ("a \\begin{small}tiny\\end{small} word", ["a tiny word"]),
        ("Open \\textbf{brace and \\label{still\n\nMore.", ["Open brace and still", "More."]),
    ],
)
def test_prose(text, expected):
    assert prose(text) == expected
    assert prose(text.replace("\n", "\r\n")) == expected
    assert prose(text.replace("\n", "\r")) == expected


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("\\cite{a}", ["a"]),
        ("\\citep*[see][p.~3]{a, b,%\n c}", ["a", "b", "c"]),
        ("\\autocites(all)()[1]{a}[2]{b} {\\bf x}", ["a", "b"]),
        ("\\shortciteA{深谷2002} \\Textcite{b}", ["深谷2002", "b"]),
        ("\\volcite{3}[4]{a}", ["a"]),
        ("\\begin{table}\\begin{tabular}{l}\\cite{a}\\end{tabular}\\end{table}", ["a"]),
        ("\\nocite{a} % \\cite{b}\n\\verb|\\cite{c}| \\newcommand{\\x}[1]{\\cite{#1}} \\citestyle{d}", []),
    ],
)
def test_markers(text, keys):
    markers = formats.parse(text, ".tex").markers
    assert [marker.key for marker in markers] == keys
    assert [marker.key_span.of(text) for marker in markers] == keys


def test_quotations():
    text = "``one'' \\enquote{two} 「三」\n\\begin{quote}\nfour\n\\end{quote}\nfive"
    assert [span.of(text) for span in formats.parse(text, ".tex").quotations] == ["one", "two", "三", "four"]


def test_a_footnote_that_only_cites_is_a_citation_at_its_mark():
    text = "Seas rose\\footnote{See \\cite{a}, p.~3.} fast\\footnote{Gauges differ widely \\cite{b}.}."
    document = formats.parse(text, ".tex")
    first, second = document.markers
    assert first.span.of(text) == "\\footnote{See \\cite{a}, p.~3.}"
    assert second.anchor.of(text) == "\\footnote{Gauges differ widely \\cite{b}.}"
    assert [block.kind for block in document.blocks] == ["paragraph", "note"]
    assert document.block_at(second.span.start).kind == "note"
    assert document.block_at(len(text) - 1).kind == "paragraph"


def test_thebibliography_is_entries_and_not_prose():
    text = (
        "Text.\n\\begin{thebibliography}{9}\n% \\bibitem{old} gone\n"
        '\\bibitem[\\protect\\BCAY{J{\\"{a}}rvi}{J}{2019}]{j} J{\\"a}rvi, K. (2019).\n'
        "\\newblock ``Ice on lakes''.\n\\end{thebibliography}"
    )
    (entry,) = formats.parse(text, ".tex").entries
    assert (entry.key, entry.authors, entry.year, entry.title) == ("j", ("Järvi",), "2019", "Ice on lakes")
    assert prose(text) == ["Text."]


def test_links_and_comments():
    text = "% !TEX root = ../main.tex\r\n\\input{a}\\include{b/c}"
    text += "\\input d \\subimport{e/}{f}\\bibliography{x, y}"
    document = formats.parse(text, ".tex")
    assert document.links.root == "../main.tex"
    assert document.links.includes == ("a", "b/c", "d", "e/f")
    assert document.links.bibliographies == ("x", "y")
    assert [span.of(text) for span in document.comments] == [" !TEX root = ../main.tex"]


def test_deep_nesting_is_refused():
    with pytest.raises(Refused, match="nested"):
        formats.parse("\\footnote{" * 500 + "}" * 500, ".tex")
