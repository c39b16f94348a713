"""Measure the class comparison, and fit the limit of likeness in `tenkyo/cohort/outliers.py`.

    python training/cohort.py ../shared [SEED]

The suite has few classes, so more are put together from it and from the corpora. A new seed gives classes
that no constant was chosen on.
"""

import json
import lzma
import random
import re
import sys
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, groupby, islice
from pathlib import Path

from reuse_suites import scorer
from tenkyo import formats
from tenkyo.cohort import outliers
from tenkyo.cohort.judging import judge
from tenkyo.cohort.profiles import own_writing, profile_of, template_runs

# The fitted limit stands this far above the highest honest pair of all but one in fifty classes.
MARGIN = 1.0
TOLERATED = 0.02
# One draw of classes moves the fitted limit by a point or two.
DRAWS = 4
AOZORA_WORKS = 700


@dataclass(frozen=True)
class Class:
    kind: str
    theme: str
    """Classes with one theme share texts, so they are held out together."""
    texts: list[str]
    copies: list[tuple[int, int]] = field(default_factory=list)
    families: list[set[int]] = field(default_factory=list)


@dataclass(frozen=True)
class Scores:
    of: Class
    allowance: float
    """What the class's size and usual likeness add to the base of its limit."""
    honest: float
    """The likeness of the closest innocent pair."""
    copies: list[float]
    found: int
    innocent: int


def suite_classes(folder: Path) -> Iterator[Class]:
    truth = json.loads((folder / "truth.json").read_text("utf-8"))
    for name in truth["classes"]:
        files = sorted((folder / name).iterdir())
        number = {file.name: at for at, file in enumerate(files)}
        pairs = [case["pair"] for case in truth["cases"] if case["pair"][0] in number]
        yield Class(
            "suite",
            name.rstrip("0123456789"),
            [file.read_text("utf-8") for file in files],
            [tuple(sorted(number[each] for each in pair)) for pair in pairs],
            [{number[each] for each in family} for family in truth["families"] if family[0] in number],
        )


def from_suite(classes: list[Class], chance: random.Random) -> Iterator[Class]:
    """Classes of five, classes in which a third copy, and classes in two languages."""

    def honest(one: Class) -> list[str]:
        return [text for at, text in enumerate(one.texts) if not any(at in each for each in one.families)]

    for one in classes:
        for _ in range(4):
            yield Class("five, honest", one.theme, chance.sample(honest(one), 5))
        for a, b in one.copies:
            texts = [one.texts[a], one.texts[b], *chance.sample(honest(one), 3)]
            yield Class("five, one copy", one.theme, texts, [(0, 1)], [{0, 1}])
        if len(one.copies) > 2:
            texts = [one.texts[at] for pair in one.copies for at in pair]
            pairs = [(at, at + 1) for at in range(0, len(texts), 2)]
            texts += chance.sample(honest(one), len(pairs))
            yield Class("a third copy, in pairs", one.theme, texts, pairs, [set(pair) for pair in pairs])
        original, *others = chance.sample(honest(one), min(len(honest(one)), 40))
        copiers = len(others) // 3
        sentences = re.findall(r"[^。.]+[。.]?", original)
        for at in range(copiers):
            others[at] += "\n" + "".join(each for each in sentences if chance.random() < 0.8)
        family = set(range(copiers + 1))
        copies = list(combinations(sorted(family), 2))
        yield Class("a third copy one text", one.theme, [original, *others], copies, [family])
        other = chance.choice([each for each in classes if each.theme[:2] != one.theme[:2]])
        yield Class("two languages, honest", one.theme, [*honest(one)[:30], *chance.sample(honest(other), 3)])


