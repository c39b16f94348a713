import random
import zipfile

import pytest
from tenkyo.formats import epub
from tenkyo.problems import Refused

PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
<metadata><dc:title>丘の風</dc:title><dc:creator>森あや</dc:creator></metadata>
<manifest>
  <item id="a" href="text/a.xhtml" media-type="application/xhtml+xml"/>
  <item id="z" href="text/%E5%BA%8F%201.xhtml" media-type="application/xhtml+xml"/>
  <item id="toc" href="toc.xhtml" media-type="application/xhtml+xml" properties="nav"/>
  <item id="cover" href="cover.png" media-type="image/png"/>
</manifest>
<spine><itemref idref="cover"/><itemref idref="toc"/><itemref idref="z"/><itemref idref="a"/></spine>
</package>"""
BOOK = {
    "META-INF/container.xml": '<c><rootfiles><rootfile full-path="book/a.opf"/></rootfiles></c>',
    "book/a.opf": PACKAGE,
    "book/toc.xhtml": "<p>目次</p>",
    "book/text/a.xhtml": "<html><head><title/></head><body><p>冬には北西の風が吹く。</p></body></html>",
    "book/text/序 1.xhtml": "<p><ruby>丘<rt>おか</rt></ruby>の上に観測所がある。</p>",
}


def encrypting(member):
    entry = f'<EncryptedData><CipherData><CipherReference URI="{member}"/></CipherData></EncryptedData>'
    return {"META-INF/encryption.xml": f"<encryption>{entry}</encryption>"}


@pytest.fixture
def read(tmp_path):
    def write_and_read(members):
        with zipfile.ZipFile(tmp_path / "a.epub", "w") as book:
            for name, text in members.items():
                book.writestr(name, text)
        return epub.read(tmp_path / "a.epub")

    return write_and_read


def test_chapters_come_in_the_order_of_the_spine(read):
    document = read(BOOK)
    assert document.text == "丘の上に観測所がある。\n\n冬には北西の風が吹く。\n"
    assert (document.title, document.authors, document.unread) == ("丘の風", ("森あや",), ())


def test_drm_is_refused_but_an_obfuscated_font_is_not(read):
    assert read(BOOK | encrypting("book/font.otf")).text == read(BOOK).text
    with pytest.raises(Refused, match="DRM"):
        read(BOOK | encrypting("book/text/a.xhtml"))


def test_a_missing_chapter_is_reported(read):
    document = read({name: text for name, text in BOOK.items() if name != "book/text/a.xhtml"})
    assert [dict(problem.facts) for problem in document.unread] == [{"count": "1"}]


def test_damaged_members_are_read_or_refused(read):
    chance = random.Random(6)
    outcomes = set()
    for _ in range(200):
        name = chance.choice(list(BOOK))
        at = chance.randrange(len(BOOK[name]))
        try:
            outcomes.add(
                bool(read(BOOK | {name: BOOK[name][:at] + BOOK[name][at + chance.randrange(9) :]}).text)
            )
        except Refused:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
