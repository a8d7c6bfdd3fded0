"""Each solver beside an answer reached another way."""

import numpy as np
import pytest
import torch
from scipy.optimize import least_squares, minimize
from scipy.signal import lfilter
from scipy.special import huber
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import ElasticNet

from modeling.flu.models import gft
from modeling.flu.models.cluster_gp import cluster
from modeling.flu.solvers import posterior
from modeling.flu.solvers.arma import Arma, fit_arma
from modeling.flu.solvers.gaussian_process import Prior, learn_kernel
from modeling.flu.solvers.group_net import group_net
from modeling.flu.solvers.posterior import Kernel, Points, condition
from modeling.flu.solvers.robust import huber_ridge


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def regression(rng, rows):
    x = rng.normal(size=(rows, 5)) + rng.normal(size=(rows, 1))
    return x, x @ [2, -1, 0, 0, 0.5] + rng.normal(0, 0.3, rows)


def solve_net(tasks, lasso, ridge):
    grams = np.array([x.T @ x / len(y) for x, y in tasks])
    moments = np.array([x.T @ y / len(y) for x, y in tasks])
    return group_net(grams, moments, np.array(lasso), np.array(ridge), tolerance=1e-9)


def test_one_task_is_scikit_learns_elastic_net_at_each_point_of_the_grid(rng):
    x, y = regression(rng, 40)
    grid = solve_net([(x, y)], lasso=[0.3, 0.01], ridge=[0.1, 0.5])
    for weights, lasso, ridge in zip(grid[0].T, [0.3, 0.01], [0.1, 0.5], strict=True):
        net = ElasticNet(lasso + ridge, l1_ratio=lasso / (lasso + ridge), fit_intercept=False)
        np.testing.assert_allclose(weights, net.set_params(tol=1e-12).fit(x, y).coef_, atol=1e-6)
    assert 0 < np.count_nonzero(grid[0, :, 0]) < 5


def test_tasks_with_their_own_rows_reach_a_general_optimisers_minimum(rng):
    tasks = [regression(rng, rows) for rows in (30, 12, 50)]

    def objective(flat):
        weights = flat.reshape(3, 5)
        error = sum(((y - x @ w) ** 2).mean() for (x, y), w in zip(tasks, weights, strict=True))
        return error / 2 + 0.6 * np.sqrt((weights**2).sum(0) + 1e-12).sum() + 0.025 * flat @ flat

    weights = solve_net(tasks, lasso=[0.6], ridge=[0.05])[..., 0]
    np.testing.assert_allclose(weights.ravel(), minimize(objective, np.ones(15)).x, atol=1e-3)
    assert set(np.count_nonzero(weights, axis=0)) == {0, 3}


def test_the_robust_fit_reaches_a_general_optimisers_minimum(rng):
    x, y = regression(rng, 60)
    y[:5] += 30
    weights = rng.uniform(0.5, 2, 60)
    best = minimize(lambda w: weights @ (2 * huber(0.2, y - x @ w)) + 0.7 * w @ w, np.zeros(5)).x
    np.testing.assert_allclose(huber_ridge(x, y, weights, 0.7, 0.2, steps=200), best, atol=1e-4)


def test_the_gft_line_is_least_squares_on_the_reported_weeks(rng):
    x, y = rng.normal(size=(2, 20, 1))
    y[:4] = np.nan
    intercept, slope = gft.line(x, y)
    np.testing.assert_allclose([*slope, *intercept], np.polyfit(x[4:, 0], y[4:, 0], 1))


def test_queries_of_one_shape_share_a_cluster_whatever_their_size(rng):
    shapes = rng.normal(size=(30, 2))
    clusters = cluster(shapes[:, [0, 1, 0, 1]] * [1, 2, 50, 0.1], seed=0)
    assert sorted(map(list, clusters)) == [[0, 2], [1, 3]]


KERNEL = Kernel(
    clusters=[np.array([0, 2]), np.array([1])],
    lengths=np.array([1.5, 0.7]),
    scales=np.array([1.0, 0.4]),
    tasks=np.array([[1.0, 0.6], [0.6, 2.0]]),
    memory=5.0,
    noise=np.array([0.1, 0.3]),
)


