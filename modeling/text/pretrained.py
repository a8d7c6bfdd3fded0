"""Pretrained transformers by name: fetched on first use, then read from the local cache.

Importing this module imports torch, so callers import it only when they need it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from modeling.progress import Progress, silent
from modeling.text.base import EncoderUnavailable

MAX_TOKENS = 128
BATCH_SIZE = 64


class Pretrained:
    """A transformer with its tokenizer, on a GPU when torch sees one."""

    def __init__(self, model_name: str, progress: Progress = silent) -> None:
        logging.disable_progress_bar()
        try:
            self.tokenizer, self.network = _load(model_name, progress)
        except (OSError, ValueError) as error:
            raise EncoderUnavailable(
                f"The language model '{model_name}' is not on this machine and could not be "
                "downloaded. Check its name and the connection to huggingface.co, or name a "
                "folder that holds it."
            ) from error
        if self.network.config.is_encoder_decoder or self.tokenizer.pad_token is None:
            raise EncoderUnavailable(
                f"The language model '{model_name}' writes text. Name an encoder, such as BERT."
            )
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network.to(self.device).eval()

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        if not len(texts):
            return []
        return self.tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS)["input_ids"]

    def pool(self, tokens: Sequence[list[int]]) -> torch.Tensor:
        """The mean of the last layer over each text's tokens: (texts, width)."""
        batch = self.tokenizer.pad({"input_ids": list(tokens)}, return_tensors="pt").to(self.device)
        states = self.network(**batch).last_hidden_state
        mask = batch["attention_mask"].unsqueeze(-1)
        return (states * mask).sum(dim=1) / mask.sum(dim=1).clamp(min=1)

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """Pooled vectors in the order given, worked out in batches of like length."""
        tokens = self.tokenize(texts)
        order = np.argsort([len(ids) for ids in tokens], kind="stable")
        vectors = np.empty((len(tokens), self.network.config.hidden_size), dtype=np.float32)
        with torch.inference_mode():
            for start in range(0, len(order), BATCH_SIZE):
                progress(start / len(order), "Reading texts with the language model")
                rows = order[start : start + BATCH_SIZE]
                vectors[rows] = self.pool([tokens[row] for row in rows]).cpu().numpy()
        return vectors


def embed(texts: Sequence[str], model_name: str, progress: Progress = silent) -> np.ndarray:
    """One vector of unit length for each text: (texts, width)."""
    vectors = Pretrained(model_name, progress).encode(texts, progress)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)


def _load(model_name: str, progress: Progress) -> tuple[Any, Any]:
    # The cache comes first: asking the hub for updates stalls a machine with no network,
    # and a changed base model would no longer match the tensors trained on it.
    try:
        return _read(model_name, local_files_only=True)
    except (OSError, ValueError):
        progress(0.0, f"Downloading {model_name} (first use only)")
        return _read(model_name, local_files_only=False)


def _read(model_name: str, *, local_files_only: bool) -> tuple[Any, Any]:
    network = AutoModel.from_pretrained(
        model_name, local_files_only=local_files_only, dtype=torch.float32
    )
    return AutoTokenizer.from_pretrained(model_name, local_files_only=local_files_only), network
