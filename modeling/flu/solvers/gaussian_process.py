"""Gaussian-process regression over one task or many (Bonilla et al. 2007), through GPyTorch.

cov(y, y′) = B[task, task′] × Σ_clusters scale × exp(−‖x − x′‖² / 2ℓ²) + noise[task] × δ

Hyperparameters are learnt on a batch of small blocks, each with a few far-apart weeks of every
task. That costs time in proportion to the rows, and leaves one exact solve for the end.
"""

import gpytorch
import numpy as np
import torch

from modeling.flu.solvers.posterior import Kernel

BLOCK_ROWS = 100
FEWEST_BLOCK_WEEKS = 4
MOST_ROWS = 6000
STEPS = 20
LEAST_NOISE = 1e-3


class _Prior(gpytorch.Module):
    def __init__(self, tasks: int, clusters: list[np.ndarray]) -> None:
        super().__init__()
        self.inputs = torch.nn.ModuleList(
            gpytorch.kernels.RBFKernel(active_dims=tuple(columns)) for columns in clusters
        )
        for kernel, columns in zip(self.inputs, clusters, strict=True):
            kernel.lengthscale = 3.0
        self.log_scales = torch.nn.Parameter(torch.full((len(clusters),), -np.log(len(clusters))))
        self.tasks = gpytorch.kernels.IndexKernel(tasks, rank=tasks)
        factor = 0.2 * torch.eye(tasks)
        factor[:, 0] = 1.5
        self.tasks.initialize(covar_factor=factor, var=torch.full((tasks,), 0.02))
        self.log_noise = torch.nn.Parameter(torch.full((tasks,), -2.5))

    @property
    def noise(self) -> torch.Tensor:
        return self.log_noise.exp() + LEAST_NOISE

    def forward(self, x: torch.Tensor, task: torch.Tensor) -> gpytorch.distributions.Distribution:
        scales = self.log_scales.exp()
        inputs = sum(
            s * kernel(x).to_dense() for s, kernel in zip(scales, self.inputs, strict=True)
        )
        member = torch.nn.functional.one_hot(task, len(self.log_noise)).to(x.dtype)
        tasks = member @ self.tasks.covar_matrix.to_dense() @ member.mT
        covariance = inputs * tasks + torch.diag_embed(self.noise[task])
        return gpytorch.distributions.MultivariateNormal(
            torch.zeros(task.shape), covariance, validate_args=False
        )


def learn_kernel(
    x: np.ndarray,
    y: np.ndarray,
    task: np.ndarray,
    week: np.ndarray,
    clusters: list[np.ndarray] | None = None,
) -> Kernel:
    """Maximise the marginal likelihood by L-BFGS. `y` and the norm of `x` should be about 1."""
    clusters = clusters or [np.arange(x.shape[1])]
    tasks = int(task.max()) + 1
    blocks = _blocks(week, max(BLOCK_ROWS, FEWEST_BLOCK_WEEKS * tasks))
    inputs, targets, members = (torch.as_tensor(values[blocks]) for values in (x, y, task))
    with torch.random.fork_rng():
        prior = _Prior(tasks, clusters).double()
    optimiser = torch.optim.LBFGS(prior.parameters(), max_iter=STEPS, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = -prior(inputs, members).log_prob(targets).sum() / targets.numel()
        value.backward()
        return value

    optimiser.step(loss)
    with torch.no_grad():
        return Kernel(
            clusters=clusters,
            lengths=np.array([kernel.lengthscale.item() for kernel in prior.inputs]),
            scales=prior.log_scales.exp().numpy(),
            tasks=prior.tasks.covar_matrix.to_dense().numpy(),
            noise=prior.noise.numpy(),
        )


def _blocks(week: np.ndarray, size: int) -> np.ndarray:
    """(blocks, rows): row numbers, with the weeks dealt out to the blocks in turn."""
    count = max(len(week) // size, 1)
    order = np.lexsort((week, week % count))
    blocks = order[: len(week) // count * count].reshape(count, -1)
    return blocks[: max(MOST_ROWS // size, 1)]
