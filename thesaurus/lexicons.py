"""Read the dictionaries, and key their headwords."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import unidic_lite
from tenkyo.language.folding import fold
from tenkyo.language.japanese import is_japanese
from tenkyo.language.prose import words
from tenkyo.language.thesaurus_entries import key_of
from tenkyo.language.words import Kind

from thesaurus.corpus import MAX_TERMS

_PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_is_hiragana = re.compile("[ぁ-ゖー]+").fullmatch
# A katakana lemma and its origin, in the UTF-8 of the compiled dictionary.
_LOANWORD = re.compile(rb",((?:\xe3[\x82\x83].)+)-([A-Za-z]+),")


@dataclass
class Synset:
    english: list[str]
    """Headwords, the most usual first."""
    pointers: list[tuple[str, str, int, int]]
    """WordNet's symbol, the target, and the headword on each side from 1, or 0 for all of them."""
    gloss: str
    senses: list[str]
    """For each headword, WordNet's sense key without its last two fields."""
    counts: list[int] = field(default_factory=list)
    """For each headword, how often it was tagged with this sense in SemCor."""
    japanese: list[str] = field(default_factory=list)
    """Keys."""
    irregular: list[str] = field(default_factory=list)
    """Inflections of the headwords that a stemmer can't undo: "went", "children"."""

    @property
    def prominence(self) -> float:
        """Everyday concepts are often tagged, and have many Japanese words."""
        return ((1 + len(self.japanese)) * (1 + sum(self.counts))) ** 0.25

    @property
    def hypernyms(self) -> list[str]:
        return [target for symbol, target, _, _ in self.pointers if symbol.startswith("@")]


@dataclass(frozen=True)
class Group:
    """One of Sudachi's synonym groups, as keys."""

    plain: list[str]
    ambiguous: list[str]
    """Words that usually mean something else, such as 月 for 月曜日."""
    latin: list[str]


@dataclass(frozen=True)
class Lexicons:
    synsets: dict[str, Synset]
    groups: list[Group]
    loanwords: list[tuple[str, str]]
    opposites: list[tuple[list[str], list[str]]]

    def keys(self) -> set[str]:
        lists = [
            *(
                [*synset.japanese, *map(short_key, synset.english + synset.irregular)]
                for synset in self.synsets.values()
            ),
            *(group.plain + group.ambiguous + group.latin for group in self.groups),
            *self.loanwords,
            *(left + right for left, right in self.opposites),
        ]
        return {key for keys in lists for key in keys if key}


def read_lexicons(wordnet: Path, sense_counts: Path, sudachi: Path) -> Lexicons:
    opposites = read_opposites(Path(__file__).with_name("opposites.txt"))
    synsets = read_wordnets(wordnet)
    _count_senses(synsets, sense_counts)
    return Lexicons(synsets, read_sudachi(sudachi), read_loanwords(), opposites)


@cache
def short_key(headword: str) -> str | None:
    key = key_of(headword)
    return key if key and key.count(" ") < MAX_TERMS else None


def _is_read_as_name(headword: str) -> bool:
    return any(word.kind is Kind.NAME and word.lemma != word.surface for word in words(fold(headword)))


def japanese_keys(headwords: list[str]) -> list[str]:
    """The keys of words that mean the same.

    Out of context, the analyser may take a word in kana for another: はかる (測る) comes out as 図る, and
    an unknown one in pieces. So kana counts only where it is the lemma's own spelling, or all there is.
    """
    all_kana = all(map(_is_hiragana, headwords))
    keys = (
        key
        for headword in headwords
        if (key := short_key(headword)) and is_japanese(key)
        if key == headword or not _is_hiragana(headword) or (all_kana and " " not in key)
    )
    return list(dict.fromkeys(keys))


