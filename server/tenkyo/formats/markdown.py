"""Markdown with pandoc's extensions, which covers Quarto and R Markdown.

Markdown parsers give no positions inside a paragraph and are too slow for a keystroke, so this masks.
"""

import html
import re
from dataclasses import replace

from tenkyo.formats import csl, latex, metadata
from tenkyo.formats.document import GAP, SKIP, Document, Marker, Note
from tenkyo.formats.masking import ADDRESS, CROSS_REFERENCE, IN_PARAGRAPH, Mask, with_line_feeds
from tenkyo.problems import Refused
from tenkyo.spans import Span

_FRONT_MATTER = re.compile(
    r"\ufeff?\s*+(?:---|\+\+\+) *\n(?![ \t]*\n)((?:.*\n)*?)(?:---|\.\.\.|\+\+\+) *(?:\n|\Z)"
)
_BIBLIOGRAPHY_LINE = re.compile(r"(?m)^bibliography\s*[:=][\s\[\"'-]*([^\"'\],\n]*[^\"'\],\s])")
_TOKEN = re.compile(r"[\n\\*_`$<\[!@~^{&:](?<!\n(?=[^-+*#>|:`~=_\[(\d \t・]))(?<!:(?!//))")
_LINE = re.compile(
    r"""(?P<quote>(?:\ {0,3}>\ ?)*+) (?P<indent>[ \t]*+)
    (?: (?P<fence>`{3,}+(?!.*`)|~{3,}+).*
      | (?P<underline>(?:=++|--++)[ \t]*+$)
      | (?P<rule>(?:[*_][ \t]*+){3,}+$|:::.*|\[(?![\^\d])[^\[\]\n]++\]:\ *+\S++(?:\ ++["'(].*|\ *+)$
                |\[\d++\]:\ *+<?(?:http|\#)\S++\ *+$)
      | (?P<row>\|(?=.*\|)|\+[-=:]{2}|:?-{2,}+:?[ \t|]++:?--)
      | (?P<heading>\#{1,6}+(?:[ \t　]++|(?=[^ -~])))
      | \[\^(?P<note>[^\s\[\]]++)\]:[ \t]*+
      | (?P<item>(?:[-+*:]|\(?(?:\d{1,3}|\#|@[\w-]*+)[.)])[ \t\xa0]++(?:\[[ xX]\]\ )?|・)
    )?""",
    re.VERBOSE | re.MULTILINE,
)
_REST_OF_PARAGRAPH = re.compile(rf"(?:.++|{IN_PARAGRAPH}(?!#|```|[-*+] ))*+")
_NOTE_BODY = re.compile(rf"(?:.++|{IN_PARAGRAPH}(?![ \t]*+\[\^|#)|\n(?:[ \t]*+\n)++(?=    |\t))*+")
_INDENTED_CODE = re.compile(r"(?:(?:    |\t).*+\n?|[ \t]*+\n)++")
_UNINDENTED_PARAGRAPH = re.compile(r"\n[ \t]*+\n\S")

