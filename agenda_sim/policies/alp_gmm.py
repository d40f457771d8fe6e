"""Absolute learning progress with Gaussian mixtures, after Portelas et al. (2019)."""

import functools
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._offer import Offer
from agenda_sim.policies._teacher import Choice, Lesson, TeacherOptions, Vector, draw, teach

_GAUSSIANS = range(2, 11)
_RESULTS_KEPT = 2_048
_EM_STEPS = 10
_LEAST_VARIANCE = 1e-3
"""It keeps a Gaussian from shrinking onto one value of a whole-numbered feature."""
_FIT_GAP_SHARE, _LONGEST_FIT_GAP_STEPS = 0.1, 250_000
"""Fits are at least this share of the steps so far apart, so that they never take much time."""


class Options(TeacherOptions):
    """The keys of `[agenda.options]` that `alp-gmm` reads."""

    fit_episodes: int = Field(default=250, ge=20, le=_RESULTS_KEPT)
    """How many episodes pass between two fits, and how many results a fit uses."""
    random_share: float = Field(default=0.2, ge=0, le=1)
    """The share of random tasks."""


@Options.declared()
def alp_gmm(agenda: Agenda) -> None:
    """Draw tasks from the regions of the space in which the return is changing most."""
    options = Options.of(agenda)
    teach(agenda, ProgressMixture(agenda, Offer(agenda), options), options)


class ProgressMixture:
    """The paper's Algorithm 1: a mixture of Gaussians over points and their learning progress."""

    def __init__(self, agenda: Agenda, offer: Offer, options: Options) -> None:
        self._agenda, self._offer, self._options = agenda, offer, options
        self.results = RecentResults(len(offer.axes))
        self._episodes_since_fit = self._fitted_at = self._fits = 0
        self._means: Vector | None = None
        self._roots = np.zeros(0)
        """The Cholesky factor of each Gaussian's covariance, over the features alone."""
        self._regions: dict[str, float] = {}
        """The mean progress of the best Gaussians, for the screen."""

    def choose(self, count: int) -> Choice:
        if self._fit_is_due():
            self._fit()
        offer, rng = self._offer, self._agenda.rng
        if self._means is None:
            tasks = [offer.random_task() for _ in range(count)]
            return Choice(tasks, "tasks at random, until there are enough results for a fit")
        wanted = int(rng.binomial(count, 1 - self._options.random_share))
        progress = self._means[:, -1].clip(0)
        rows = draw(rng, progress, wanted)
        noise = self._roots[rows] @ rng.standard_normal((wanted, len(offer.axes), 1))
        drawn = map(offer.task_at, self._means[rows, :-1] + noise[:, :, 0])
        tasks = [task for task in drawn if task]
        randoms = count - len(tasks)
        reason = (
            f"{len(tasks)} tasks from the regions whose return changes most; {randoms} at random"
        )
        return Choice(tasks + [offer.random_task() for _ in range(randoms)], reason, self._regions)

    def learn(self, lesson: Lesson) -> None:
        self.results.add(self._offer.point_of(lesson.task), lesson.mean_return)
        self._episodes_since_fit += lesson.episodes

    def _fit_is_due(self) -> bool:
        steps = self._agenda.steps
        gap = min(_FIT_GAP_SHARE * steps, _LONGEST_FIT_GAP_STEPS)
        enough = self._episodes_since_fit >= self._options.fit_episodes
        possible = bool(self._offer.axes) and self.results.count > 2 * max(_GAUSSIANS)
        return enough and possible and steps - self._fitted_at >= gap

    def _fit(self) -> None:
        """The authors try 2 to 10 Gaussians at each fit. This tries the best and one more."""
        rows = self.results.last(self._options.fit_episodes)
        rows[:, -1] /= rows[:, -1].max() or 1.0
        counts = {_GAUSSIANS[self._fits * 4 % len(_GAUSSIANS)]}
        counts.add(len(_GAUSSIANS) // 2 + 1 if self._means is None else len(self._means))
        best = fit_mixture(rows, sorted(counts), int(self._agenda.rng.integers(2**31)))
        self._means, self._roots = best.means_, np.linalg.cholesky(best.covariances_[:, :-1, :-1])
        self._episodes_since_fit, self._fitted_at = 0, self._agenda.steps
        self._fits += 1
        self._regions = {
            f"around {task.name}": float(mean[-1])
            for mean in best.means_[(-best.means_[:, -1]).argsort()[:3]]
            if (task := self._offer.task_at(mean[:-1]))
        }


class RecentResults:
    """The last results: each a point, its return and its absolute learning progress."""

    def __init__(self, dimensions: int) -> None:
        self.count = 0
        self._points = np.zeros((dimensions, _RESULTS_KEPT))
        self._returns, self._progress = np.zeros(_RESULTS_KEPT), np.zeros(_RESULTS_KEPT)
        self._offsets = np.full(_RESULTS_KEPT, np.inf)
        """Half of each point's squared length, less a little that lets the latest win a tie."""

    def add(self, point: Vector, earned: float) -> None:
        """Keep a result. Its progress is the gap to the return of the nearest earlier one."""
        nearest = (self._offsets - point @ self._points).argmin()
        row = self.count % _RESULTS_KEPT
        self._progress[row] = abs(earned - self._returns[nearest]) if self.count else 0.0
        self._points[:, row], self._returns[row] = point, earned
        self._offsets[row] = point @ point / 2 - 1e-13 * self.count
        self.count += 1

    def last(self, count: int) -> Vector:
        """A row for each of the last results: its point, and then its progress."""
        rows = np.arange(max(0, self.count - count), self.count) % _RESULTS_KEPT
        return np.column_stack([self._points[:, rows].T, self._progress[rows]])


def fit_mixture(rows: NDArray[np.float64], counts: list[int], seed: int) -> Any:
    """The mixture with the lowest AIC among those with each of `counts` Gaussians."""
    from sklearn.exceptions import ConvergenceWarning  # scikit-learn takes a second to import
    from sklearn.mixture import GaussianMixture

    settings = {"reg_covar": _LEAST_VARIANCE, "max_iter": _EM_STEPS, "init_params": "k-means++"}
    with _threads().limit(limits=1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        fits = [GaussianMixture(k, random_state=seed, **settings).fit(rows) for k in counts]
        return min(fits, key=lambda fit: fit.aic(rows))


@functools.cache
def _threads() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
