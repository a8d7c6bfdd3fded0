"""LSTM training beside a plain PyTorch loop: python -m benchmarks.air_lstm DATA/air/us10

Both train the same networks on the same rows, on one thread.
"""

import argparse
import math
import resource
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any
from unittest.mock import patch

import torch
from torch.utils.data import DataLoader, TensorDataset

from benchmarks.air_data import read, window
from modeling.air import network
from modeling.air.backtest import backtest, scores
from modeling.air.catalog import POLLUTANTS, Settings
from modeling.air.data import AirData
from modeling.progress import Progress

PATIENCE = 5
MOST_EPOCHS = 100


class PlainLoop:
    """Adam at its defaults, batches of 32, and early stopping on the validation loss."""

    def __init__(self) -> None:
        self.seconds_to_best = 0.0

    def __call__(
        self,
        shape: network.Shape,
        training: network.Examples,
        validation: network.Examples,
        seed: int,
        progress: Progress,
    ) -> network.Weights:
        began = time.process_time()
        with network.session(seed) as device:
            model = network.Network(shape).to(device)
            optimiser = torch.optim.Adam(model.parameters())
            batches = DataLoader(TensorDataset(*training.tensors(device)), 32, shuffle=True)
            least_loss, best_epoch = math.inf, 0
            for epoch in range(MOST_EPOCHS):
                model.train()
                for batch in batches:
                    optimiser.zero_grad()
                    network.loss(model, *batch).backward()
                    optimiser.step()
                with torch.no_grad():
                    loss = network.loss(model.eval(), *validation.tensors(device)).item()
                if loss < least_loss:
                    least_loss, best_epoch, best = loss, epoch, network.weights_of(model)
                    to_best = time.process_time() - began
                elif epoch - best_epoch >= PATIENCE:
                    break
        self.seconds_to_best += to_best
        return best


def measure(data: AirData, model: str, train: Callable[..., Any]) -> tuple[float, float]:
    """CPU seconds inside `train`, and the mean F1, over the three pollutants."""
    seconds, f1s = [], []

    def timed(*arguments: Any) -> network.Weights:
        began = time.process_time()
        weights = train(*arguments)
        seconds.append(time.process_time() - began)
        return weights

    with patch.object(network, "train", timed):
        for pollutant in POLLUTANTS:
            predictions = backtest(data, pollutant, Settings(model), **window(data))
            f1s.append(scores(predictions, data, pollutant)["f1"] or 0)
    return sum(seconds), mean(f1s)


def compare(data: AirData, model: str) -> None:
    torch.optim.Adam([torch.zeros(1)])  # torch imports much of itself on first use
    seconds, f1 = measure(data, model, network.train)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"ours:       {seconds:5.0f} s, mean F1 {f1:.3f}, peak memory {peak_mb:.0f} MB")
    plain = PlainLoop()
    plain_seconds, plain_f1 = measure(data, model, plain)
    print(f"plain loop: {plain_seconds:5.0f} s, mean F1 {plain_f1:.3f}")
    print(f"{plain_seconds / seconds:.1f}× faster to the end of training")
    print(f"{plain.seconds_to_best / seconds:.1f}× faster to the plain loop's best epoch")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds monitors, weather and queries as CSV")
    parser.add_argument("--model", default="dl-lstm", choices=["lstm", "lstm-embed", "dl-lstm"])
    options = parser.parse_args()
    compare(read(options.folder), options.model)