_BRACKETED = rf"\[(?P<text>(?:[^\[\]\n]++|{IN_PARAGRAPH}|\[[^\[\]\n]*+\])*+)\]"
_ATTRIBUTES = r"\{(?:[#.=-]|\w+=)[^{}\n]*+\}"
_BRACKETS = re.compile(
    rf"[!^]?{_BRACKETED}(?P<target>\((?:[^()\n]++|\([^()\n]*+\))*+\)|\[(?![\d@^])[^\[\]\n]*+\]|{_ATTRIBUTES})?"
)
_KEY = re.compile(r"(?<![A-Za-z0-9_.\\/])@(?:\{([^{}\s]++)\}|(\w++(?:[:.#$%&+?<>~/-]\w++)*+))")
# Japanese puts no space between a key and the particle after it.
_PARTICLE = re.compile(r"(?<=[!-~])[ぁ-ゖ]")
_LOCATOR = re.compile(r" ?\[(?:pp?\.|chap|sec|\d)[^\[\]@\n]{0,40}\](?![(\[])")
_CODE = re.compile(rf"(`++)(?:[^`\n]++|{IN_PARAGRAPH}|(?!\1(?!`))`++){{1,100}}+\1")
_MATHS = re.compile(rf"\$(?!\s)(?:[^$\\\n]++|\\.|{IN_PARAGRAPH})++(?<!\s)\$(?!\d)")
_DISPLAY_MATHS = re.compile(rf"\$\$(?:[^$\n]++|\$(?!\$)|{IN_PARAGRAPH})++\$\$")
_TEX = re.compile(r"\\(?!end(?:input|\{document)|if)[A-Za-z]|\\[\[(](?=[^\[\]\n]{0,80}?(?:[=^_]|\\[a-z]|\n))")
_UNSEEN = re.compile(rf"\*++|_++|~~|\^|{_ATTRIBUTES}")
_WORD = re.compile(
    rf"\\@ref\([^()\s]*+\)|<(?:\w+:|[\w.+-]+@)[^<>\s]*+>|\{{\{{<(?P<shortcode>[^<>\n]*+)>\}}\}}|{ADDRESS}"
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*+)(?:\s[^<>]*+)?/?>")
_CHILD = re.compile(r"child\s*[=:]\s*(?:c\()?[\"']([^\"'\n]+)")
_BLOCK_TAGS = frozenset({"p", "div", "li", "ul", "ol", "hr", "blockquote", "figure", "details", "summary"})
_HIDDEN_TAGS = frozenset({"table", "pre", "script", "style", "svg", "math", "code", "rt", "rp"})
_CODE_INDENT = 4


def parse(text: str) -> Document:
    mask = Mask(text)
    source = with_line_feeds(text)
    front = _FRONT_MATTER.match(source)
    scanner = _Scanner(mask, source)
    scanner.scan(scanner.line(mask.cut(0, front.end()) if front else 0, len(text)), len(text))
    mask.notes += (Note(at, scanner.notes[name]) for name, at in scanner.anchors if name in scanner.notes)
    uncalled = scanner.notes.keys() - {name for name, _ in scanner.anchors}
    mask.notes += (Note(Span(b.start, b.start), b) for name, b in scanner.notes.items() if name in uncalled)
    if not front:
        return mask.document("markdown")
    try:
        fields = metadata.load(front[1])
    except Refused:
        fields = None
    # Front matter is broken while it is typed, and that should not make every key unknown.
    named = metadata.strings(metadata.field(fields, "bibliography"))
    mask.bibliographies += named if isinstance(fields, dict) else _BIBLIOGRAPHY_LINE.findall(front[1])
    mask.entries += csl.entries(metadata.field(fields, "references"), front[0])
    authors = metadata.items(metadata.field(fields, "author"))
    return replace(
        mask.document("markdown"),
        title=metadata.string(metadata.field(fields, "title")),
        authors=tuple(filter(None, (metadata.string(metadata.field(a, "name") or a) for a in authors))),
    )


