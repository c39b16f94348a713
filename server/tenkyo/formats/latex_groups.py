"""Where LaTeX's braces and environments end. Pairing them once keeps unclosed ones from costing a search."""

import re
from collections import defaultdict
from functools import cached_property

from tenkyo.formats.latex_commands import VERBATIM
from tenkyo.spans import Span

_FLAT = r"\{[^{}\\%]*+\}"
_FLAT_GROUP = re.compile(_FLAT)
_STRUCTURE = re.compile(
    rf"""\\(?: begin\ *\{{(?P<raw>(?:{VERBATIM})\*?)\}} (?s:.*?) (?:(?P<raw_end>\\end\ *\{{(?P=raw)\}})|\Z)
             | (?P<edge>begin|end)\ *\{{(?P<name>[^{{}}\n]*+)\}}
             | (?:url|href)\{{[^{{}}\n]*+\}} | verb\*?(?P<bar>[^\sA-Za-z]).{{0,200}}?(?P=bar) | [\\%{{}}] )
      | %.* | \{{(?![^{{}}\\%]*+\}})(?P<open>) | {_FLAT} | \}}(?P<close>)""",
    re.VERBOSE,
)
_BEFORE_ARGUMENT = re.compile(r"[ \t]*+(?:(?:%.*)?\n[ \t]*+)?(?=\{)")
_OPTION_START = re.compile(r"[ \t]?\[")
_IN_OPTION = re.compile(r"\\.|[\[\]{}]")
# The bound keeps an unclosed bracket cheap. The longest real options are the labels of \bibitem.
_LONGEST_OPTION = 2000


class Groups:
    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _closers(self) -> dict[int, Span]:
        closers: dict[int, Span] = {}
        braces: list[int] = []
        environments: dict[str, list[int]] = defaultdict(list)
        for token in _STRUCTURE.finditer(self._source):
            kind = token.lastgroup
            if kind == "open":
                braces.append(token.start())
            elif kind == "close":
                if braces:
                    closers[braces.pop()] = Span(*token.span())
            elif kind == "name":
                if token["edge"] == "begin":
                    environments[token["name"]].append(token.start())
                elif begun := environments[token["name"]]:
                    closers[begun.pop()] = Span(*token.span())
            elif kind == "raw_end":
                closers[token.start()] = Span(*token.span("raw_end"))
        return closers

    def closer(self, begin: int, limit: int) -> Span | None:
        """The `}` or `\\end{...}` of what opens at `begin`, if it closes by `limit`."""
        closer = self._closers.get(begin)
        return closer if closer and closer.end <= limit else None

    def argument(self, at: int, limit: int) -> Span | None:
        """The inside of the braced argument that follows `at`."""
        if not self._source.startswith("{", at, limit):
            if not (space := _BEFORE_ARGUMENT.match(self._source, at, limit)):
                return None
            at = space.end()
        if flat := _FLAT_GROUP.match(self._source, at, limit):
            return Span(at + 1, flat.end() - 1)
        closer = self.closer(at, limit)
        return closer and Span(at + 1, closer.start)

    def after_options(self, at: int, limit: int) -> int:
        while opening := _OPTION_START.match(self._source, at, limit):
            end, bound = opening.end(), min(limit, at + _LONGEST_OPTION)
            while (token := _IN_OPTION.search(self._source, end, bound)) and token[0] not in "[]}":
                group = self.argument(token.start(), bound) if token[0] == "{" else None
                if token[0] == "{" and not group:
                    return at
                end = group.end + 1 if group else token.end()
            if not token or token[0] != "]":
                break
            at = token.end()
        return at

    def after_arguments(self, at: int, limit: int, count: int) -> int:
        for _ in range(count):
            if not (argument := self.argument(self.after_options(at, limit), limit)):
                break
            at = argument.end + 1
        return at
