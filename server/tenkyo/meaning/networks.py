"""Running the two models. Only the worker imports this, and with it PyTorch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from transformers import AutoModel, AutoModelForSequenceClassification

from tenkyo.language.background import Floats

# The embedding model was trained on this many tokens. A claim and a premise seldom need more than the second.
LONGEST_SENTENCE_TOKENS, LONGEST_PAIR_TOKENS = 128, 256
# Smaller batches leave the processor idle, and larger ones only add padding.
BATCH_TOKENS = 768

RELATIONS = ("entailment", "neutral", "contradiction")


class Embedder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = _tokenizer(folder, LONGEST_SENTENCE_TOKENS)
        self._network = _load(AutoModel, folder)

    def __call__(self, sentences: Sequence[str]) -> Floats:
        """A row of length 1 for each sentence."""

        def mean(tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
            states = self._network(tokens, attention_mask=mask).last_hidden_state
            return torch.nn.functional.normalize((states * mask[..., None]).sum(dim=1))

        return _in_batches(self._tokenizer.encode_batch_fast(list(map(_whole, sentences))), mean)


class Judge:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = _tokenizer(folder, LONGEST_PAIR_TOKENS)
        self._network = _load(AutoModelForSequenceClassification, folder)
        for name, module in self._network.named_modules():
            if name.endswith(("query_proj", "key_proj")):
                _project_positions_once(module, self._network.base_model.encoder.rel_embeddings.weight.shape)
        labels = {label.lower(): number for number, label in self._network.config.id2label.items()}
        self._order = [labels[relation] for relation in RELATIONS]

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each premise and claim, the log-probability of each of `RELATIONS`."""

        def relate(tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
            return torch.log_softmax(self._network(tokens, attention_mask=mask).logits, 1)[:, self._order]

        return _in_batches(
            self._tokenizer.encode_batch_fast([(_whole(a), _whole(b)) for a, b in pairs]), relate
        )


def _project_positions_once(projection: Any, positions: torch.Size) -> None:
    """DeBERTa projects its table of relative positions at every call, which costs as much as a pair does."""
    project = projection.forward
    answers: list[torch.Tensor] = []

    def forward(rows: torch.Tensor) -> Any:
        # No text has as many tokens as the table has rows.
        if rows.shape[1:] != positions:
            return project(rows)
        if not answers:
            answers.append(project(rows))
        return answers[0]

    projection.forward = forward


def _whole(text: str) -> str:
    """An editor can send half of a surrogate pair, which the tokenizer refuses."""
    return text.encode(errors="replace").decode()


def _tokenizer(folder: Path, longest: int) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(longest)
    return tokenizer


def _load(kind: Any, folder: Path) -> Any:
    def mapped() -> Any:
        return kind.from_pretrained(
            folder, dtype="auto", use_safetensors=True, trust_remote_code=False, local_files_only=True
        )

    # The table of tokens is most of the file. Left as it is stored, only its rows in use take memory.
    # It has a mapping of its own, so that the other is let go once its layers are converted.
    network, table = mapped(), mapped().get_input_embeddings()
    network.set_input_embeddings(None)
    network.float()
    network.set_input_embeddings(table)
    table.register_forward_hook(lambda _module, _tokens, rows: rows.float())
    return network.eval()


def _in_batches(
    encodings: Sequence[Encoding], run: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
) -> Floats:
    """Texts of like length go together."""
    tokens = [torch.tensor(encoding.ids) for encoding in encodings]
    order = np.argsort([-len(row) for row in tokens], kind="stable")
    results, at = [], 0
    with torch.inference_mode():
        while at < len(order):
            batch = [tokens[n] for n in order[at : at + max(1, BATCH_TOKENS // len(tokens[order[at]]))]]
            mask = torch.arange(len(batch[0])) < torch.tensor([len(row) for row in batch])[:, None]
            results.append(run(torch.nn.utils.rnn.pad_sequence(batch, batch_first=True), mask.long()))
            at += len(batch)
    return np.asarray(torch.cat(results).numpy()[order.argsort()], np.float32)