class _Scanner:
    """Each method masks one construct, and returns the offset at which scanning goes on."""

    def __init__(self, mask: Mask, source: str) -> None:
        self.mask = mask
        self.source = source
        self.anchors: list[tuple[str, Span]] = []
        self.notes: dict[str, Span] = {}
        self._tex = latex.Scanner(mask, source)
        self._list_seen_at: int | None = None
        self._quotation_end = 0
        self._absent: set[str] = set()

    def scan(self, at: int, limit: int) -> None:
        self.mask.descend()
        while token := _TOKEN.search(self.source, at, limit):
            at = self.line(token.end(), limit) if token[0] == "\n" else self._inline(token.start(), limit)
        self.mask.ascend()

    def line(self, start: int, limit: int) -> int:
        """What the start of a line makes of it."""
        mask, source = self.mask, self.source
        line = _LINE.match(source, start, limit)
        assert line, "the pattern matches the empty string"
        kind, end = line.lastgroup, line.end()
        if line["quote"]:
            self._quoted_line(line, limit)
        elif len(line["indent"].expandtabs(_CODE_INDENT)) >= _CODE_INDENT and self._starts_code(start):
            code = _INDENTED_CODE.match(source, start, limit)
            return mask.cut(start, max(end, code.end() - 1) if code else end)
        match kind:
            case "fence":
                mask.includes += _CHILD.findall(line[0])
                closing = re.compile(rf"(?m)^[ \t>]*+{line['fence']}+[ \t]*+$").search(source, end, limit)
                return mask.cut(start, closing.end() if closing else limit)
            case "underline" if not self._after_blank_line(start):
                mask.classify(source.rfind("\n", 0, start - 1) + 1, start, "heading")
            case "row" if line["row"][0] in "|+":
                mask.classify(start, self._line_end(end, limit), None)
            case "row":
                # A rule under a header makes a table of the lines above and below it.
                mask.classify(start - len(self._line_before(start)) - 1, end, None)
                return end
            case "heading":
                line_end = self._line_end(end, limit)
                mask.cut(start, end)
                mask.classify(end, line_end, "heading")
                title_end = end + len(source[end:line_end].rstrip("# "))
                self.scan(end, title_end)
                mask.cut(title_end, min(line_end + 1, limit))
                return line_end
            case "note":
                body = _NOTE_BODY.match(source, end, limit)
                assert body, "the pattern matches the empty string"
                self.notes.setdefault(line["note"], Span(end, end + len(body[0].rstrip())))
                mask.classify(*body.span(), "note")
                self._list_seen_at = end
            case "item":
                # A wrapped line may begin with a number: "in Table\n3. The".
                if line["item"][0].isdigit() and not self._may_start_list(line, start):
                    return line.start("item")
                self._list_seen_at = end
            case "indent":
                return end
        return mask.cut(start, end)

    def _quoted_line(self, line: re.Match[str], limit: int) -> None:
        start, end = line.span("quote")
        opens = start >= self._quotation_end
        if opens and (rest := _REST_OF_PARAGRAPH.match(self.source, end, limit)):
            self._quotation_end = rest.end()
            self.mask.classify(start, rest.end(), "quotation")
        if opens or line.lastgroup != "indent" or self.source.startswith("\n", line.end()):
            self.mask.cut(start, end)
        else:
            self.mask.put(start, end)

    def _line_end(self, at: int, limit: int) -> int:
        end = self.source.find("\n", at, limit)
        return limit if end < 0 else end

    def _line_before(self, start: int) -> str:
        return self.source[self.source.rfind("\n", 0, max(0, start - 1)) + 1 : start].strip()

    def _after_blank_line(self, start: int) -> bool:
        return not self._line_before(start)

    def _in_list(self, at: int) -> bool:
        if self._list_seen_at is not None:
            ended = _UNINDENTED_PARAGRAPH.search(self.source, self._list_seen_at, at)
            self._list_seen_at = None if ended else at
        return self._list_seen_at is not None

    def _starts_code(self, start: int) -> bool:
        return self._after_blank_line(start) and not self._in_list(start)

    def _may_start_list(self, line: re.Match[str], start: int) -> bool:
        return self._in_list(start) or line["item"][:2] in ("1.", "1)") or self._after_blank_line(start)

    def _inline(self, at: int, limit: int) -> int:
        mask, source, char = self.mask, self.source, self.source[at]
        if char in "[!^" and (brackets := _BRACKETS.match(source, at, limit)):
            return self._brackets(brackets)
        if char == "@":
            return self._narrative_citation(at, limit)
        if char == "$" and (display := _DISPLAY_MATHS.match(source, at, limit)):
            return mask.cut(at, display.end())
        if char in "$`":
            span = (_MATHS if char == "$" else _CODE).match(source, at, limit)
            return mask.put(at, span.end(), GAP) if span else self._after_run(at, limit)
        start = at - 5 if source.endswith("https", 0, at) else at - 4 * (char == ":")
        if char in "\\<{:" and (word := _WORD.match(source, max(start, 0), limit)):
            name, _, file = (word["shortcode"] or "").strip().partition(" ")
            if name == "include":
                mask.includes.append(file.strip("\"' "))
            return mask.put(word.start(), word.end(), GAP)
        if char == "\\":
            if _TEX.match(source, at, limit):
                return self._tex.command_at(at, limit)
            mask.put(at, at + 1)
            return min(at + 2 - source.startswith("\n", at + 1), limit)
        if char == "<":
            return self._html(at, limit)
        if char == "&" and (entity := _ENTITY.match(source, at, limit)):
            shown = html.unescape(entity[0])
            return mask.put(at, entity.end(), shown) if len(shown) == 1 else entity.end()
        if unseen := _UNSEEN.match(source, at, limit):
            sides = source[max(0, at - 1) : at] + source[unseen.end() : unseen.end() + 1]
            literal = sides == "  " or (
                char == "_" and len(sides) == 2 and sides.isascii() and sides.isalnum()
            )
            return unseen.end() if literal and char != "{" else mask.put(at, unseen.end())
        return at + 1

    def _after_run(self, at: int, limit: int) -> int:
        end = at + 1
        while end < limit and self.source[end] == self.source[at]:
            end += 1
        return end

    def _brackets(self, match: re.Match[str]) -> int:
        mask, text, sign = self.mask, Span(*match.span("text")), match[0][0]
        start, end = match.start(), text.end + 1
        if sign == "^":
            with mask.inline_note(Span(start, end), text):
                self.scan(*text)
            return end
        if sign == "!":
            return mask.put(start, match.end(), GAP) if match["target"] else start + 1
        if match["text"].startswith("^"):
            self.anchors.append((match["text"][1:], Span(start, end)))
            return mask.put(start, end)
        keys = list(_KEY.finditer(self.source, *text))
        if keys and not (match["target"] or "").startswith(("(http", "(#", "(mailto")):
            cited = [key for key in keys if not CROSS_REFERENCE.match(key[1] or key[2])]
            mask.markers += (Marker(key[1] or key[2], Span(start, end), _key_span(key)) for key in cited)
            return mask.put(start, end, SKIP if cited else GAP)
        if not match["target"]:
            return start + 1
        mask.put(start, text.start)
        self.scan(*text)
        return mask.put(text.end, match.end())

    def _narrative_citation(self, at: int, limit: int) -> int:
        match = _KEY.match(self.source, at, limit)
        if not match:
            return at + 1
        key, end = _key_span(match), match.end()
        if match[2] and (particle := _PARTICLE.search(self.source, *key)):
            key, end = Span(key.start, particle.start()), particle.start()
        name = key.of(self.source)
        if not CROSS_REFERENCE.match(name):
            if locator := _LOCATOR.match(self.source, end, limit):
                end = locator.end()
            # Keys nearly always hold a year, and the handles of people seldom do.
            tentative = not match[1] and not re.search(r"\D\d\d", name)
            self.mask.markers.append(Marker(name, Span(at, end), key, narrative=True, tentative=tentative))
        return self.mask.put(at, end, GAP)

    def _html(self, at: int, limit: int) -> int:
        mask = self.mask
        if self.source.startswith("<!--", at) and (end := self._after("-->", at + 4, limit)):
            mask.comments.append(Span(at + 4, end - 3))
            return mask.put(at, end)
        tag = _TAG.match(self.source, at, limit)
        if not tag:
            return at + 1
        name, opens = tag[2].lower(), not tag[1]
        if opens and name in _HIDDEN_TAGS and (end := self._after(f"</{tag[2]}>", tag.end(), limit)):
            if name in ("rt", "rp", "code"):
                return mask.put(at, end, GAP if name == "code" else SKIP)
            return mask.cut(at, end)
        if opens and name == "blockquote" and at >= self._quotation_end:
            self._quotation_end = self._after(f"</{tag[2]}>", tag.end(), limit) or at
            mask.classify(at, self._quotation_end, "quotation")
        if name in _BLOCK_TAGS:
            return mask.cut(at, tag.end())
        return mask.put(at, tag.end(), " " if name == "br" else SKIP)

    def _after(self, closer: str, at: int, limit: int) -> int | None:
        """Remembering what the rest of the text lacks keeps many unclosed openers linear."""
        found = -1 if closer in self._absent else self.source.find(closer, at, limit)
        if found < 0 and limit == len(self.source):
            self._absent.add(closer)
        return None if found < 0 else found + len(closer)


def _key_span(key: re.Match[str]) -> Span:
    return Span(*key.span(1 if key[1] else 2))
