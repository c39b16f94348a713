"""Typst. Code is not run: a function is taken to print the content that follows it."""

import re

from tenkyo.formats.document import GAP, SKIP, Document, Marker
from tenkyo.formats.masking import ADDRESS, CROSS_REFERENCE, Mask, with_line_feeds
from tenkyo.spans import Span

_COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_RAW = r"```(?s:.*?)(?:```|\Z)|`[^`]*+`"
_MATHS = r"\$(?:[^$\\]++|\\(?s:.))*+\$"
_NAME = r"[^\W\d][\w-]*+(?:\.[^\W\d][\w-]*+)*+"
_LABEL = r"[\w-]++(?:[:.][\w-]++)*+"
_TOKEN = re.compile(
    rf"""(?:^|(?=[h/`$\\<@\#*_~]))
    (?: (?P<word>{ADDRESS}) | (?P<comment>{_COMMENT}) | (?P<raw>{_RAW}) | (?P<maths>{_MATHS})
    | (?P<escape>\\\S?) | ^[ \t]*+(?:(?P<heading>=++)|(?P<item>[-+/]|\d++\.))[ \t]
    | <(?P<label>{_LABEL})> | (?<![A-Za-z0-9])@(?P<key>{_LABEL}) | \#(?P<code>{_NAME}|(?=[({{\[]))
    | (?P<unseen>\*|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])) | (?P<space>~) )""".replace("[!#-", r"[!\#-"),
    re.VERBOSE | re.MULTILINE,
)
_IN_CODE = re.compile(rf"{_COMMENT}|{_STRING}|{_RAW}|{_MATHS}|[\[\](){{}}\n]")
_IN_MARKUP = re.compile(rf"{ADDRESS}|{_COMMENT}|{_RAW}|{_MATHS}|\\.|#(?:{_NAME})?[({{]|[\[\]]")
_AMID_CODE = re.compile(
    rf"""{_COMMENT}|(?P<string>{_STRING})|{_RAW}|\b(?:caption|abstract): *(?P<prose>\[)"""
    rf"""|(?<![\w\\])@(?P<key>{_LABEL})|\bcite\( *<(?P<cited>{_LABEL})>"""
)
_CITED = re.compile(rf'<({_LABEL})>|label\("([^"\n]+)"\)')
_STATEMENTS = frozenset({"let", "set", "show", "import", "include", "if", "for", "while", "context"})
_NOT_PROSE = frozenset({"figure", "table", "grid", "image", "bibliography", "outline", "pagebreak"})
# While a bracket is being typed, one or two are open. Looking for the end of more would be quadratic.
_MOST_UNCLOSED = 20


def parse(text: str) -> Document:
    mask = Mask(text)
    scanner = _Scanner(mask, with_line_feeds(text))
    scanner.scan(0, len(text))
    mask.markers = [marker for marker in mask.markers if marker.key not in scanner.labels]
    return mask.document("typst")


