"""Learn the kernel of a Gaussian process over one task or many (Bonilla et al. 2007) in GPyTorch.

The likelihood is that of a batch of small blocks, each with a few far-apart weeks of every task.
That costs time in proportion to the rows, and leaves one exact solve for the end.
"""

import gpytorch
import numpy as np
import torch
from torch.nn.utils import parameters_to_vector

from modeling.flu.solvers.posterior import Kernel, Points, deal

BLOCK_ROWS = 50
FEWEST_BLOCK_WEEKS = 4
MOST_ROWS = 6000
LEAST_NOISE = 0.005
"""Keeps the exact solve well conditioned in single precision."""


class Prior(gpytorch.Module):
    """Starts from tasks that are much alike, and a function that is smooth and slow to drift."""

    def __init__(self, tasks: int, clusters: list[np.ndarray]) -> None:
        super().__init__()
        self.clusters = clusters
        self.inputs = torch.nn.ModuleList(
            gpytorch.kernels.RBFKernel(
                active_dims=columns.tolist(), lengthscale_constraint=_positive()
            ).initialize(lengthscale=5.0)
            for columns in clusters
        )
        self.log_scales = torch.nn.Parameter(torch.full((len(clusters),), -np.log(len(clusters))))
        factor = 0.2 * torch.eye(tasks)
        factor[:, 0] = 3.0
        self.tasks = gpytorch.kernels.IndexKernel(tasks, rank=tasks, var_constraint=_positive())
        self.tasks.initialize(covar_factor=factor, var=torch.ones(tasks))
        self.log_memory = torch.nn.Parameter(torch.tensor(4.5))
        self.log_noise = torch.nn.Parameter(torch.full((tasks,), -2.5))

    @property
    def noise(self) -> torch.Tensor:
        return self.log_noise.exp() + LEAST_NOISE

    def forward(
        self, x: torch.Tensor, task: torch.Tensor, era: torch.Tensor
    ) -> gpytorch.distributions.MultivariateNormal:
        terms = zip(self.log_scales.exp(), self.inputs, strict=True)
        inputs = sum(scale * kernel(x).to_dense() for scale, kernel in terms)
        member = torch.nn.functional.one_hot(task, len(self.log_noise)).to(x.dtype)
        tasks = member @ self.tasks.covar_matrix.to_dense() @ member.mT
        drift = torch.exp(-(era[..., None] - era[..., None, :]).abs() / self.log_memory.exp())
        covariance = inputs * tasks * drift + torch.diag_embed(self.noise[task])
        return gpytorch.distributions.MultivariateNormal(torch.zeros(task.shape), covariance)

    @torch.no_grad()
    def kernel(self) -> Kernel:
        return Kernel(
            clusters=self.clusters,
            lengths=np.array([kernel.lengthscale.item() for kernel in self.inputs]),
            scales=self.log_scales.exp().numpy(),
            tasks=self.tasks.covar_matrix.to_dense().numpy(),
            memory=self.log_memory.exp().item(),
            noise=self.noise.numpy(),
        )


def learn_kernel(
    points: Points,
    y: np.ndarray,
    week: np.ndarray,
    steps: int,
    pull: float,
    clusters: list[np.ndarray] | None = None,
) -> Kernel:
    """Maximise log likelihood − pull × ‖parameters − their start‖² by L-BFGS.

    `y` and the norm of `x` should be about 1.
    """
    tasks = int(points.task.max()) + 1
    blocks = _blocks(week, max(BLOCK_ROWS, FEWEST_BLOCK_WEEKS * tasks))
    x, task, era, targets = (
        torch.as_tensor(values[blocks]) for values in (points.x, points.task, points.era, y)
    )
    x = x.double()
    prior = Prior(tasks, clusters or [np.arange(points.x.shape[1])]).double()
    start = parameters_to_vector(prior.parameters()).detach()
    optimiser = torch.optim.LBFGS(prior.parameters(), max_iter=steps, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        moved = ((parameters_to_vector(prior.parameters()) - start) ** 2).sum()
        value = (pull * moved - prior(x, task, era).log_prob(targets).sum()) / targets.numel()
        value.backward()
        return value

    optimiser.step(loss)
    return prior.kernel()


def _positive() -> gpytorch.constraints.Positive:
    """Learnt on the log scale, where a step means the same at any size."""
    return gpytorch.constraints.Positive(transform=torch.exp, inv_transform=torch.log)


def _blocks(week: np.ndarray, size: int) -> np.ndarray:
    """(blocks, rows): row numbers."""
    count = max(len(week) // size, 1)
    blocks = deal(week, count)[: len(week) // count * count].reshape(count, -1)
    return blocks[: max(MOST_ROWS // size, 1)]
