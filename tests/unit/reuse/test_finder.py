import random
from dataclasses import replace
from pathlib import Path

import pytest
from tenkyo import engine, formats
from tenkyo.library.indexing import open_library
from tenkyo.problems import Cancelled
from tenkyo.reuse import finder
from tenkyo.reuse.decision import threshold_for
from tenkyo.settings import Settings

COPIED = "研究班は沿岸の十二地点で海水を採取し、微小な樹脂片の濃度を季節ごとに測定した。"
OWN = "夏休みに祖母の家の近くの浜を歩いた。"
NOUNS = "山脈 砂漠 鉄道 郵便 漁船 果樹 陶器 楽譜 氷河 市場 牧場 灯台 温泉 農村 劇場 渓谷".split()  # noqa: SIM905


def filler(count, seed):
    pick = random.Random(seed).choice
    return [f"{pick(NOUNS)}の{pick(NOUNS)}から{pick(NOUNS)}へ{pick(NOUNS)}を運んだ。" for _ in range(count)]


def library_of(folder, texts):
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    settings = Settings(folder.parent, (folder.resolve(),))
    return settings, open_library(draft_of("", settings).scope)


def draft_of(text, settings):
    return engine.open_draft(None, formats.parse(text, ".txt"), settings)


def marked(text, findings):
    return [finding.span.of(text) for finding in findings]


@pytest.mark.parametrize("most_pairs", [finder.MOST_SENTENCE_PAIRS, 0])
def test_long_and_short_texts_are_compared_alike(monkeypatch, most_pairs):
    monkeypatch.setattr(finder, "MOST_SENTENCE_PAIRS", most_pairs)
    source = "\n\n".join([*filler(40, 1), COPIED, *filler(40, 2)])
    draft = f"{OWN}\n\n{OWN}{COPIED}{OWN}"
    found = engine.compare(
        *(formats.parse(t, ".txt") for t in (draft, source)), Path("a.txt"), Settings(Path())
    )
    assert marked(draft, found.findings) == [COPIED]
    assert found.findings[0].match.source.span.of(source) == COPIED


@pytest.mark.parametrize("text", ["", "。", "$$$ ---", "the of and", "\0\ud800"])
def test_a_text_with_no_terms_matches_nothing(text):
    empty, full = formats.parse(text, ".txt"), formats.parse(COPIED, ".txt")
    for draft, source in ((empty, full), (full, empty), (empty, empty)):
        assert engine.compare(draft, source, Path("a.txt"), Settings(Path())) == engine.Comparison(2.0, ())


def test_a_crowd_of_copies_hides_nothing(tmp_path):
    settings, library = library_of(tmp_path / "library", {f"{n:02}.txt": COPIED for n in range(30)})
    (finding,) = engine.check(draft_of(OWN + COPIED, settings), library).findings
    assert [excerpt.path.name for excerpt in (finding.match.source, *finding.match.others)][:2] == [
        "00.txt",
        "01.txt",
    ]


def test_higher_sensitivity_finds_fainter_likenesses(tmp_path):
    settings, library = library_of(tmp_path / "library", {"a.txt": COPIED})
    words = ["研究班", "沿岸", "十二地点", "採取", "微小", "濃度", "季節", "測定", "海水"]
    others = ["漁師", "湖畔", "桟橋", "汲み上げ", "汚れ", "総量", "年度", "報告", "泥水"]
    drafts, text = [], COPIED
    for word, other in zip(words, others, strict=True):
        drafts.append(text := text.replace(word, other))

    def found(sensitivity):
        chosen = replace(settings, sensitivity=sensitivity)
        return sum(len(engine.check(draft_of(text, chosen), library).findings) for text in drafts)

    assert 0 < found("low") <= found("normal") <= found("high") < len(drafts)
    assert found("low") < found("high")


def test_an_edit_studies_one_paragraph_and_a_cancelled_check_keeps_its_work(tmp_path):
    settings, library = library_of(tmp_path / "library", {"a.txt": COPIED})
    text = "\n\n".join([*filler(5, 3), COPIED])
    memo, steps = engine.Memo(), []

    def stop_at_the_third():
        steps.append(1)
        if len(steps) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        engine.check(draft_of(text, settings), library, memo, stop_at_the_third)
    engine.check(draft_of(text, settings), library, memo, stop_at_the_third)
    assert len(steps) == 3 + 4

    edited = draft_of(OWN + text, settings)
    assert engine.check(edited, library, memo, stop_at_the_third) == engine.check(edited, library)
    assert len(steps) == 3 + 4 + 1


def test_only_a_very_large_library_asks_for_more_evidence():
    assert threshold_for("normal", 0) == threshold_for("normal", 30_000) == 0
    assert threshold_for("normal", 1_000_000) == pytest.approx(2.25, abs=0.01)
    assert threshold_for("high", 1_000_000) < threshold_for("normal", 1_000_000)
