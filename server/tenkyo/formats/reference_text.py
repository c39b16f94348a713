"""A reference as a person typed it: its authors, year and title, as far as they can be told."""

import re
import unicodedata
from functools import lru_cache

from tenkyo.formats.entry import Entry, dois

# No reference is longer, even with its list of authors. Longer text is prose.
LONGEST_REFERENCE = 1000

YEAR = r"(?<![0-9])(?:1[5-9]|20)[0-9]{2}(?![0-9])[a-z]?(?![A-Za-z])"
_BRACKETED_YEAR = re.compile(rf"\(\s*({YEAR})[^()]{{0,20}}\)")
_FREE_YEAR = re.compile(rf"(?<![-–/:.])({YEAR})(?![-–/]\d|\.\d{{3}})")
_MARKED_TITLE = re.compile(r"「(.+?)」(?![ぁ-ゖ])|『(.+?)』|“(.+?)”|\"(.+?)\"|(?<=\) )['‘](.+?)['’](?=[,.])")
# A stop after an initial does not end the names.
_FIELD_END = re.compile(r"(?<!\b[A-Z])(?<!\bal)\.(?:\s|$|(?=[^ -~]|http))|。|(?<=[^ -~])\.|[?!]\s")
_NAMES_END = re.compile(rf"{_FIELD_END.pattern}|:|(?<=\b[A-Z]\.)\s(?=[A-Z]?[a-z]*\s[a-z]{{2}}(?<!an))")
_TITLE_FOLLOWS = re.compile(r"\W*(?!http|doi|DOI|URL|Retrieved|Available)[^\W\d](?:[^\d]{10})")
_NAME_SEPARATOR = re.compile(r"[,;、・&]|\band\b|\bet al\b\.?")
_INITIALS = re.compile(r"(?:[A-Z]\b\.?[- ]*)+|Jr\.?|eds?\.?|\(.*")
# In "Marsh, Ann J., and Bo Reed", Ann is no author, and the stop after J may also end the names.
_GIVEN = r"[A-ZÀ-ÞĀ-Ž][a-zà-ž][A-Za-zÀ-ž-]*+"
_GIVEN_NAMES = re.compile(
    rf"^((?:[a-z]{{2,3}} ){{0,2}}[A-ZÀ-ÞĀ-Ž][A-Za-zÀ-ž'’-]++), "
    rf"{_GIVEN}(?: {_GIVEN})?(?: [A-Z](?:\. ?[A-Z])?\b)?"
    rf"(?:\.?, (?:editor|translator))?(?:(?=\.(?: |\Z)| \()|\.?(?=, (?:et al|(?:and )?{_GIVEN} [A-Z])))"
)
# Where only commas part the fields, the title is the first that is too wordy to be a name.
_TITLE_AFTER_NAMES = re.compile(
    r"(?<=,)\s*+(?=[^,]*?\b[a-z]{4}|(?:[A-Z][a-z]+ ){4}"
    r"|[^,]*[^ ,][のをにとる][^ ,]{3}|[一-鿿ァ-ヺー]{9})[^,]+"
)
_ROLE = re.compile(r"\s*(?:\(.*|編著|[編著訳]|監修|ほか|他)$")
_FILE_NAME = r"\.(?i:pdf|txt|md|tex|docx?|x?html?|epub|typ|qmd|rmd|markdown)\Z"
_EDGES = " .,:;、。"
_SIGNS = re.compile(
    rf"{YEAR}|https?://|\b10\.\d{{4}}|\bpp?\. ?\d|{_FILE_NAME}|『|n\.d\."
    r"|(?:明治|大正|昭和|平成|令和)\w{1,3}年"
)
_SENTENCE_END = re.compile(
    r"(?:[っしれいきえ]た|[あいすれなきえ]る|[でま]す|ない|[のん]だ)[。.](?:\s|$|[^ -~])"
)
_CLAUSE_WORD = re.compile(
    r"\b(?:[Ww]e|I|[Tt]his|[Tt]hese|It|is|are|was|were|that|which|has|have|had|been)\b(?!\.)"
)
# A title may be a sentence, with one or two such words.
_CLAUSE_WORDS_IN_A_REMARK = 3
_QUOTED = re.compile(r"「[^「」]*」|『[^『』]*』|“[^“”]*”")


def names_a_work(text: str) -> bool:
    """Whether text has what references have: a year, an address, pages or a book's title."""
    return len(_SIGNS.findall(unicodedata.normalize("NFKC", text))) > len(text) // LONGEST_REFERENCE * 2


def is_remark(text: str) -> bool:
    """Whether text is written in sentences, outside the titles in it."""
    text = _QUOTED.sub("", unicodedata.normalize("NFKC", text))
    return bool(_SENTENCE_END.search(text)) or len(_CLAUSE_WORD.findall(text)) >= _CLAUSE_WORDS_IN_A_REMARK


@lru_cache(maxsize=4096)
def describe(text: str) -> Entry:
    """An entry with no key yet."""
    plain = _GIVEN_NAMES.sub(r"\1", unicodedata.normalize("NFKC", text[:LONGEST_REFERENCE]))
    year = _BRACKETED_YEAR.search(plain) or _FREE_YEAR.search(plain)
    marked = _MARKED_TITLE.search(plain)
    # Where the title follows the year, all before the year is names, whatever stops are among them.
    year_first = year and year.re is _BRACKETED_YEAR and _TITLE_FOLLOWS.match(plain, year.end())
    ends = (
        year,
        marked,
        None if year_first and ":" not in plain[: year_first.start()] else _NAMES_END.search(plain),
    )
    names_end = min((end.start() for end in ends if end), default=0)
    if marked:
        title = marked[marked.lastindex or 0]
    elif not year_first and (wordy := _TITLE_AFTER_NAMES.search(plain, 0, names_end)):
        title, names_end = wordy[0], wordy.start()
    else:
        rest = plain[names_end:].lstrip(_EDGES)
        if year and plain.endswith(rest) and len(plain) - len(rest) == year.start():
            rest = plain[year.end() :].lstrip(_EDGES)
        title = _FIELD_END.split(rest, maxsplit=1)[0]
        if not title.isascii():
            title = title.partition(",")[0]
    names = (_ROLE.sub("", name.strip(_EDGES)) for name in _NAME_SEPARATOR.split(plain[:names_end]))
    return Entry(
        "",
        title.strip(_EDGES),
        tuple(name for name in names if name and not _INITIALS.fullmatch(name)),
        year[1] if year else "",
        next(iter(dois(plain)), ""),
        text,
        attachments=_file_names(text),
    )


def _file_names(text: str) -> tuple[str, ...]:
    """A reference may end in its file's name, which may have spaces in it."""
    if len(text) > LONGEST_REFERENCE or not re.search(_FILE_NAME, text):
        return ()
    return tuple(text[word.start() :] for word in re.finditer(r"\S+", text) if "://" not in word[0])
