"""English words and their stems."""

import re
import threading

import Stemmer

from tenkyo.language.words import Kind, Vocabulary, Word

_TOKEN = re.compile(r"\w+(?:'[a-z]{1,2}\b|(?<=\d)(?:[.,]\d+)+)?|\S")

_FUNCTION_WORDS = frozenset(
    """a about above after again against all also although am among an and another any are as at be because
    been before being below between both but by can cannot could did do does doing down during each either
    etc few for from further had has have having he her here hers herself him himself his how however i if
    in into is it its itself just may me might more most much must my myself neither no nor not now of off
    on once only onto or other others our ours ourselves out over own per same shall she should since so
    some such than that the their theirs them themselves then there therefore these they this those though
    through thus to too under until up upon us very via was we were what when where whereas whether which
    while who whom whose why will with within without would yet you your yours yourself""".split()  # noqa: SIM905
)

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def _build(surface: str) -> Word:
    lemma = surface.casefold()
    if not surface[0].isalnum():
        return Word(surface, lemma, "", Kind.SYMBOL)
    if surface[0].isdigit():
        return Word(surface, lemma, lemma.replace(",", ""), Kind.NUMBER)
    # A lone letter is an initial, a list label or a variable.
    if len(lemma) == 1 or lemma.partition("'")[0] in _FUNCTION_WORDS or lemma.endswith("n't"):
        return Word(surface, lemma, "", Kind.FUNCTION)
    with _stemming:
        return Word(surface, lemma, _stemmer.stemWord(lemma), Kind.NOUN)


word = Vocabulary(_build).__getitem__


def words(text: str) -> tuple[Word, ...]:
    return tuple(map(word, _TOKEN.findall(text)))
