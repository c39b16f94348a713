"""Which of the first paper's twelve kinds of change a pairing of words shows."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from tenkyo.findings import Change
from tenkyo.language.folding import KANJI
from tenkyo.language.words import Kind, Word
from tenkyo.reuse.explain_pairing import Pairing, Tokens

_kanji = re.compile(f"[{KANJI}]").findall

_BRACKETS = {"(": ")", "[": "]", "〔": "〕", "【": "】"}
_QUOTES = {"「": "」", "『": "』", '"': '"', "«": "»"}
_PASSIVE = frozenset(["れる", "られる"])
_COPULAS = frozenset(["だ", "です"])
_BE = frozenset(["is", "are", "was", "were", "be", "been", "being"])
# What may stand between a noun and its particle or copula: 時間だけが, 課題とは, 推定することである.
_TRANSPARENT = frozenset(["だけ", "のみ", "など", "等", "事", "物", "為る", "と", "」", "』", ")"])


def changes(pairing: Pairing) -> tuple[Change, ...]:
    return tuple(change for change, shown in _TESTS.items() if shown(pairing))


def _has(words: Sequence[Word], lemmas: frozenset[str]) -> bool:
    return any(word.lemma in lemmas for word in words)


def _words(pairing: Pairing) -> bool:
    # What lies beyond the outermost pairs says only where the passages were cut.
    links = pairing.links
    if not links:
        return False
    new = set(range(min(links), max(links))).difference(links, *(new for new, _ in pairing.swaps))
    old = set(range(min(links.values()), max(links.values())))
    old = old.difference(links.values(), *(old for _, old in pairing.swaps))
    new, old = new - pairing.spelled_out[0], old - pairing.spelled_out[1]
    # One word in another's place is a replacement, whether or not the thesaurus knows the two.
    replaced = {
        d: s + 1
        for d in new
        if (s := links.get(d - 1)) is not None and s + 1 in old and links.get(d + 1) == s + 2
    }
    return len(new) > len(replaced) or len(old) > len(replaced)


def _respelled(a: Word, b: Word) -> bool:
    return (
        a.surface != b.surface and a.lemma == b.lemma and bool(_kanji(a.surface)) != bool(_kanji(b.surface))
    )


def _script(pairing: Pairing) -> bool:
    draft, source = pairing.draft, pairing.source
    if any(_respelled(draft.content[d], source.content[s]) for d, s in pairing.same.items()):
        return True
    for d, s in pairing.reglued:
        for new, old in ((draft.glue[d], source.glue[s]), (draft.glue_before(d), source.glue_before(s))):
            if new != old and any(_respelled(a, b) for a in new for b in old):
                return True
    return any(pairing.spelled_out)


def _takes_suru(glue: list[Word]) -> bool:
    return bool(glue) and glue[0].lemma in ("為る", "出来る")


def _suru(pairing: Pairing) -> bool:
    draft, source = pairing.draft, pairing.source
    return any(
        source.content[s].kind is Kind.NOUN and _takes_suru(draft.glue[d]) != _takes_suru(source.glue[s])
        for d, s in pairing.reglued
        if d in pairing.same
    )


def _enclosed(side: Tokens, marks: dict[str, str]) -> set[int]:
    """The positions between such marks. One that is never closed encloses nothing."""
    outermost: list[range] = []
    opened: list[tuple[str, int]] = []
    for position, mark in side.symbols:
        if opened and mark == opened[-1][0]:
            start = opened.pop()[1]
            while outermost and outermost[-1].start >= start:
                outermost.pop()
            outermost.append(range(start, position))
        elif mark in marks:
            opened.append((marks[mark], position))
    return set().union(*outermost)


def _quotes(pairing: Pairing) -> bool:
    new, old = _enclosed(pairing.draft, _QUOTES), _enclosed(pairing.source, _QUOTES)
    if not (new or old):
        return False
    # A term in quotation marks is often a repeated one, so it is enough that its sentences are paired.
    draft, source, pairs = pairing.draft, pairing.source, pairing.sentences
    return any(
        (d in new) != (s in old) and (d in pairing.firm or (draft.sentences[d], source.sentences[s]) in pairs)
        for d, s in pairing.same.items()
    )


def _brackets(pairing: Pairing) -> bool:
    new, old = _enclosed(pairing.draft, _BRACKETS), _enclosed(pairing.source, _BRACKETS)
    return bool(new or old) and any(
        # The words moved into or out of brackets, or an aside after them came or went.
        (d in new) != (s in old)
        or (d + 1 in new and not old.intersection((s + 1, s + 2)) and d + 1 not in pairing.links)
        or (s + 1 in old and not new.intersection((d + 1, d + 2)))
        for d, s in pairing.firm.items()
    )


def _commas(pairing: Pairing) -> bool:
    def has_comma(glue: list[Word]) -> bool:
        return any("、" in word.surface or "," in word.surface for word in glue)

    return any(has_comma(new) != has_comma(old) for new, old in pairing.joints)


def _particles(pairing: Pairing) -> bool:
    def particles(glue: list[Word]) -> set[str]:
        # て belongs to the verb's inflection.
        return {word.lemma for word in glue if word.pos.startswith("助詞") and word.pos != "助詞-接続助詞"}

    sets = ((particles(new), particles(old)) for new, old in pairing.joints)
    return any(new < old or old < new for new, old in sets)


def _role(side: Tokens, position: int) -> int:
    """-1 for the A of "A is B", 1 for the B, and 0 for neither."""
    glue = side.glue[position]
    word = next((word for word in glue if word.lemma not in _TRANSPARENT), None)
    if word and (word.lemma in ("は", "が") or word.lemma in _BE):
        return -1
    if word and word.lemma in _COPULAS and word.surface not in ("な", "に"):
        return 1
    last = position + 1 == len(side.terms) or side.sentences[position + 1] != side.sentences[position]
    return int(last and not side.content[position].pos and _states_identity(side, position))


def _states_identity(side: Tokens, last: int) -> bool:
    """Whether the English sentence that ends here has "be" as its main verb."""
    for position in range(last, 0, -1):
        if side.sentences[position - 1] != side.sentences[last]:
            break
        if _has(side.glue[position - 1], _BE):
            return not _is_passive(side, position)
    return False


def _inversion(pairing: Pairing) -> bool:
    draft, source = pairing.draft, pairing.source
    moves = {
        (draft.sentences[d], source.sentences[s], role)
        for d, s in pairing.links.items()
        if draft.glue[d] != source.glue[s] and (role := _role(draft, d)) and role == -_role(source, s)
    }
    return any((new, old, -role) in moves for new, old, role in moves)


def _is_passive(side: Tokens, position: int) -> bool:
    word, glue = side.content[position], side.glue[position]
    if word.pos:
        return _has(glue[:2], _PASSIVE)
    agent = bool(glue) and glue[0].lemma == "by"
    return (agent or word.lemma.endswith(("ed", "wn"))) and _has(side.glue_before(position)[-2:], _BE)


def _is_active(side: Tokens, position: int) -> bool:
    word, glue = side.content[position], side.glue[position]
    if not word.pos:
        # A noun made from the verb, or a participle with its agent, has no voice to compare.
        noun = word.lemma.endswith(("ion", "ions", "ment", "ments"))
        return not (noun or _is_passive(side, position) or (glue and glue[0].lemma in ("by", "of")))
    # 得られる for 得ることができる is the potential, not the passive.
    verbal = word.kind is Kind.VERB or _takes_suru(glue)
    return verbal and not _has(glue, _PASSIVE | {"出来る"})


def _voice(pairing: Pairing) -> bool:
    draft, source = pairing.draft, pairing.source
    return any(
        (_is_passive(draft, d) and _is_active(source, s)) or (_is_passive(source, s) and _is_active(draft, d))
        for d, s in pairing.reglued
    )


def _order(pairing: Pairing) -> bool:
    draft, source = pairing.draft, pairing.source
    pairs = pairing.sentences
    order = (s for d, s in pairing.firm.items() if (draft.sentences[d], source.sentences[s]) in pairs)
    return any(earlier > later for earlier, later in pairwise(order))


def _sentences(pairing: Pairing) -> bool:
    pairs = pairing.sentences
    return any(len(set(side)) < len(pairs) for side in zip(*pairs, strict=True))


_TESTS: dict[Change, Callable[[Pairing], bool]] = {
    "words": _words,
    "synonyms": lambda pairing: bool(pairing.swaps),
    "script": _script,
    "suru": _suru,
    "brackets": _brackets,
    "commas": _commas,
    "inversion": _inversion,
    "particles": _particles,
    "quotes": _quotes,
    "voice": _voice,
    "order": _order,
    "sentences": _sentences,
}
