import random

import pytest
from tenkyo.formats import html
from tenkyo.problems import Refused


@pytest.fixture
def read(tmp_path):
    def write_and_read(markup, encoding="utf-8"):
        (tmp_path / "a.html").write_bytes(markup.encode(encoding))
        return html.read(tmp_path / "a.html")

    return write_and_read


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<p>丘の<b>風</b>は\n  強い。<p>The wind\nis &amp; was <i>cold</i>.",
            ["丘の風は強い。", "The wind is & was cold."],
        ),
        (
            "<nav>目次</nav><script>a<b</script><style>p{}</style><!-- a -->風<p role=navigation>次",
            ["風"],
        ),
        ("<header>社名<nav>目次</nav></header><article><header>題</header>風</article>", ["題", "風"]),
        ("<ruby>丘<rp>（<rt>おか<rp>）</ruby>の風", ["丘の風"]),
        ("丘の風は<br>\n強い。<br>海は<br><br>青い", ["丘の風は強い。", "海は", "青い"]),
        ("<table><tr><td>冬<td>北西</table><ul><li>春<li>夏</ul>", ["冬", "北西", "春", "夏"]),
        ('<title/><script src="a.js"/><p><a id="x"/><a href=/a/>丘</a>の風</p>', ["丘の風"]),
        ("風<sup>2)</sup>は<math><mi>v</mi><annotation>tex</annotation></math>だ", ["風²⁾は⟦v⟧だ"]),
        (
            '丘<span class="notes">［＃傍点］</span>の風<div class="bibliographical_information">底本</div>',
            ["丘の風"],
        ),
        ("<form><p>風&#27;[31m</p></form>", ["風[31m"]),
    ],
)
def test_text_is_what_a_reader_sees(read, markup, expected):
    assert read(markup).text == "\n\n".join(expected) + "\n"


def test_kinds_of_block(read):
    document = read("<h2>方法</h2><blockquote><p>引用</p></blockquote>本文<pre><code>x = 1</code></pre>")
    assert [(block.kind, block.masked) for block in document.blocks] == [
        ("heading", "方法"),
        ("quotation", "引用"),
        ("paragraph", "本文"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "iso-2022-jp"])
def test_the_bytes_decide_the_encoding_when_a_page_was_saved_again(read, encoding):
    text = "丘の上の観測所では、風向と風速を十分おきに記録している。"
    assert read(f'<meta charset="Shift_JIS"><p>{text}', encoding).text == f"{text}\n"


def test_a_journals_metadata_is_preferred_to_the_windows_title(read):
    head = (
        '<title>丘の風 | 論文館</title><meta name="citation_title" content="丘の風">'
        '<meta name="citation_author" content="Mori, Aya"><meta name="citation_author" content="伊藤 健">'
    )
    document = read(f"{head}<p>風")
    assert (document.title, document.authors) == ("丘の風", ("Mori, Aya", "伊藤 健"))


def test_a_page_that_scripts_fill_in_is_refused(read):
    with pytest.raises(Refused, match="has no text"):
        read("<div id=app></div><script>start()</script><noscript>Turn on scripts</noscript>")


def test_limits(read, monkeypatch):
    assert read("<div>" * 1500 + "風" + "<p>丘<br>" * 3000).text.count("丘") == 3000
    assert read("<p><font size=2>丘</p><td><span>風" * 3000).text.count("丘") == 3000
    with pytest.raises(Refused, match="is nested"):
        read("<div></span>" * 3000)
    monkeypatch.setattr(html, "MOST_TAGS", 10)
    with pytest.raises(Refused, match="tags"):
        read("<p>風" * 11)


def test_tag_soup_gives_one_paragraph_a_line(read):
    chance = random.Random(5)
    tags = [
        "p",
        "div",
        "table",
        "td",
        "pre",
        "math",
        "sup",
        "ruby",
        "rt",
        "nav",
        "header",
        "annotation",
        "svg",
    ]
    parts = [*(f"<{slash}{tag}>" for tag in tags for slash in ("", "/")), "<br>", "風。", "a\n", "<", "&#0;"]
    for _ in range(200):
        document = read("<p>丘の風が強い。</p>" + "".join(chance.choices(parts, k=40)))
        lines = document.text.splitlines()
        assert all(lines[::2]) and not any(lines[1::2])
