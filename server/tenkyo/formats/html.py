"""Saved web pages, and the chapters of EPUB books."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tenkyo.formats.decoding import read_text
from tenkyo.formats.document import Document, Kind
from tenkyo.formats.extracted import UNSPACED, Paragraph, assemble, formula, raised
from tenkyo.problems import Refused, problem

# Browsers stop nesting at 512 levels, but old pages leave tags open by the hundred. Parsing takes time
# in proportion to the depth for each tag.
DEEPEST_HTML = 2000
# The parsed tree takes about 200 bytes a tag. A novel with ruby on every word has a third as many.
MOST_TAGS = 3_000_000

_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*+)[^<>]*+>")
_VOID = frozenset({"area", "br", "col", "hr", "img", "input", "link", "meta", "source", "wbr"})
# These need no end tag, and they close the inline elements that were left open.
_END_BY_THEMSELVES = frozenset({"a", "p", "li", "dd", "dt", "rt", "rp", "td", "th", "tr", "option"})
_RAW_TEXT = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)", re.S | re.I)
# XHTML's <title/> would swallow the rest of the page in an HTML parser.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][a-z0-9]*+)(\s[^<>]*+(?<=[\s\"']/)|/)>")

_UNREAD = frozenset(
    "head title script style template noscript iframe object svg canvas audio video "  # noqa: SIM905
    "nav button select textarea rt rp rtc del annotation annotation-xml".split()
)
_UNREAD_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "doc-pagebreak", "pagebreak"})
# The classes of Aozora Bunko's notes and colophon, and of MediaWiki's edit links and navigation boxes.
_UNREAD_CLASSES = frozenset({"bibliographical_information", "notation_notes", "mw-editsection", "navbox"})
_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset "  # noqa: SIM905
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary "
    "table td th tr ul".split()
)
_KINDS: dict[str, Kind] = {"blockquote": "quotation", **{f"h{level}": "heading" for level in range(1, 7)}}

_LINE_BREAK = "\u2028"
_WRAPPED = re.compile(rf"(?<=[{UNSPACED}])[ \t]*+[\r\n\u2028][ \t\r\n]*+(?=[{UNSPACED}])")
# <br> ends a paragraph on many sites, and wraps a sentence on others.
_PARAGRAPH_END = re.compile(r"\u2028(?:(?<=[。．.!?！？」』].)|[ \t\r\n]*+[\u2028\u3000])")


def _depths(markup: str) -> Iterator[int]:
    """Roughly how many elements are open at each tag, found in linear time."""
    blocks: Counter[str] = Counter()
    inline = 0
    for tag in _TAG.finditer(_RAW_TEXT.sub("", markup)):
        name, step = tag[2].lower(), -1 if tag[1] else 1
        if name in _END_BY_THEMSELVES:
            inline = 0
        elif name in _BLOCKS and name not in _VOID:
            blocks[name] = max(0, blocks[name] + step)
        elif name not in _VOID:
            inline = max(0, inline + step)
        yield blocks.total() + inline


def parse(path: Path, markup: str) -> LexborHTMLParser:
    if markup.count("<") > MOST_TAGS:
        raise Refused(problem(path, "has more than {limit} tags", limit=f"{MOST_TAGS:,}"))
    markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    if any(depth > DEEPEST_HTML for depth in _depths(markup)):
        raise Refused(problem(path, "is nested more than {limit} levels deep", limit=DEEPEST_HTML))
    return LexborHTMLParser(markup, scripting=True)


def _is_unread(node: LexborNode) -> bool:
    if node.tag in _UNREAD:
        return True
    attributes = node.attributes
    return bool(attributes) and (
        (attributes.get("role") or attributes.get("epub:type")) in _UNREAD_ROLES
        or not _UNREAD_CLASSES.isdisjoint((attributes.get("class") or "").split())
        or (attributes.get("class") == "notes" and node.text().startswith("［＃"))
    )


def _formula(node: LexborNode) -> str:
    node.strip_tags(["annotation", "annotation-xml"])
    return formula(node.text(strip=True))


def _flush(pieces: list[str], kind: Kind | None) -> Iterator[Paragraph]:
    for text in _PARAGRAPH_END.split("".join(pieces)):
        yield Paragraph(_WRAPPED.sub("", text), kind)
    pieces.clear()


def paragraphs(page: LexborHTMLParser) -> Iterator[Paragraph]:
    for furniture in page.css("body > header:has(nav), body > footer:has(nav)"):
        furniture.remove()
    pieces: list[str] = []
    # None stands for the end of a block.
    pending: list[tuple[LexborNode | None, Kind]] = [(page.body, "paragraph")]
    while pending:
        node, kind = pending.pop()
        if node is None:
            yield from _flush(pieces, kind)
        elif node.is_text_node:
            pieces.append(node.text_content or "")
        elif not node.is_element_node or _is_unread(node):
            continue
        elif (tag := node.tag or "") == "br":
            pieces.append(_LINE_BREAK)
        elif tag == "math":
            pieces.append(_formula(node))
        elif tag == "sup":
            pieces.append(raised(node.text()))
        elif tag == "pre":
            yield from _flush(pieces, kind)
            # Plain <pre> often holds prose: mail, laws, old essays.
            yield from _flush(
                [node.text().replace("\n", _LINE_BREAK)], None if node.css_first("code") else kind
            )
        else:
            if tag in _BLOCKS:
                yield from _flush(pieces, kind)
                kind = _KINDS.get(tag, kind)
                pending.append((None, kind))
            pending += [(child, kind) for child in node.iter(include_text=True)][::-1]


def _meta(page: LexborHTMLParser, *names: str) -> list[str]:
    """The values of the first of these <meta> fields that the page has."""
    for name in names:
        if fields := page.css(f'meta[name="{name}" i], meta[property="{name}" i]'):
            return [field.attributes.get("content") or "" for field in fields]
    return []


def read(path: Path) -> Document:
    page = parse(path, read_text(path))
    titles = _meta(page, "citation_title", "dc.title", "og:title") or [
        title.text() for title in page.css("head > title")
    ]
    authors = _meta(page, "citation_author", "dc.creator", "author")
    return assemble(path, paragraphs(page), titles[0] if titles else "", authors)