def read_wordnets(folder: Path) -> dict[str, Synset]:
    synsets = {}
    for name, letter in _PARTS_OF_SPEECH.items():
        forms = _irregular_forms(folder / "pwn30" / f"{name}.exc")
        for line in (folder / "pwn30" / f"data.{name}").read_text("utf-8").splitlines():
            if not line.startswith(" "):
                synset = synsets[f"{line[:8]}-{letter}"] = _synset(line)
                synset.irregular = [form for word in synset.english[:1] for form in forms.get(word, ())]
    headwords = defaultdict(list)
    for line in (folder / "jpn" / "wn-lemmas-jpn.tab").read_text("utf-8").splitlines():
        name, _, headword = line.split("\t")
        headwords[name].append(headword.replace("+", ""))
    for name in headwords.keys() & synsets.keys():
        common = synsets[name].english[0].islower()
        # A rare noun may also come out as a name, whose lemma is its reading: 和文 as カズフミ.
        spellings = [word for word in headwords[name] if not (common and _is_read_as_name(word))]
        synsets[name].japanese = japanese_keys(spellings)
    return synsets


def _synset(line: str) -> Synset:
    data, _, gloss = line.partition(" | ")
    fields = data.split()
    at = 4 + 2 * int(fields[3], 16)
    english = [word.partition("(")[0].replace("_", " ") for word in fields[4:at:2]]
    pointers = []
    for start in range(at + 1, at + 1 + 4 * int(fields[at]), 4):
        symbol, offset, letter, ends = fields[start : start + 4]
        pointers.append(
            (symbol, f"{offset}-{letter.replace('s', 'a')}", int(ends[:2], 16), int(ends[2:], 16))
        )
    kind = " nvars".index(fields[2])
    senses = [
        f"{word.partition('(')[0].lower()}%{kind}:{fields[1]}:{int(number, 16):02}"
        for word, number in zip(fields[4:at:2], fields[5:at:2], strict=True)
    ]
    return Synset(english, pointers, gloss, senses)


def _count_senses(synsets: dict[str, Synset], path: Path) -> None:
    lines = map(str.split, path.read_text("utf-8").splitlines())
    counts = {re.sub(r"\(\w+\)", "", key): int(count) for key, _, count in lines}
    for synset in synsets.values():
        head = ":"
        if "%5" in synset.senses[0]:
            # A satellite adjective's key also names the first word of its head synset.
            first = next(synsets[target] for symbol, target, _, _ in synset.pointers if symbol == "&").senses[
                0
            ]
            head = f"{first.partition('%')[0]}:{first[-2:]}"
        synset.counts = [counts.get(f"{sense}:{head}", 0) for sense in synset.senses]


def _irregular_forms(path: Path) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for line in path.read_text("utf-8").splitlines():
        form, *bases = line.split()
        for base in bases if "_" not in line else ():
            if short_key(form) != short_key(base):
                forms[base].append(form)
    return forms


def read_sudachi(path: Path) -> list[Group]:
    groups = []
    for group in json.loads(path.read_text("utf-8")):
        # Control 2 marks entries that the makers withdrew.
        plain, ambiguous = (
            [item["midashi"] for item in group["items"] if item["expandControl"] == control]
            for control in (0, 1)
        )
        latin = [key for word in plain + ambiguous if not is_japanese(word) and (key := short_key(word))]
        groups.append(Group(japanese_keys(plain), japanese_keys(ambiguous), latin))
    return groups


def read_loanwords() -> list[tuple[str, str]]:
    """UniDic's katakana lemmas with the keys of the words that they come from, as in ライト-light."""
    features = (Path(unidic_lite.DICDIR) / "sys.dic").read_bytes()
    pairs = sorted(set(_LOANWORD.findall(features)))
    return [(lemma.decode(), key) for lemma, origin in pairs if (key := short_key(origin.decode()))]


def read_opposites(path: Path) -> list[tuple[list[str], list[str]]]:
    """Lines of the form `words / their opposites`."""
    lines = [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]
    sides = [[list(filter(None, map(short_key, side.split()))) for side in line.split("/")] for line in lines]
    return [(left, right) for left, right in sides]
