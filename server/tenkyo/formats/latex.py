"""LaTeX, scanned without expanding macros: what is unknown is taken to print its arguments."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache

from tenkyo.formats import latex_commands as known
from tenkyo.formats.document import GAP, SKIP, Document, Marker
from tenkyo.formats.entry import Entry
from tenkyo.formats.latex_groups import Groups
from tenkyo.formats.masking import IN_PARAGRAPH, Mask, unmasked, with_line_feeds
from tenkyo.formats.reference_text import describe
from tenkyo.spans import Span

_TOKEN = re.compile(r"\\(?:([A-Za-z@]+)\*?|(?s:.))|%.*|\$|\{|\}|~|``?|''|&(?=.{0,200}\\\\)")
_AMID_NON_PROSE = re.compile(
    r"""%.*|\\(?:[\\%]|((?:[a-z]*(?:[cC]ite|caption|abstract|command|environment)[A-Za-z]*|[je]?(?:title|author)
        |footnote(?:text)?|def|verb|url|input|include|bibliography|addbibresource|addglobalbib)\b
        |begin(?=\{(?:[je]?abstract|"""
    + known.VERBATIM
    + r")))\*?)",
    re.VERBOSE,
)
_INLINE_MATHS = re.compile(
    rf"\$(?:[^$\\\n{{]++|\\(?s:.)|\{{(?:[^{{}}$]*+\$[^{{}}$]*+\$)*+|{IN_PARAGRAPH})++\$"
)
_DISPLAY_MATHS = re.compile(r"\$\$(?:[^$]++|\$(?!\$))*+\$\$|\\\[(?:[^\\]++|\\[^\[\]])*+\\\]")
_BRACKETED_MATHS = re.compile(r"\\\((?:[^\\]++|\\[^()])*+\\\)")
_ACCENTED = re.compile(r"\\(\W|[a-zH](?=[ {])) ?(?:\{\\?([A-Za-z])\}|\\?([A-Za-z]))")
_DIMENSION = r"[-+]?(?:[0-9.]{1,12} ?(?:true)?(?:pt|mm|cm|in|e[mx]|z[wh]|bp|\\[a-z]+))"
_ASSIGNMENT = re.compile(rf" *=? *{_DIMENSION}(?: (?:plus|minus) ?{_DIMENSION})*|=-?[0-9]+")
_NOT_WORDS = re.compile(rf"[!-~]*[:_=\"][!-~]*|{_DIMENSION}")
_DEFINED = re.compile(r" *(?:\\(?:[A-Za-z@]+|.))?(?:[#0-9]*+(?=[\[{ ])| *=? *\\[A-Za-z@]+)?")
_VERBATIM_TEXT = re.compile(r"\{[^{}\n]*+\}|([^\sA-Za-z]).{0,500}?\1")
_ADDRESS = re.compile(r"\{[^{}\n]*+\}")
_BARE_FILE = re.compile(r" +([\w./-]+)")
_CONDITIONAL = re.compile(r"%.*|\\(?:[\\%]|(if(?!thenelse|f\b)[a-z]*|fi|else)(?![A-Za-z]))")
_KEY = re.compile(r"%.*|([^\s,%{}](?:[^,%{}]*[^\s,%{}])?)")
_BIBITEM = re.compile(r"%.*|\\(?:[\\%]|(bibitem)\b\s*)")
_MULTICITE_NOTES = re.compile(r"(?:\([^()]{0,200}\)){0,2}")
_DOCUMENT = re.compile(r"\\begin *\{document\}")
_ROOT = re.compile(r"(?im)^% *!\s?TeX +root *= *(.*\S)|^\\documentclass\[([^\]\n]+)\]\{subfiles\}")
_NAME_SEPARATOR = re.compile(r"\\and\b|\\\\|[,，、]")
# Settings and magic comments stand at the top.
_HEAD = 2000
# An environment this short that stays on one line only changes the type, as `\begin{small}` does.
_LONGEST_INLINE_ENVIRONMENT = 200
# What follows `\begin{...}` in braces is a width or a label when it is this short.
_LONGEST_SETTING = 40


def parse(text: str) -> Document:
    mask = Mask(text)
    scanner = Scanner(mask, with_line_feeds(text))
    body = _body_start(scanner.source)
    scanner.sift(0, body)
    scanner.scan(body, len(text))
    named = _ROOT.search(scanner.source, 0, _HEAD)
    root = (named[1] or named[2]) if named else ""
    document = mask.document("latex", root, standalone=body > 0 and not root)
    return replace(document, title=scanner.title, authors=scanner.authors)


@lru_cache(maxsize=4096)
def to_text(fragment: str) -> str:
    """What a title, a name or a reference prints."""
    mask = Mask(fragment)
    Scanner(mask, with_line_feeds(fragment), names_print=True).scan(0, len(fragment))
    return unmasked(mask.masked(len(fragment)))


def _body_start(source: str) -> int:
    at = 0
    while begin := _DOCUMENT.search(source, at):
        line = source.rfind("\n", 0, begin.start()) + 1
        if "%" not in source[line : begin.start()] and "\\verb" not in source[line : begin.start()]:
            return begin.end()
        at = source.find("\n", begin.end()) + 1 or len(source)
    return 0


class Scanner:
    """Each method masks one construct, and returns the offset at which scanning goes on."""

    def __init__(self, mask: Mask, source: str, names_print: bool = False) -> None:
        self.mask = mask
        self.source = source
        self.title = ""
        self.authors: tuple[str, ...] = ()
        self._groups = Groups(source)
        # In a title, an unknown `\LaTeX` or `$k$` is better kept as its letters than dropped.
        self._names_print = names_print

    def scan(self, at: int, limit: int) -> None:
        """Read a stretch of prose."""
        self.mask.descend()
        while token := _TOKEN.search(self.source, at, limit):
            at = self._command(token, limit) if token[1] else self._symbol(token, limit)
        self.mask.ascend()

    def sift(self, at: int, limit: int) -> int:
        """Cut out a stretch that is not prose, but for the captions and citations in it."""
        self.mask.descend()
        start = at
        while token := _AMID_NON_PROSE.search(self.source, at, limit):
            self.mask.cut(start, token.start())
            start = token.start()
            at = self._command(token, limit) if token[1] else self._symbol(token, limit)
        self.mask.ascend()
        return self.mask.cut(start, limit)

    def command_at(self, at: int, limit: int) -> int:
        """Read one command that is embedded in another format."""
        token = _TOKEN.match(self.source, at, limit)
        if not token:
            return at + 1
        return self._command(token, limit) if token[1] else self._symbol(token, limit)

    def _symbol(self, token: re.Match[str], limit: int) -> int:
        mask, symbol = self.mask, token[0]
        start, end = token.span()
        match symbol[0]:
            case "{" | "}":
                return mask.put(start, end)
            case "$":
                return self._maths(start, end, limit)
            case "%":
                mask.comments.append(Span(start + 1, start + len(symbol.rstrip())))
                return mask.put(start, end)
            case "~":
                return mask.put(start, end, " ")
            case "`":
                return mask.put(mask.put(start, end - 1), end, "“" if symbol == "``" else "‘")
            case "'":
                return mask.put(start, end, "”")
            case "&":
                # A row of a table whose environment is unknown, or is in another file.
                mask.classify(start, end, None)
                return end
        if symbol[1] in "[(":
            return self._maths(start, end, limit)
        if symbol[1] in "%&#$_{} \n":
            mask.put(start, end - 1)
            return end
        if symbol[1] == "\\":
            return mask.put(start, self._groups.after_options(end, limit), " ")
        return self._accent(start, limit) or mask.put(start, end, " " if symbol[1] in ",;:" else SKIP)

    def _maths(self, start: int, end: int, limit: int) -> int:
        if self._names_print:
            return self.mask.put(start, end)
        if display := _DISPLAY_MATHS.match(self.source, start, limit):
            return self.mask.cut(start, display.end())
        pattern = _INLINE_MATHS if self.source[start] == "$" else _BRACKETED_MATHS
        inline = pattern.match(self.source, start, limit)
        return self.mask.put(start, inline.end() if inline else end, GAP)

    def _accent(self, start: int, limit: int) -> int | None:
        match = _ACCENTED.match(self.source, start, limit)
        if not match or match[1] not in known.ACCENTS:
            return None
        letter = unicodedata.normalize("NFC", (match[2] or match[3]) + known.ACCENTS[match[1]])
        return self.mask.put(start, match.end(), letter[0])

    def _command(self, token: re.Match[str], limit: int) -> int:
        mask, groups, name = self.mask, self._groups, token[1]
        start, end = token.span()
        if name not in known.COMMANDS:
            return self._other_command(name, start, end, limit)
        role, hidden = known.COMMANDS[name]
        end = groups.after_arguments(end, limit, hidden) if hidden else end
        match role:
            case "silent":
                return mask.put(start, end if hidden else self._after_declaration(end, limit))
            case "word":
                return mask.put(start, end if hidden else groups.after_options(end, limit), GAP)
            case "space":
                return mask.put(start, end, " ")
            case "break" | "item":
                return mask.cut(start, groups.after_options(end, limit))
            case "verbatim" | "link":
                pattern = _ADDRESS if role == "link" else _VERBATIM_TEXT
                raw = pattern.match(self.source, groups.after_options(end, limit), limit)
                if raw and self._names_print:
                    mask.put(start, raw.start() + 1)
                    return mask.put(raw.end() - 1, raw.end())
                return mask.put(start, raw.end() if raw else end, SKIP if name == "href" else GAP)
            case "definition":
                return mask.put(start, self._after_definition(name, end, limit))
            case "false":
                return self._conditional(name, start, end, limit)
            case "stop":
                return mask.cut(start, limit)
        argument = groups.argument(groups.after_options(end, limit), limit)
        if argument:
            return self._with_argument(role, start, end, argument, limit)
        if role == "include" and (bare := _BARE_FILE.match(self.source, end, limit)):
            mask.includes.append(bare[1])
            return mask.cut(start, bare.end())
        return mask.put(start, end)

    def _with_argument(self, role: known.Role, start: int, name_end: int, argument: Span, limit: int) -> int:
        mask, end = self.mask, argument.end + 1
        match role:
            case "begin":
                return self._environment(argument.of(self.source), start, end, limit)
            case "end" if argument.of(self.source) == "document":
                return mask.cut(start, limit)
            case "note":
                with mask.inline_note(Span(start, end), argument):
                    self.scan(*argument)
                return end
            case "quote":
                mask.put(mask.put(start, argument.start - 1), argument.start, "“")
                self.scan(*argument)
                return mask.put(argument.end, end, "”")
            case "heading" | "passage":
                mask.cut(start, argument.start)
                self.scan(*argument)
                if role == "heading":
                    mask.classify(*argument, "heading")
                return mask.cut(argument.end, end)
            case "include":
                folder = self.source[start:name_end].partition("{")[2].rstrip("}/")
                mask.includes.append(f"{folder}/" * bool(folder) + argument.of(self.source).strip())
            case "bibliography":
                mask.bibliographies += filter(None, _KEY.findall(self.source, *argument))
            case "title" if not self.title and not self._names_print:
                self.title = to_text(argument.of(self.source))
            case "author" if not self.authors and not self._names_print:
                names = map(to_text, _NAME_SEPARATOR.split(argument.of(self.source)))
                self.authors = tuple(filter(None, names))
        return mask.cut(start, end)

    def _other_command(self, name: str, start: int, end: int, limit: int) -> int:
        mask, source = self.mask, self.source
        if "ite" in name and known.CITE.fullmatch(name):
            return self._citation(name, start, end, limit)
        if name in known.CHARACTERS:
            return mask.put(start, end + source.startswith(" ", end, limit), known.CHARACTERS[name])
        if len(name) == 1 and (accented := self._accent(start, limit)):
            return accented
        if assignment := _ASSIGNMENT.match(source, end, limit):
            return mask.put(start, assignment.end())
        end = self._groups.after_options(end, limit)
        argument = self._groups.argument(end, limit) if source.startswith("{", end) else None
        if not argument or not argument.length:
            if self._names_print:
                mask.put(start, start + 1)
                return end
            return mask.put(start, end, GAP)
        if name.endswith("ref") or (
            argument.length < _LONGEST_SETTING and _NOT_WORDS.fullmatch(source, *argument)
        ):
            return mask.put(start, argument.end + 1, GAP)
        if name.endswith("ruby") and (reading := self._groups.argument(argument.end + 1, limit)):
            mask.put(start, argument.start)
            self.scan(*argument)
            return mask.put(argument.end, reading.end + 1)
        return mask.put(start, argument.start)

    def _after_declaration(self, end: int, limit: int) -> int:
        """TeX swallows the space after a command's name."""
        following = self.source[end : min(end + 1, limit)]
        return self._groups.after_options(end, limit) if following == "[" else end + (following == " ")

    def _after_definition(self, name: str, end: int, limit: int) -> int:
        defined = _DEFINED.match(self.source, end, limit)
        assert defined, "the pattern matches the empty string"
        if name == "let":
            return defined.end()
        bodies = 1 + ("environment" in name or "Document" in name) + 3 * ("Cite" in name)
        return self._groups.after_arguments(defined.end(), limit, bodies + ("\\" not in defined[0]))

    def _conditional(self, name: str, start: int, end: int, limit: int) -> int:
        """`\\iffalse` and `\\if0` comment text out."""
        if name == "if" and not self.source.startswith(("0", " 0"), end):
            return self.mask.put(start, end)
        depth = 1
        for token in _CONDITIONAL.finditer(self.source, end, limit):
            if token[1] == "fi" or (token[1] == "else" and depth == 1):
                depth -= 1
            elif token[1] and token[1] != "else":
                depth += 1
            if not depth:
                return self.mask.put(start, token.end())
        return self.mask.cut(start, limit)

    def _citation(self, name: str, start: int, end: int, limit: int) -> int:
        several = name.endswith("cites")
        if several and (notes := _MULTICITE_NOTES.match(self.source, end, limit)):
            end = notes.end()
        if "volcite" in name.lower():
            end = self._groups.after_arguments(end, limit, 1)
        keys: list[re.Match[str]] = []
        while argument := self._groups.argument(self._groups.after_options(end, limit), limit):
            keys += _KEY.finditer(self.source, *argument)
            end = argument.end + 1
            if not (several and self.source.startswith(("[", "{"), end)):
                break
        narrative = bool(known.NARRATIVE_CITE.fullmatch(name))
        self.mask.markers += (
            Marker(" ".join(key[1].split()), Span(start, end), Span(*key.span()), narrative=narrative)
            for key in keys
            if key[1] and key[1][0] not in "#\\*"
        )
        return self.mask.put(start, end, GAP if narrative else SKIP)

    def _environment(self, name: str, start: int, end: int, limit: int) -> int:
        mask, name = self.mask, name.strip().rstrip("*")
        closer = self._groups.closer(start, limit)
        if re.fullmatch(known.VERBATIM, name):
            return mask.cut(start, closer.end if closer else limit)
        if name == "thebibliography":
            self._list_entries(end, closer.start if closer else limit)
            return mask.cut(start, closer.end if closer else limit)
        if closer and name == "math":
            return mask.put(start, closer.end, GAP)
        if closer and (name in known.NOT_PROSE or name.endswith("abstract")):
            mask.cut(start, end)
            read = self.sift if name in known.NOT_PROSE else self.scan
            read(self._groups.after_options(end, closer.start), closer.start)
            return mask.cut(closer.start, closer.end)
        end = self._groups.after_options(end, limit)
        while self.source.startswith("{", end) and (setting := self._groups.argument(end, limit)):
            if setting.length > _LONGEST_SETTING and name != "list":
                break
            if name == "displaycquote":
                self._citation("cite", start, end, limit)
            end = self._groups.after_options(setting.end + 1, limit)
        if closer and closer.start >= end:
            if name in known.QUOTATIONS:
                mask.classify(end, closer.start, "quotation")
            elif name not in known.LISTS and self._is_inline(start, closer.end):
                mask.put(start, end)
                self.scan(end, closer.start)
                return mask.put(*closer)
        return mask.cut(start, end)

    def _is_inline(self, start: int, end: int) -> bool:
        return end - start < _LONGEST_INLINE_ENVIRONMENT and "\n" not in self.source[max(0, start - 1) : end]

    def _list_entries(self, start: int, limit: int) -> None:
        items = [item for item in _BIBITEM.finditer(self.source, start, limit) if item[1]]
        for item, end in zip(items, [*(item.start() for item in items[1:]), limit], strict=False):
            if key := self._groups.argument(self._groups.after_options(item.end(), end), end):
                body = self.source[key.end + 1 : end].rstrip()
                described = Entry("") if self._names_print else describe(to_text(body))
                span = Span(item.start(), key.end + 1 + len(body))
                self.mask.entries.append(
                    replace(described, key=" ".join(key.of(self.source).split()), span=span)
                )
