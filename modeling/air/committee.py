"""Small neural networks, pooled over places, each trained without one fold of the days."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from modeling.air.panel import Array
from modeling.progress import Progress

LAYERS = (64, 32)
BATCH_SIZE = 256
SCHEDULE = ((0.004, 8), (0.0005, 4))
"""The learning rate and the number of epochs of each stage."""
PENALTY = 50


@dataclass(frozen=True)
class Committee:
    """Each layer's weights and biases, stacked over the members."""

    weights: list[Array]
    biases: list[Array]

    @classmethod
    def train(
        cls, inputs: Array, target: Array, folds: Array, seed: int, progress: Progress
    ) -> "Committee":
        """`inputs` is day × place × variable, `target` day × place, and `folds` numbers days."""
        members, count = [], folds.max() + 1
        for fold in range(count):
            progress(fold / count, f"Training network {fold + 1} of {count}")
            rows = ~np.isnan(target) & (folds != fold)[:, None]
            members.append(_train(inputs[rows], target[rows], seed + fold))
        return cls(
            [np.stack(layer) for layer in zip(*(each.coefs_ for each in members), strict=True)],
            [
                np.stack(layer)
                for layer in zip(*(each.intercepts_ for each in members), strict=True)
            ],
        )

    def predict(self, inputs: Array, folds: Array | int) -> Array:
        """Each day from the member that left out its fold. Fold -1 is the mean of them all."""
        signal = inputs.reshape(1, -1, inputs.shape[2])
        for weights, biases in zip(self.weights, self.biases, strict=True):
            output = signal @ weights + biases[:, None]
            signal = np.maximum(output, 0)
        answers = output.reshape(-1, *inputs.shape[:2])
        return np.vstack([answers, answers.mean(axis=0)[None]])[folds, np.arange(len(inputs))]


def _train(inputs: Array, target: Array, seed: int) -> MLPRegressor:
    network = MLPRegressor(
        hidden_layer_sizes=LAYERS,
        alpha=PENALTY / np.sqrt(len(target)),
        batch_size=min(BATCH_SIZE, len(target) // 8 + 1),
        warm_start=True,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fixed epochs
        for learning_rate, epochs in SCHEDULE:
            network.set_params(learning_rate_init=learning_rate, max_iter=epochs)
            network.fit(inputs, target.astype(inputs.dtype))
    return network
