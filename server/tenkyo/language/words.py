"""Words, as both analysers give them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar
from zlib import crc32


class Kind(Enum):
    NOUN = auto()
    """English is not tagged, so all of its content words are of this kind."""
    VERB = auto()
    NAME = auto()
    MODIFIER = auto()
    AFFIX = auto()
    NUMBER = auto()
    FUNCTION = auto()
    SYMBOL = auto()


def term_key(term: str) -> int:
    """A number that stands for the term in arrays. It is the same in every process, and 0 for no term."""
    return crc32(term.encode())


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    surface: str
    lemma: str
    """UniDic's lemma, or the English word in lower case."""
    term: str
    """What is indexed and compared: the lemma or the English stem. Empty for function words and symbols."""
    kind: Kind
    reading: str = ""
    """The lemma in katakana."""
    pos: str = ""
    """UniDic's first two levels, such as 助詞-格助詞."""
    form: str = ""
    """UniDic's inflected form, such as 連体形-一般."""
    key: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", term_key(self.term))


# About 30 MB. Rarer words than these are too rare for a miss to matter.
MOST_WORDS = 50_000

_Built = TypeVar("_Built")


class Vocabulary(dict[str, _Built]):
    """Builds each word once. Text repeats itself, so nearly every token costs one look-up."""

    def __init__(self, build: Callable[[str], _Built], limit: int = MOST_WORDS) -> None:
        self._build = build
        self._limit = limit

    def __missing__(self, token: str) -> _Built:
        if len(self) >= self._limit:
            self.clear()
        built = self[token] = self._build(token)
        return built
