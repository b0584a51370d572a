"""Linear regression, by least squares or by gradient descent."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import linalg
from sklearn.base import RegressorMixin
from sklearn.exceptions import ConvergenceWarning

from treecourse.data.encode import Column, encode_numbers
from treecourse.data.targets import encode_amounts, is_table, row_weights
from treecourse.learner import Learner, in_range

MAX_LEVELS = 1000
SOLVERS = ("least_squares", "gradient_descent")


class LinearRegression(RegressorMixin, Learner):
    """Predict `intercept_ + X @ coef_`, with the least mean squared error.

    A column of categories becomes a 0/1 term for each but its first. A gap, or a category not seen
    in training, counts as the mean of its term. `terms_` names the coefficients.

    Parameters
    ----------
    solver : "least_squares", or "gradient_descent", which starts from all zeros and keeps
        `cost_history_`, `coef_history_` and `intercept_history_`.
    learning_rate : the step, as a multiple of the gradient. None takes one that cannot diverge.
    max_iter : the most steps.
    tol : descent stops when the gradient is this small beside the first one. None takes every step.
    standardize : descend on terms with mean 0 and standard deviation 1, which is far quicker.
        The coefficients are given in the original units either way.
    fit_intercept : False makes the line pass through the origin.
    """

    _multi_output = True

    def __init__(
        self,
        solver: str = "least_squares",
        learning_rate: float | None = None,
        max_iter: int = 10_000,
        tol: float | None = 1e-10,
        standardize: bool = True,
        fit_intercept: bool = True,
    ) -> None:
        self.solver = solver
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.standardize = standardize
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if self.solver not in SOLVERS:
            raise ValueError(f"solver must be one of {', '.join(SOLVERS)}, not {self.solver!r}.")
        columns, numbers = encode_numbers(X)
        target, weights = encode_amounts(y, len(numbers)), row_weights(sample_weight, len(numbers))
        weights /= weights.sum()
        terms = _terms(numbers, columns)
        means = _fill_gaps(terms, weights)
        centre = means if self.fit_intercept else np.zeros_like(means)
        if self.solver == "least_squares":
            level = weights @ target * self.fit_intercept
            slopes = _least_squares(terms - centre, target - level, weights)
            path, costs = np.vstack([level - centre @ slopes, slopes])[None], None
        else:
            path, costs = self._descend(terms, centre, target, weights)

        path = path.transpose(0, 2, 1)  # [step, output, term], with the intercept first
        path = path if is_table(y) else path[:, 0]
        self.coef_, self.intercept_ = path[-1, ..., 1:], path[-1, ..., 0][()]
        self.coef_history_, self.intercept_history_ = path[..., 1:], path[..., 0]
        self.cost_history_ = _mean_squares(terms, target, path, weights) if costs is None else costs
        self.n_iter_, self.means_ = max(len(path) - 1, 1), means
        self.terms_ = [name for column in columns for name in _names(column)]
        self._remember(columns)
        return self

    def predict(self, X: Any) -> np.ndarray:
        terms = _terms(self.encoded(X), self.columns_)
        np.copyto(terms, self.means_, where=np.isnan(terms))
        return terms @ self.coef_.T + self.intercept_

    def _descend(
        self, terms: np.ndarray, centre: np.ndarray, target: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each step's intercept and slopes, and its mean squared error."""
        if not self.standardize:
            centre = np.zeros_like(centre)
        scale = _spread(terms - centre, weights) if self.standardize else np.ones_like(centre)
        design = np.c_[np.full(len(terms), float(self.fit_intercept)), (terms - centre) / scale]
        # The cost is a bowl: these three sums fix it, so a step need not visit the rows again.
        curvature, pull = design.T * weights @ design, design.T * weights @ target
        height = weights @ (target**2).sum(axis=1)
        rate = self.learning_rate
        if rate is None:
            rate = 0.5 / (np.linalg.eigvalsh(curvature)[-1] or 1.0)
        rate, max_iter = (
            in_range("learning_rate", rate, 0.0),
            in_range("max_iter", self.max_iter, 1),
        )
        flat = -1.0 if self.tol is None else in_range("tol", self.tol, 0.0) * 2 * np.abs(pull).max()

        path, costs = [np.zeros_like(pull)], []
        while True:
            gradient = 2 * (curvature @ path[-1] - pull)
            costs.append(max(height + np.vdot(path[-1], gradient / 2 - pull), 0.0))
            settled, diverged = np.abs(gradient).max() <= flat, costs[-1] > 1e30 * height
            if settled or diverged or len(path) > max_iter:
                break
            path.append(path[-1] - rate * gradient)
        if costs[-1] > costs[0]:
            advice = f"The cost is rising: learning_rate={rate:g} is too large."
            warnings.warn(advice, ConvergenceWarning, stacklevel=3)
        elif not settled and self.tol is not None:
            advice = f"The cost was still falling after {max_iter:,} steps. Raise max_iter."
            warnings.warn(advice, ConvergenceWarning, stacklevel=3)

        steps = np.array(path)
        steps[:, 1:] /= scale[:, None]
        steps[:, 0] -= centre @ steps[:, 1:]
        return steps, np.array(costs) / target.shape[1]


def _least_squares(terms: np.ndarray, target: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of equally good answers, as when two terms are copies, this is the shortest."""
    root = np.sqrt(weights)[:, None]
    terms *= root
    cutoff = max(terms.shape) * np.finfo(float).eps
    return linalg.lstsq(terms, target * root, cutoff, overwrite_a=True, check_finite=False)[0]


def _mean_squares(
    terms: np.ndarray, target: np.ndarray, path: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    fitted = (terms @ path[0, ..., 1:].T + path[0, ..., 0]).reshape(target.shape)
    return np.array([weights @ ((target - fitted) ** 2).mean(axis=1)])


def _spread(centred: np.ndarray, weights: np.ndarray) -> np.ndarray:
    spread = np.sqrt(weights @ centred**2)
    return np.where(spread > 0, spread, 1.0)


def _fill_gaps(terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Put each term's mean in its gaps, and return the means."""
    gaps = np.isnan(terms)
    terms[gaps] = 0
    known = weights @ ~gaps
    means = weights @ terms / np.where(known > 0, known, 1)
    # Rounding must not give a constant term a spread, which would then be scaled up.
    means = means.clip(terms.min(axis=0), terms.max(axis=0))
    np.copyto(terms, means, where=gaps)
    return means


def _terms(numbers: np.ndarray, columns: list[Column]) -> np.ndarray:
    if all(column.numeric for column in columns):
        return numbers.astype(np.float64)
    blocks = []
    for column, values in zip(columns, numbers.T[..., None], strict=True):
        if column.levels is not None:
            if len(column.levels) > MAX_LEVELS:
                raise ValueError(
                    f"Column {column.name!r} has {len(column.levels):,} categories, and the limit "
                    f"is {MAX_LEVELS:,}. Drop it, or group them."
                )
            values = np.where(
                np.isfinite(values), values == np.arange(1, len(column.levels)), np.nan
            )
        blocks.append(values)
    return np.hstack(blocks, dtype=np.float64)


def _names(column: Column) -> list[Any]:
    if column.levels is None:
        return [column.name]
    return [f"{column.name} = {level}" for level in column.levels[1:]]
