"""The MTGP's fit beside GPyTorch's Hadamard tutorial recipe: python -m benchmarks.flu_mtgp DATA

Both get the same rows and queries of 10 regions × 5 years, on one thread, and estimate the season
that follows. Ours is timed whole, with its choice of queries and its intervals.
"""

import argparse
import resource
import time
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import gpytorch
import numpy as np
import pandas as pd
import torch

from benchmarks.flu_studies import REGIONS, read
from modeling.flu.backtest import backtest, scores
from modeling.flu.catalog import Settings
from modeling.flu.data import FluData
from modeling.flu.models import mten, mtgp
from modeling.flu.nowcast import fit
from modeling.flu.search_model import Fitted
from modeling.flu.search_tasks import Tasks
from modeling.flu.studies.trials import only

SETTINGS = Settings("mtgp", train_years=5)
SEASON = pd.Timestamp("2015-09-01"), pd.Timestamp("2016-08-31")


class Hadamard(gpytorch.models.ExactGP):
    def __init__(self, x: torch.Tensor, task: torch.Tensor, y: torch.Tensor) -> None:
        super().__init__((x, task), y, gpytorch.likelihoods.GaussianLikelihood())
        self.constant = gpytorch.means.ConstantMean()
        self.inputs = gpytorch.kernels.RBFKernel()
        self.tasks = gpytorch.kernels.IndexKernel(num_tasks=int(task.max()) + 1, rank=1)

    def forward(self, x: torch.Tensor, task: torch.Tensor) -> gpytorch.distributions.Distribution:
        covariance = self.inputs(x).mul(self.tasks(task))
        return gpytorch.distributions.MultivariateNormal(self.constant(x), covariance)


@dataclass
class Tutorial:
    """50 Adam steps on all rows, in place of `mtgp.regress`."""

    seconds: float = 0

    def __call__(self, tasks: Tasks) -> Fitted:
        self.queries = mten.choose_queries(tasks)
        x, task = self.rows(tasks.x, tasks.seen)
        y = torch.tensor(tasks.y[tasks.seen], dtype=torch.float32)
        started = time.process_time()
        self.model = Hadamard(x, task, y)
        likelihood = gpytorch.mlls.ExactMarginalLogLikelihood(self.model.likelihood, self.model)
        optimiser = torch.optim.Adam(self.model.parameters(), lr=0.1)
        for _ in range(50):
            optimiser.zero_grad()
            (-likelihood(self.model(x, task), y)).backward()
            optimiser.step()
        self.model.eval()
        self.seconds = time.process_time() - started
        return self, np.zeros(tasks.y.shape)  # It has no intervals to calibrate.

    def rows(self, x: np.ndarray, wanted: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        inputs = torch.tensor(mtgp.inputs(x, self.queries)[wanted], dtype=torch.float32)
        return inputs, torch.tensor(np.nonzero(wanted)[1][:, None])

    def predict(self, x: np.ndarray) -> np.ndarray:
        with torch.no_grad(), gpytorch.settings.skip_posterior_variances():
            means = self.model(*self.rows(x, np.ones(x.shape[:2], bool))).mean
        return means.numpy().reshape(x.shape[:2])


def seconds_to_fit(data: FluData, settings: Settings, until: pd.Timestamp) -> float:
    started = time.process_time()
    fit(data, settings, until)
    return time.process_time() - started


def fifty_places(data: FluData) -> FluData:
    """Five noisy copies of each region, with the first year's searches repeated to make ten."""
    rng = np.random.default_rng(0)
    early = data.searches[:52].shift(-52, freq="W-SAT")
    searches = pd.concat([early, data.searches])
    reports, columns = [], []
    for copy in range(5):
        names = {region: f"{region}-{copy}" for region in REGIONS}
        ili = data.reports.ili_percent * rng.lognormal(0, 0.1, len(data.reports))
        reports.append(data.reports.assign(ili_percent=ili).replace({"location": names}))
        columns.append(searches.rename(columns=names) * rng.lognormal(0, 0.1, searches.shape))
    return FluData(pd.concat(reports), pd.concat(columns, axis=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds flu/us_regions")
    data = only(read(parser.parse_args().data / "flu/us_regions"), REGIONS)
    torch.set_num_threads(1)
    torch.manual_seed(0)

    mae = scores(backtest(data, SETTINGS, *SEASON), data.reports)["mae"]
    ours = min(seconds_to_fit(data, SETTINGS, SEASON[0]) for _ in range(3))
    print(f"Bellwether: {ours:.2f} s of CPU, MAE {mae:.3f}")

    large = seconds_to_fit(fifty_places(data), Settings("mtgp", 10), data.searches.index[-1])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"50 places × 10 years: {large:.1f} s of CPU, {peak:.1f} GB at the peak", flush=True)

    with patch.object(mtgp, "regress", Tutorial()) as tutorial:
        mae = scores(backtest(data, SETTINGS, *SEASON), data.reports)["mae"]
    print(f"Tutorial: {tutorial.seconds:.1f} s of CPU, MAE {mae:.3f}")
    print(f"Bellwether fits {tutorial.seconds / ours:.0f}× faster")


if __name__ == "__main__":
    main()
