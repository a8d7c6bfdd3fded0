"""The torch side of the encoder: a linear head on mean-pooled states, trained end to end."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from modeling.progress import Progress, silent, within
from modeling.text.base import Examples
from modeling.text.pretrained import Pretrained
from modeling.text.tokens import tidy

EPOCHS = 6
EPOCHS_HELD_OUT = 4
BATCH_SIZE = 16
LEARNING_RATE = 1e-4
HEAD_LEARNING_RATE = 1e-3
PROBE_SIZE = 500
PROBE_COST = 3
LABEL_SMOOTHING = 0.05
TOKEN_DROPOUT = 0.05


@contextmanager
def _one_thread() -> Iterator[None]:
    """Small batches gain little from more, crawl on a busy machine, and round differently."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class Tuner:
    """A pretrained network and its head. Everything learns but the word table."""

    def __init__(self, model_name: str, label_count: int, progress: Progress = silent) -> None:
        self.base = Pretrained(model_name, progress)
        config = self.base.network.config
        self.head = torch.nn.Linear(config.hidden_size, label_count, device=self.base.device)
        # The word table is most of the bytes, and training it would move only the words
        # of the examples, away from their counterparts in other languages.
        self.base.network.get_input_embeddings().requires_grad_(False)
        self.body = {n: t for n, t in self.base.network.named_parameters() if t.requires_grad}

    @property
    def trained(self) -> dict[str, torch.Tensor]:
        return self.body | dict(self.head.named_parameters(prefix="head"))

    def export(self) -> dict[str, np.ndarray]:
        return {name: t.detach().cpu().half().numpy() for name, t in self.trained.items()}

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        for name, tensor in self.trained.items():
            tensor.data = torch.tensor(arrays[name]).to(tensor)

    def scores(self, texts: np.ndarray, progress: Progress = silent) -> np.ndarray:
        vectors = torch.from_numpy(self.base.encode(_readable(texts), progress))
        with torch.inference_mode():
            return self.head(vectors.to(self.base.device)).cpu().numpy().astype(float)

    @_one_thread()
    def train(
        self, examples: Examples, held_out: np.ndarray, seed: int, progress: Progress
    ) -> np.ndarray:
        """Fine-tune, and return the scores of the held-out examples from before they were seen.

        They join in for the last epochs, so calibrating costs neither labels nor a second fit.
        An example's weight is its chance of being shown in an epoch.
        """
        rng = np.random.default_rng(seed)
        shown = rng.random((EPOCHS, len(examples))) < examples.weights
        shown[:EPOCHS_HELD_OUT, held_out] = False
        self._probe(examples[rng.permutation(np.flatnonzero(shown[0]))[:PROBE_SIZE]])

        tokens = self.base.tokenize(_readable(examples.texts))
        lengths = np.array([len(ids) for ids in tokens])
        rates = examples.targets.mean(axis=0)
        smoothed = examples.targets + LABEL_SMOOTHING * (rates - examples.targets)
        targets = torch.tensor(smoothed, dtype=torch.float32, device=self.base.device)
        epochs = [_batches(np.flatnonzero(rows), lengths, rng) for rows in shown]
        steps = self._descend(sum(map(len, epochs)))
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            for epoch, batches in enumerate(epochs):
                if epoch == EPOCHS_HELD_OUT:
                    unseen = self.scores(examples.texts[held_out])
                report = within(progress, epoch / EPOCHS, (epoch + 1) / EPOCHS)
                self.base.network.train()
                for done, rows in enumerate(batches):
                    report(done / len(batches), f"Fine-tuning, pass {epoch + 1} of {EPOCHS}")
                    scores = self.head(self.base.pool([_thin(tokens[row], rng) for row in rows]))
                    loss = torch.nn.functional.binary_cross_entropy_with_logits(
                        scores, targets[rows], reduction="sum"
                    )
                    (loss / BATCH_SIZE).backward()
                    next(steps)
                self.base.network.eval()
        return unseen

    def _probe(self, examples: Examples) -> None:
        """Start the head at a logistic fit, as a random one would first wreck the features."""
        vectors = self.base.encode(_readable(examples.texts))
        penalty = PROBE_COST / (vectors**2).sum(axis=1).mean()
        with torch.no_grad():
            self.head.weight.zero_()
            for label, target in enumerate(examples.targets.T):
                if 0 < target.sum() < len(target):
                    line = LogisticRegression(C=penalty, max_iter=500).fit(vectors, target)
                    self.head.weight[label] = torch.from_numpy(line.coef_[0])
                    self.head.bias[label] = float(line.intercept_[0])
                else:
                    self.head.bias[label] = 5.0 if target.any() else -5.0

    def _descend(self, steps: int) -> Iterator[None]:
        """AdamW steps, at a rate that rises for the first tenth and then falls to zero."""
        optimizer = torch.optim.AdamW(
            [
                {"params": list(self.body.values()), "lr": LEARNING_RATE},
                {"params": list(self.head.parameters()), "lr": HEAD_LEARNING_RATE},
            ],
            fused=True,
        )
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min(10 * (step + 1), (steps - step) / 0.9) / steps
        )
        while True:
            torch.nn.utils.clip_grad_norm_(self.trained.values(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            yield


def _readable(texts: np.ndarray) -> list[str]:
    return [tidy(text, mention="@", link="http") for text in texts]


def _batches(rows: np.ndarray, lengths: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Batches of like length, so that little time goes on padding, in random order."""
    rows = rows[np.argsort(lengths[rows] + rng.uniform(0, 3, len(rows)))]
    return [rows[i : i + BATCH_SIZE] for i in rng.permutation(range(0, len(rows), BATCH_SIZE))]


def _thin(tokens: list[int], rng: np.random.Generator) -> list[int]:
    """Leave a few tokens out, so that no example is learnt by heart. The end marks stay."""
    kept = rng.random(len(tokens)) >= TOKEN_DROPOUT
    kept[:1] = kept[-1:] = True
    return np.compress(kept, tokens).tolist()
