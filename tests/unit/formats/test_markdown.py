import pytest
from tenkyo import formats
from tenkyo.language.folding import readable


def prose(text):
    return [" ".join(readable(block.masked).split()) for block in formats.parse(text, ".md").blocks]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntitle: T\n---\nBody.", ["Body."]),
        ("---\n\nAfter a rule.\n\n---\n", ["After a rule."]),
        ("# Title {#sec:a}\nOne\ntwo.\n\nSub\n---\nThree.", ["Title", "One two.", "Sub", "Three."]),
        (
            "- one\n  more\n- [x] two\n\n    still two\n\n1. three\n2) four",
            ["one more", "two", "still two", "three", "four"],
        ),
        ("See Table\n3. It is long.", ["See Table 3. It is long."]),
        ("Text\n\n    code here\n\n    more\nBack.", ["Text", "Back."]),
        ("A\n````{r}\n```\n# x\n````\nB\n~~~\nopen", ["A", "B"]),
        ("Use `a ] $` and ``b`c`` or `r 1+1`.", ["Use … and … or …."]),
        ("Let $x_1$ cost $5 or $6.\n$$\ny = 1\n$$ {#eq:y}\nSo.", ["Let … cost $5 or $6.", "So."]),
        (
            "**Bold**, _it_, ~~old~~, snake_case, 2 * 3, \\*star.",
            ["Bold, it, old, snake_case, 2 * 3, *star."],
        ),
        (
            "A [*link*](http://a.example/(x)) ![alt](a.png) [ref][r] [s]{.c}\n\n[r]: http://a.example",
            ["A link … ref s"],
        ),
        ("At https://a.example/a_b_c, or <http://a.example>.", ["At …, or …."]),
        ("Lead:\n| a | b |\n|---|---|\n| cell | cell |\n\nAfter.", ["Lead:", "After."]),
        ("name | size\n---|---\nred | big\n\nleft  right\n----  -----\nred   big\n\nAfter.", ["After."]),
        ("One <!-- a\n\nb --> <b>two</b> &amp; <ruby>典<rt>てん</rt></ruby>", ["One two & 典"]),
        ("<table><tr><td>cell</td></tr></table>\n\n::: note\nInside.\n:::", ["Inside."]),
        ("\\newpage\n\n\\begin{table}\nrow\n\n\\end{table}\n\\[ x^2 \\]\nText \\[sic\\].", ["Text [sic]."]),
        (
            "海水^[表層の水。]を採取[^a]した。\n\n[^a]: 朝に行った。\n    二度。\n\n本文。",
            ["海水を採取した。", "表層の水。", "朝に行った。二度。", "本文。"],
        ),
        ("> one\n> two\nlazy\n>\n> three\n\nfour", ["one two lazy", "three", "four"]),
        ("　字下げした段落。", ["字下げした段落。"]),
    ],
)
def test_prose(text, expected):
    assert prose(text) == expected
    assert prose(text.replace("\n", "\r\n")) == expected


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("[@a]", ["a"]),
        ("[see @a, pp. 3-4; also -@b:c, chap. 2]", ["a", "b:c"]),
        ("@smith2020 [p. 3] says, as does @{odd,key}.", ["smith2020", "odd,key"]),
        ("深谷は@fukaya2002によれば[@深谷2002の論文]", ["fukaya2002", "深谷2002の論文"]),
        ("[@a][@b]", ["a", "b"]),
        ("| x | [@a] |\n|--|--|", ["a"]),
        ("\\cite{a}", ["a"]),
        ("@fig:a [@eq:b] @tbl-c \\@ref(fig:d) me@a.example [mail](mailto:me@a.example) `@e` \\@f", []),
        ("https://a.example/@g <!-- [@h] -->", []),
    ],
)
def test_markers(text, keys):
    markers = formats.parse(text, ".qmd").markers
    assert [marker.key for marker in markers] == keys
    assert [marker.key_span.of(text) for marker in markers] == keys


def test_kinds_quotations_and_comments():
    text = '# Head\n\n> Quoted.\n\nHe said "go" of a 5" nail, it’s ‘fine’ 「外『内』」<!-- note -->'
    document = formats.parse(text, ".md")
    assert [block.kind for block in document.blocks] == ["heading", "quotation", "paragraph"]
    assert [span.of(text) for span in document.quotations] == ["Quoted.", "go", "fine", "外『内』"]
    assert [span.of(text) for span in document.comments] == [" note "]


def test_front_matter():
    text = (
        "---\ntitle: Tides\nauthor:\n- name: A. Mori\nbibliography: [a.bib, b.json]\n"
        "references:\n- id: no\n  title: Ice\n  issued: {year: 2001}\n---\n"
    )
    document = formats.parse(text, ".Rmd")
    assert (document.title, document.authors) == ("Tides", ("A. Mori",))
    assert document.links.bibliographies == ("a.bib", "b.json")
    assert [(entry.key, entry.title, entry.year) for entry in document.entries] == [("no", "Ice", "2001")]


def test_broken_front_matter_still_names_its_bibliography():
    text = '---\ntitle: A: B: "\nbibliography: "my refs.bib"\n---\n'
    assert formats.parse(text, ".md").links.bibliographies == ("my refs.bib",)


def test_quarto_and_knitr_includes():
    text = "{{< include _a.qmd >}}\n\n```{r child='b.Rmd'}\n```"
    assert formats.parse(text, ".qmd").links.includes == ("_a.qmd", "b.Rmd")
