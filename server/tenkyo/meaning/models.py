"""The models as a check sees them. Nothing is worked out twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from tenkyo.language.background import Floats
from tenkyo.meaning import store
from tenkyo.meaning.catalogue import DIMENSIONS, EMBEDDING, ENTAILMENT, Pretrained, Unavailable
from tenkyo.meaning.runner import Runner
from tenkyo.meaning.worker import missing_extra
from tenkyo.problems import Checkpoint, keep_going

Question = TypeVar("Question", str, tuple[str, str])
Codes = NDArray[np.int8]
"""Vectors at a byte a dimension. That moves a cosine by about 0.001."""

Stage = Literal["downloading", "embedding"]
Progress = Callable[[Stage, int, int], None]
"""With how much is done, of how much: megabytes to download, or sources to embed."""

# The worker is given about this many characters at once, a second's work, and each answer is then kept.
_STEP_CHARACTERS = {EMBEDDING: 4000, ENTAILMENT: 1000}
_TINY = 1e-9


@dataclass(eq=False)
class Models:
    """For one thread at a time. Its methods raise `Unavailable`, or what `checkpoint` raises."""

    progress: Progress = field(default=lambda *_: None)
    checkpoint: Checkpoint = keep_going
    runner: Runner = field(init=False)

    def __post_init__(self) -> None:
        self.runner = Runner(lambda done, total: self.progress("downloading", done, total))

    def require(self) -> None:
        if missing := missing_extra():
            raise Unavailable(missing)

    def embed(self, sentences: Sequence[str]) -> Floats:
        """A row of length 1 for each sentence or word."""
        answers = self._ask(EMBEDDING, sentences, lambda vector: codes_of(vector).tobytes())
        return unit(np.frombuffer(answers, np.int8).reshape(-1, DIMENSIONS).astype(np.float32))

    def kept(self, texts: tuple[str, ...], work: Callable[[], Codes]) -> Codes:
        """A vector for each text, which `work` makes from embeddings unless the store has them."""
        key = store.key_of(EMBEDDING, texts)
        if (answer := store.recall([key]).get(key)) is None:
            answer = work().tobytes()
            store.remember([(key, answer)])
        return np.frombuffer(answer, np.int8).reshape(-1, DIMENSIONS)

    def entail(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each premise and claim, the log-probabilities of entailment, neither and contradiction."""
        answers = self._ask(ENTAILMENT, pairs, lambda row: row.astype("<f2").tobytes())
        return np.frombuffer(answers, "<f2").reshape(len(pairs), -1).astype(np.float32)

    def _ask(
        self, model: Pretrained, questions: Sequence[Question], pack: Callable[[Floats], bytes]
    ) -> bytes:
        keys = {question: store.key_of(model, question) for question in questions}
        known = store.recall(list(keys.values()))
        sizes = {question: len("".join(question)) for question, key in keys.items() if key not in known}
        waiting = sorted(sizes, key=sizes.__getitem__)
        while waiting:
            step, size = [], 0
            while waiting and size < _STEP_CHARACTERS[model]:
                step.append(waiting.pop())
                size += sizes[step[-1]]
            rows = self.runner.run(model, step, self.checkpoint)
            answers = {keys[question]: pack(row) for question, row in zip(step, rows, strict=True)}
            store.remember(answers.items())
            known |= answers
        return b"".join(known[keys[question]] for question in questions)


def unit(vectors: Floats) -> Floats:
    """A vector of length 0 stays so."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(_TINY), np.float32)


def codes_of(vectors: Floats) -> Codes:
    peaks = np.abs(vectors).max(axis=-1, keepdims=True).clip(_TINY)
    return np.asarray(np.rint(vectors * 127 / peaks), np.int8)