def from_papers(shared: Path, folder: Path, chance: random.Random) -> Iterator[Class]:
    """Papers with no author in common, on one subject or several, and with rewrites planted among them."""
    with lzma.open(shared / "corpora/jnlp-paragraphs.jsonl.xz", "rt", encoding="utf-8") as lines:
        papers = {paper["id"]: paper for paper in map(json.loads, lines)}
    texts = {file.stem: file.read_text("utf-8") for file in sorted((folder / "library").iterdir())}

    def independent(names: list[str]) -> Iterator[str]:
        seen: set[str] = set()
        for name in names:
            authors = {re.sub(r"\W", "", author) for author in papers[name]["authors"]}
            if authors and not authors & seen:
                seen |= authors
                yield name

    def drawn(names: list[str], count: int) -> list[str]:
        return list(islice(independent(chance.sample(names, len(names))), count))

    for count, length in ((12, 1500), (30, 4000), (60, 1000), (80, 2000)):
        yield Class(
            "papers, honest", "papers", [_cut(texts[name], 0, length) for name in drawn([*texts], count)]
        )
    for subject in ("翻訳", "要約", "係り受け", "対話"):
        names = sorted(texts, key=lambda name: -texts[name][:1200].count(subject))[:40]
        yield Class("papers, honest", subject, [_cut(texts[name], 0, 1200) for name in drawn(names, 20)])
    abstracts = {
        name: text for name, paper in papers.items() if len(text := paper.get("eabstract") or "") > 500
    }
    for count, subject in ((20, ""), (100, ""), (25, "translation")):
        names = drawn([name for name in abstracts if subject in abstracts[name]], count)
        yield Class("papers, honest", "abstracts", [abstracts[name] for name in names])

    cases = json.loads((folder / "truth.json").read_text("utf-8"))["cases"]
    for group in ("surface", "heavy") * 3:
        by_draft = {
            case["draft"]: case for case in chance.sample(cases, len(cases)) if case["group"] == group
        }
        by_source = {Path(case["source"]).stem: case for case in islice(by_draft.values(), 12)}
        names = list(islice(independent([*by_source, *chance.sample([*texts], len(texts))]), 36))
        planted = []
        for name in filter(by_source.__contains__, names):
            case, draft = by_source[name], (folder / "drafts" / by_source[name]["draft"]).read_text("utf-8")
            planted += [
                _cut(texts[name], case["passages"][0]["start"] - 200, 900),
                _cut(draft, case["start"] - 200, 900),
            ]
        pairs = [(at, at + 1) for at in range(0, len(planted), 2)]
        others = [_cut(texts[name], 3000, 900) for name in names if name not in by_source]
        yield Class(
            f"one paragraph, {group}", "planted", planted + others, pairs, [set(pair) for pair in pairs]
        )


def from_fiction(shared: Path, chance: random.Random) -> Iterator[Class]:
    with tarfile.open(shared / "corpora/aozora.tar.xz") as tar:
        files = islice((member for member in tar if member.isfile()), AOZORA_WORKS)
        works = [tar.extractfile(member).read().decode() for member in files]
    for count, length in ((80, 600), (40, 3000), (300, 1000), (20, 15_000)):
        chosen = chance.sample([work for work in works if len(work) > 2 * length], count)
        yield Class("literature, honest", "literature", [work[len(work) // 4 :][:length] for work in chosen])


def _cut(text: str, start: int, length: int) -> str:
    """Whole paragraphs."""
    start = text.rfind("\n", 0, max(start, 0)) + 1
    return text[start : (text + "\n").find("\n", min(start + length, len(text)))]


def score(one: Class) -> Scores:
    documents = [own_writing(formats.parse(text, ".txt"), template_runs([]), []) for text in one.texts]
    distribution, judged = judge([profile_of([document]) for document in documents], profile_of([]))
    pairs = {pair.couple: pair for pair in judged}
    innocent = [pair for pair in judged if not any(set(pair.couple) <= family for family in one.families)]
    return Scores(
        one,
        distribution.likeness_limit - outliers.BASE,
        max(pair.likeness for pair in innocent),
        [pairs[couple].likeness if couple in pairs else 0 for couple in one.copies],
        sum(couple in pairs and pairs[couple].outlier for couple in one.copies),
        sum(pair.outlier for pair in innocent),
    )


def fit(classes: list[Scores]) -> float:
    """The lowest `outliers.BASE` within the tolerance."""
    needed = sorted(each.honest - each.allowance for each in classes)
    return round(needed[-1 - int(TOLERATED * len(needed))] + MARGIN, 1)


def main() -> None:
    shared, chance = Path(sys.argv[1]), random.Random(int(sys.argv[2]) if sys.argv[2:] else 0)
    unpack = scorer(shared).unpack
    suite = list(suite_classes(unpack("cohort")))
    made = []
    for _ in range(DRAWS):
        made += from_suite(suite, chance)
        made += from_papers(shared, unpack("reuse-ja-academic"), chance)
    made += from_fiction(shared, chance)
    classes = sorted(map(score, [*suite, *made]), key=lambda each: each.of.kind)
    themes = {each.of.theme for each in classes}
    held_out = {theme: fit([each for each in classes if each.of.theme != theme]) for theme in themes}
    print("kind | classes | copies | found | innocent pairs | held out: found | classes with false alarms")
    for kind, group in groupby(classes, key=lambda each: each.of.kind):
        rows = []
        for each in group:
            limit = held_out[each.of.theme] + each.allowance
            validated = sum(copy > limit for copy in each.copies), each.honest > limit
            rows.append((1, len(each.copies), each.found, each.innocent, *validated))
        print(kind, *map(sum, zip(*rows, strict=True)), sep=" | ")
    print("BASE =", fit(classes))


if __name__ == "__main__":
    main()
