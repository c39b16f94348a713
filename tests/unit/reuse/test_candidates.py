import pytest
from tenkyo.language.prose import analyse
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.reuse.candidates import retrieve

WORDS = ["heron", "estuary", "lantern", "ferry", "mussel", "granite", "orchard", "bellows"]
TOGETHER = f"{' '.join(WORDS)}."
CROWD = {f"crowd{n}": f"{' '.join((WORDS * 3)[n : n + 4])} {n}." for n in range(16)}
SCATTERED = " ".join(f"We saw a {word} there. It was late." for word in WORDS)


@pytest.fixture
def candidates(tmp_path, monkeypatch):
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(tmp_path / "cache"))
    (folder := tmp_path / "library").mkdir()

    def candidates(texts):
        for name, text in (CROWD | texts).items():
            (folder / f"{name}.txt").write_text(text, "utf-8")
        library = open_library(Scope((folder.resolve(),)))
        return {one.path.stem for one in retrieve(analyse(TOGETHER).sentences, library, frozenset())()}

    return candidates


def test_words_that_stand_together_are_preferred_to_the_same_words_scattered(candidates):
    inside = f"It was late. We went home. {TOGETHER} It rained. We slept."
    assert candidates({"together": inside, "scattered": SCATTERED}) == {"together"}


def test_a_sentence_that_the_source_has_in_two_is_retrieved(candidates):
    split = f"It was late. {' '.join(WORDS[:4])}. {' '.join(WORDS[4:])}. It rained. We slept."
    assert candidates({"split": split}) == {"split"}