def scatter(rng, rows):
    return Points(rng.normal(size=(rows, 3)), np.arange(rows) % 3 // 2, rng.integers(0, 3, rows))


def by_definition(kernel, first, second):
    terms = zip(kernel.clusters, kernel.lengths, kernel.scales, strict=True)
    inputs = sum(s * RBF(length)(first.x[:, c], second.x[:, c]) for c, length, s in terms)
    drift = np.exp(-np.abs(np.subtract.outer(first.era, second.era)) / kernel.memory)
    return inputs * drift * kernel.tasks[np.ix_(first.task, second.task)]


def noisy(kernel, points):
    return by_definition(kernel, points, points) + np.diag(kernel.noise[points.task])


def closed_form(points, y, new):
    return by_definition(KERNEL, new, points) @ np.linalg.solve(noisy(KERNEL, points), y)


def test_the_posterior_and_its_held_out_estimates_match_the_closed_form(rng):
    points, new, y, fold = scatter(rng, 30), scatter(rng, 6), rng.normal(size=30), np.arange(30) % 3
    fitted, held_out = condition(KERNEL, points, y, np.arange(30), fold)
    np.testing.assert_allclose(fitted.mean(new), closed_form(points, y, new))
    refitted = closed_form(points[fold != 1], y[fold != 1], points[fold == 1])
    np.testing.assert_allclose(held_out[fold == 1], refitted)


def test_too_many_rows_give_the_mean_of_exact_posteriors_on_alternate_weeks(rng, monkeypatch):
    monkeypatch.setattr(posterior, "MOST_EXACT_ROWS", 20)
    points, new, y, week = scatter(rng, 40), scatter(rng, 6), rng.normal(size=40), np.arange(40)
    fitted, _ = condition(KERNEL, points, y, week, week // 10)
    halves = [closed_form(points[week % 2 == half], y[half::2], new) for half in (0, 1)]
    np.testing.assert_allclose(fitted.mean(new), np.mean(halves, axis=0))


def test_gpytorch_scores_the_kernel_that_the_posterior_uses(rng):
    points, y = scatter(rng, 12), rng.normal(size=12)
    prior = Prior(2, KERNEL.clusters).double()
    for parameter in prior.parameters():
        parameter.data += torch.as_tensor(rng.normal(0, 0.5, parameter.shape))
    ours = prior(*map(torch.as_tensor, (points.x, points.task, points.era)))
    expected = multivariate_normal(cov=noisy(prior.kernel(), points)).logpdf(y)
    assert ours.log_prob(torch.as_tensor(y)).item() == pytest.approx(expected)


def test_with_no_pull_one_task_learns_scikit_learns_curve(rng):
    x, zeros = rng.uniform(-4, 4, (60, 1)), np.zeros(60, int)
    points, y, week = (
        Points(x, zeros, zeros),
        np.sin(x[:, 0]) + rng.normal(0, 0.2, 60),
        np.arange(60),
    )
    kernel = learn_kernel(points, y, week, steps=60, pull=0)
    theirs = GaussianProcessRegressor(1.0 * RBF(), alpha=kernel.noise[0]).fit(x, y)
    assert kernel.lengths[0] == pytest.approx(theirs.kernel_.k2.length_scale, rel=0.01)
    fitted, _ = condition(kernel, points, y, week, week // 20)
    np.testing.assert_allclose(fitted.mean(points), theirs.predict(x), atol=1e-3)


def test_the_arma_fit_agrees_with_conditional_least_squares(rng):
    outside, shocks = rng.normal(size=(2, 1500))
    ar = [1, -0.6, 0, 0, -0.2]
    y = lfilter([1, 0.4], ar, shocks) + lfilter([0.8], ar, outside)

    def errors(w):
        return lfilter([1], [1, w[2]], lfilter([1, -w[0], 0, 0, -w[1]], [1], y) - w[3] * outside)

    regressors = outside[:, None, None]
    model = fit_arma(y[:, None], regressors, np.array([1, 4]), np.array([1]), penalty=1e-6)
    np.testing.assert_allclose(model.weights[0], least_squares(errors, np.zeros(4)).x, atol=0.03)
    np.testing.assert_allclose(
        y - model.run(y[:, None], regressors)[:, 0], errors(model.weights[0])
    )


def test_an_autoregression_decays_through_a_gap_as_its_error_grows():
    model = Arma(np.array([1]), np.array([1]), np.array([[0.5, 0]]))
    forecasts = model.run(np.array([[8], [np.nan], [np.nan], [np.nan]]), np.empty((4, 1, 0)))
    assert forecasts[:, 0].tolist() == [0, 4, 2, 1]
    np.testing.assert_allclose(model.error_growth(3)[:, 0] ** 2, [1, 1.25, 1.3125])


def test_an_explosive_autoregression_is_damped():
    model = Arma(np.array([1]), np.array([1]), np.array([[1.25, 0, 3], [0.5, 0, 3]]))
    np.testing.assert_allclose(model.stable().weights, [[1, 0, 3], [0.5, 0, 3]])
