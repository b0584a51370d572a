"""Linear regression, by least squares or by gradient descent."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.exceptions import ConvergenceWarning

from treecourse.data.encode import Column, encode_numbers
from treecourse.data.targets import encode_amounts, is_table, row_weights
from treecourse.learner import Learner, in_range, one_of

MAX_LEVELS = 1000

History = tuple[np.ndarray, np.ndarray, np.ndarray]  # the intercepts, slopes and cost at each step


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
        solvers = {"least_squares": self._least_squares, "gradient_descent": self._descend}
        solve = one_of("solver", self.solver, solvers)
        columns, numbers = encode_numbers(X)
        target, weights = encode_amounts(y, len(numbers)), row_weights(sample_weight, len(numbers))
        weights /= weights.sum()
        terms = _terms(numbers, columns)
        means = _fill_gaps(terms, weights)
        centre = means if self.fit_intercept else np.zeros_like(means)
        intercepts, slopes, self.cost_history_ = solve(terms, centre, target, weights)
        self.intercept_history_ = intercepts if is_table(y) else intercepts[:, 0]
        self.coef_history_ = slopes.transpose(0, 2, 1) if is_table(y) else slopes[..., 0]
        self.intercept_, self.coef_ = self.intercept_history_[-1], self.coef_history_[-1]
        self.n_iter_, self.means_ = max(len(slopes) - 1, 1), means
        self.terms_ = [name for column in columns for name in _names(column)]
        self._remember(columns)
        return self

    def predict(self, X: Any) -> np.ndarray:
        terms = _terms(self.encoded(X), self.columns_)
        np.copyto(terms, self.means_, where=np.isnan(terms))
        return terms @ self.coef_.T + self.intercept_

    def _least_squares(
        self, terms: np.ndarray, centre: np.ndarray, target: np.ndarray, weights: np.ndarray
    ) -> History:
        level, root = weights @ target * self.fit_intercept, np.sqrt(weights)[:, None]
        design, goal = terms - centre, (target - level) * root
        scale = _spread(design, weights)
        design *= root
        slopes = _solve(design, goal, scale)
        cost = ((design @ slopes - goal) ** 2).sum() / target.shape[1]
        return (level - centre @ slopes)[None], slopes[None], np.array([cost])

    def _descend(
        self, terms: np.ndarray, centre: np.ndarray, target: np.ndarray, weights: np.ndarray
    ) -> History:
        if not self.standardize:
            centre = np.zeros_like(centre)
        scale = _spread(terms - centre, weights) if self.standardize else np.ones_like(centre)
        ones = np.full(len(terms), float(self.fit_intercept))
        rows = np.c_[ones, (terms - centre) / scale, target] * np.sqrt(weights)[:, None]
        # A rotation keeps every sum of squares, and packs all the rows into one for each column.
        design, goal = np.hsplit(np.linalg.qr(rows, mode="r"), [1 + len(scale)])

        safe_rate = 0.5 / (np.linalg.norm(design, 2) ** 2 or 1.0)
        given = self.learning_rate
        rate = safe_rate if given is None else in_range("learning_rate", given, 0.0)
        max_iter = in_range("max_iter", self.max_iter, 1)
        first_slope = np.abs(2 * design.T @ goal).max()
        flat = -1.0 if self.tol is None else in_range("tol", self.tol, 0.0) * first_slope

        path, costs = [np.zeros((design.shape[1], goal.shape[1]))], []
        while True:
            errors = design @ path[-1] - goal
            gradient = 2 * design.T @ errors
            costs.append(np.vdot(errors, errors) / goal.shape[1])
            settled, diverged = np.abs(gradient).max() <= flat, costs[-1] > 1e30 * costs[0]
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
        slopes = steps[:, 1:] / scale[:, None]
        return steps[:, 0] - centre @ slopes, slopes, np.array(costs)


def _solve(design: np.ndarray, goal: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """On a common scale, a column of small numbers is not mistaken for rounding error."""
    low = high = 0.0
    if 0 < len(scale) < len(design):
        gram = design.T @ design / scale / scale[:, None]
        low, high = np.linalg.eigvalsh(gram)[[0, -1]]
    if low > 1e-6 * high:  # the normal equations are much quicker, but lose twice the digits
        inverse = np.linalg.inv(gram) / scale / scale[:, None]
        slopes = inverse @ (design.T @ goal)
        return slopes + inverse @ (design.T @ (goal - design @ slopes))  # which this wins back
    cutoff = max(design.shape) * np.finfo(float).eps
    slopes, _, rank, _ = np.linalg.lstsq(design / scale, goal, cutoff)
    if rank < len(scale):  # many answers are equally good: take the shortest, as is usual
        shortest = np.linalg.lstsq(design, goal, cutoff)
        if shortest[2] == rank:
            return shortest[0]
    return slopes / scale[:, None]


def _spread(centred: np.ndarray, weights: np.ndarray) -> np.ndarray:
    spread = np.sqrt(np.einsum("i,ij,ij->j", weights, centred, centred))
    return np.where(spread > 0, spread, 1.0)


def _fill_gaps(terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Put each term's mean in its gaps, and return the means."""
    gaps, low, high = np.isnan(terms), np.fmin.reduce(terms), np.fmax.reduce(terms)
    terms[gaps] = 0
    known = weights @ ~gaps
    means = weights @ terms / np.where(known > 0, known, 1)
    # Rounding must not give a constant term a spread, which would then be scaled up.
    means = np.where(low == high, low, means)
    np.copyto(terms, means, where=gaps)
    return means


def _terms(numbers: np.ndarray, columns: list[Column]) -> np.ndarray:
    if all(column.numeric for column in columns):
        return numbers.astype(np.float64)
    widths = [len(_names(column)) for column in columns]
    for column, width in zip(columns, widths, strict=True):
        if width >= MAX_LEVELS:
            raise ValueError(
                f"Column {column.name!r} has {width + 1:,} categories, and the limit "
                f"is {MAX_LEVELS:,}. Drop it, or group them."
            )
    terms = np.empty((sum(widths), len(numbers)))
    blocks = np.split(terms, np.cumsum(widths)[:-1])
    for column, values, block in zip(columns, numbers.T, blocks, strict=True):
        if column.numeric:
            block[:] = values
        else:
            np.equal(values, np.arange(1, len(block) + 1)[:, None], out=block)
            block[:, ~np.isfinite(values)] = np.nan
    return terms.T


def _names(column: Column) -> list[Any]:
    if column.levels is None:
        return [column.name]
    return [f"{column.name} = {level}" for level in column.levels[1:]]