class _Scanner:
    """Each method masks one construct, and returns the offset at which scanning goes on."""

    def __init__(self, mask: Mask, source: str) -> None:
        self.mask = mask
        self.source = source
        self.labels: set[str] = set()
        self._unclosed = 0

    def scan(self, at: int, limit: int) -> None:
        self.mask.descend()
        while token := _TOKEN.search(self.source, at, limit):
            at = self._token(token, limit)
        self.mask.ascend()

    def _token(self, token: re.Match[str], limit: int) -> int:
        mask, (start, end) = self.mask, token.span()
        match token.lastgroup:
            case "raw" | "maths" if token[0].startswith(("```", "$ ", "$\n")):
                return mask.cut(start, end)
            case "word" | "raw" | "maths":
                return mask.put(start, end, GAP)
            case "comment":
                mask.comments.append(
                    Span(start + 2, start + 2 + len(token[0][2:].removesuffix("*/").rstrip()))
                )
            case "escape":
                mask.put(start, start + 1)
                return end
            case "heading":
                line_end = self.source.find("\n", end, limit) + 1 or limit
                mask.cut(start, end)
                mask.classify(end, line_end, "heading")
                self.scan(end, line_end)
                mask.cut(line_end - self.source.endswith("\n", 0, line_end), line_end)
                return line_end
            case "item":
                return mask.cut(start, end)
            case "label":
                self.labels.add(token["label"])
            case "key":
                end = self._after_group("[", end, limit)
                return mask.put(start, end, SKIP if self._reference(token, Span(start, end)) else GAP)
            case "code":
                return self._code(token["code"], start, end, limit)
            case "space":
                return mask.put(start, end, " ")
        return mask.put(start, end)

    def _reference(self, token: re.Match[str], span: Span) -> bool:
        """`@name` cites a work or points at a label, which may be in another file."""
        key = token["key"]
        if CROSS_REFERENCE.match(key):
            return False
        tentative = not re.search(r"\d{4}", key)
        self.mask.markers.append(Marker(key, span, Span(*token.span("key")), tentative=tentative))
        return True

    def _code(self, name: str, start: int, at: int, limit: int) -> int:
        mask = self.mask
        if name in _STATEMENTS:
            return self._sift(name, start, self._after_code(at, limit, statement=True) or at)
        arguments = Span(at, self._after_group("({", at, limit))
        end = self._after_group("[", arguments.end, limit)
        content = Span(arguments.end + 1, end - 1) if end > arguments.end else None
        if name == "cite" and (key := _CITED.search(self.source, *arguments)):
            narrative = '"prose"' in arguments.of(self.source)
            key_span = Span(*key.span(1 if key[1] else 2))
            mask.markers.append(Marker(key[1] or key[2], Span(start, end), key_span, narrative=narrative))
            return mask.put(start, end, GAP if narrative else SKIP)
        if name in _NOT_PROSE or (not content and "\n" in arguments.of(self.source)):
            return self._sift(name, start, end)
        if not content:
            return mask.put(start, end, GAP)
        if name == "footnote":
            with mask.inline_note(Span(start, end), content):
                self.scan(*content)
            return end
        if name == "quote":
            return self._quotation(start, arguments, content)
        mask.put(start, content.start)
        self.scan(*content)
        return mask.put(content.end, end)

    def _quotation(self, start: int, arguments: Span, content: Span) -> int:
        mask, end = self.mask, content.end + 1
        if key := _CITED.search(self.source, *arguments):
            key_span = Span(*key.span(1 if key[1] else 2))
            mask.markers.append(Marker(key[1] or key[2], Span(content.end, end), key_span))
        if re.search(r"block: *true", arguments.of(self.source)):
            mask.cut(start, content.start)
            mask.classify(*content, "quotation")
            self.scan(*content)
            return mask.put(content.end, end)
        mask.put(mask.put(start, content.start - 1), content.start, "“")
        self.scan(*content)
        return mask.put(content.end, end, "”")

    def _sift(self, name: str, start: int, limit: int) -> int:
        """Cut out code, but for the captions, citations and file names in it."""
        mask, at = self.mask, start
        while token := _AMID_CODE.search(self.source, at, limit):
            at = token.end()
            if token["string"]:
                file = token["string"][1:-1]
                if name == "include":
                    mask.includes.append(file)
                elif file.endswith(".bib") or (name == "bibliography" and file.endswith((".yml", ".yaml"))):
                    mask.bibliographies.append(file)
            elif token["key"]:
                self._reference(token, Span(*token.span()))
            elif token["cited"]:
                mask.markers.append(Marker(token["cited"], Span(*token.span()), Span(*token.span("cited"))))
            elif token["prose"] and (end := self._after_group("[", at - 1, limit)) > at:
                mask.cut(start, at)
                self.scan(at, end - 1)
                start = at = end - 1
        return mask.cut(start, limit)

    def _after_group(self, openers: str, at: int, limit: int) -> int:
        opens = at < limit and self.source[at] in openers
        return (opens and self._after_code(at, limit, statement=False)) or at

    def _after_code(self, at: int, limit: int, statement: bool) -> int | None:
        """The end of the bracket that opens at `at`, or of the statement that goes on there."""
        if self._unclosed > _MOST_UNCLOSED:
            return None
        opened: list[str] = []
        while token := (_IN_MARKUP if opened[-1:] == ["["] else _IN_CODE).search(self.source, at, limit):
            at, symbol = token.end(), token[0][-1] if token[0][0] == "#" else token[0]
            if symbol in ("(", "[", "{"):
                opened.append(symbol)
            elif symbol in (")", "]", "}") and opened:
                opened.pop()
                if not opened and not statement:
                    return at
            elif symbol == "\n" and not opened:
                return token.start()
        self._unclosed += bool(opened)
        return None if opened else limit
