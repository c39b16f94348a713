import multiprocessing

import numpy as np
import pytest
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.meaning.catalogue import EMBEDDING, ENTAILMENT, FILES, FOLDER_VARIABLE, Unavailable
from tenkyo.meaning.models import Models
from tenkyo.meaning.runner import Runner
from tenkyo.meaning.store import store_file
from tenkyo.meaning.vectors import open_vectors
from tenkyo.problems import Cancelled, keep_going

SENTENCES = ["猫がソファで寝ている。", "A cat is asleep on the sofa.", "Interest rates rose again in March."]


class Counting:
    def __init__(self, runner):
        self.runner, self.asked = runner, []

    def run(self, model, inputs, checkpoint):
        rows = self.runner.run(model, inputs, checkpoint)
        self.asked += inputs
        return rows


def counting(runner, **options):
    models = Models(**options)
    models.runner = Counting(runner)
    return models


def cancel():
    raise Cancelled


def test_a_translation_is_nearer_than_another_sentence(models):
    cat, translated, other = models.embed(SENTENCES)
    assert cat @ translated > 0.8 > 0.3 > cat @ other


def test_a_pair_is_judged_alike_alone_and_among_others(models):
    pairs = [(SENTENCES[1], "The cat is awake."), (SENTENCES[0], SENTENCES[1])]
    together = models.runner.run(ENTAILMENT, pairs, keep_going)
    assert together.argmax(axis=1).tolist() == [2, 0]
    assert np.allclose(models.runner.run(ENTAILMENT, pairs[1:], keep_going), together[1:], atol=1e-3)


def test_half_a_surrogate_pair_is_no_failure(models):
    whole, damaged = models.embed([SENTENCES[1], f"{SENTENCES[1]} \ud83d"])
    assert whole @ damaged > 0.8


def test_a_cancelled_answer_is_not_taken_for_the_next(models):
    with pytest.raises(Cancelled):
        models.runner.run(EMBEDDING, SENTENCES, cancel)
    assert len(models.runner.run(EMBEDDING, SENTENCES[:1], keep_going)) == 1


def test_embedding_resumes_and_is_redone_only_for_changed_text(models, project):
    scope = Scope((project / "references",))
    first = counting(models.runner, progress=lambda _stage, done, _total: done == 1 and cancel())
    with pytest.raises(Cancelled):
        open_vectors(open_library(scope), first)
    second = counting(models.runner)
    assert len(open_vectors(open_library(scope), second)[False].paths) == 3
    assert first.runner.asked
    assert set(first.runner.asked).isdisjoint(second.runner.asked)

    with (project / "references/white-roofs.md").open("a", encoding="utf-8") as source:
        source.write(f"\n{SENTENCES[2]}\n")
    third = counting(models.runner)
    open_vectors(open_library(scope), third)
    assert "march" in third.runner.asked
    assert set(third.runner.asked) <= {"interest", "rates", "rose", "march"}


def test_the_store_holds_no_text_and_is_rebuilt_when_damaged(models):
    before = models.embed(SENTENCES)
    assert b"sofa" not in store_file().read_bytes()
    store_file().write_bytes(b"damaged" * 1000)
    assert np.array_equal(models.embed(SENTENCES), before)


def test_an_idle_worker_ends_and_comes_back(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    runner = Runner(lambda *_: None, idle_seconds=0.5)
    for _ in range(2):
        others = set(multiprocessing.active_children())
        with pytest.raises(Unavailable, match="is missing"):
            runner.run(EMBEDDING, SENTENCES, keep_going)
        for worker in set(multiprocessing.active_children()) - others:
            worker.join(30)
            assert worker.exitcode == 0
    runner.stop()


def test_pickled_weights_are_not_loaded(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    EMBEDDING.own_folder.mkdir()
    for name in (*FILES[:2], "pytorch_model.bin"):
        (EMBEDDING.own_folder / name).write_text("{}")
    models = Models()
    with pytest.raises(Unavailable) as failure:
        models.embed(SENTENCES)
    models.runner.stop()
    assert failure.value.problem.path.name == "model.safetensors"
