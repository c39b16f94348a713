"""What holds for any text at all, in every syntax that a draft can have."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tenkyo import formats
from tenkyo.formats import bibliographies
from tenkyo.formats.document import GAP, SKIP
from tenkyo.problems import Refused

SUFFIXES = [".txt", ".md", ".tex", ".typ"]
PIECES = [
    *"{}[]()$%&#@*_^~`'\"<>|=-+:;,.!/\\ \t\n\r\x0c\0\u2028\ud800\uffff　a1²あ𠮷「」（）。",
    *r"""\cite{a,b} \citet[1]{ \footnote{ \section{ \caption{ \begin{table} \end{table} \begin{quote}
    \end{quote} \begin{verbatim} \begin{document} \begin{thebibliography} \end{thebibliography} \bibitem{k}
    \bibitem[ \item \verb| \url{ \def\a \iffalse \fi \"o \enquote{ \ruby{a}{ \title{ \input{ \[ \] $$ ``` <!--
    --> <table> </table> <blockquote> [@a] @b2020 [^1] [^1]: ^[ ](x) &amp; --- http://a.example #f( #let //
    /* */ #footnote[ #quote[ #cite(<a>) #figure( caption:[ [1] [1-3] 1) 2002 (2002) Marsh（注1）
    森川ら""".split(),  # noqa: SIM905
    "\n\n", "\r\n", "\n    ", "\n> ", "\n- ", "\n# ", "\n= ", "words here", "\n\n参考文献\n", "\n\n注\n注1) ",
    "\n[1] Marsh (2002). Tides.", "\n1) 森川 (2002)『海』", "\n[^1]: Marsh (2002). Tides.",
]  # fmt: skip
BIBLIOGRAPHY_PIECES = [
    *'{}[](),=#"%\\:-\n\r a1あ',
    *'@book{k, @string{ @comment title= author= file= ids= "id": "author": "issued": null id: &a *a'.split(),  # noqa: SIM905
]  # fmt: skip
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def check(text, suffix):
    document = formats.parse(text, suffix)
    assert document.text == text
    for block in document.blocks:
        assert block.masked and block.start >= 0 and block.end <= len(text)
        for typed, shown in zip(text[block.start : block.end], block.masked, strict=True):
            assert shown in (typed, SKIP, GAP) or typed in "\\~`'{}[]&<"
    assert all(one.start <= two.start for one, two in pairwise(document.blocks))
    running = [block for block in document.blocks if block.kind != "note"]
    assert all(one.end <= two.start for one, two in pairwise(running))
    spans = [span for marker in document.markers for span in (marker.span, marker.key_span)]
    for span in (*spans, *document.quotations, *document.comments, *(each.span for each in document.entries)):
        assert 0 <= span.start <= span.end <= len(text)


@pytest.mark.parametrize("suffix", SUFFIXES)
@seeded
@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=40).map("".join))
def test_offsets_are_exact(suffix, text):
    check(text, suffix)


@pytest.mark.parametrize("name", ["r.bib", "r.json", "r.yml"])
@seeded
@given(st.lists(st.sampled_from(BIBLIOGRAPHY_PIECES), max_size=30).map("".join))
def test_a_bibliography_is_read_or_refused(name, text):
    with suppress(Refused):
        entries, _ = bibliographies.parse(Path(name), text)
        assert all(0 <= entry.span.start <= len(text) for entry in entries)


@pytest.mark.parametrize(
    ("suffix", "citation"), [(".txt", "[1]"), (".md", "[@a]"), (".tex", "\\cite{a}"), (".typ", "#cite(<a>)")]
)
@pytest.mark.parametrize("between", ["", "\n\n"])
def test_a_million_characters(suffix, citation, between):
    sentence = "沿岸の十二地点で海水を採取し、" * 6 + f"濃度を測定した{citation}。{between}"
    count = 1_000_000 // len(sentence)
    document = formats.parse(sentence * count + "\n\n参考文献\n\n[1] 森川 (2002)『海』", suffix)
    assert (len(document.markers), len(document.blocks)) == (count, count if between else 1)
