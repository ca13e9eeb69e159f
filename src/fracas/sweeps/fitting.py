"""Fits prices to the scores of fights, so that forces of equal price come out even.

The model: the log of a force's odds is its lead in price, over the two forces' total price, times some steepness.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_MOST_STEPS = 60
_CLOSE_ENOUGH = 1e-6
# Keeps the fit finite where one force always wins.
_RIDGE = 1e-4


@dataclass(frozen=True)
class Fights:
    """A row for each fight: how many of each item the two forces have, and the first one's score."""

    first: Floats
    second: Floats
    scores: Floats

    def resampled(self, random: np.random.Generator) -> "Fights":
        rows = random.integers(len(self.scores), size=len(self.scores))
        return Fights(self.first[rows], self.second[rows], self.scores[rows])


class Model:
    def __init__(self, weights: Floats, is_unit: NDArray[np.bool_]) -> None:
        #: In proportion to the prices.
        self.weights, self._is_unit = weights, is_unit

    def leads(self, first: Floats, second: Floats) -> Floats:
        """The log of the first forces' odds."""
        return self._terms(first, second) @ self.weights

    def scores(self, first: Floats, second: Floats) -> Floats:
        scores: Floats = (1 + np.tanh(self.leads(first, second) / 2)) / 2
        return scores

    def _terms(self, first: Floats, second: Floats) -> Floats:
        both, mean = first + second, self.weights[self._is_unit].mean()
        heads = both @ self._is_unit
        # A total is counted in average units, and kept well above 0 even where some prices are not.
        totals = np.maximum(both @ self.weights / mean, heads / 4) if mean > 0 else heads
        terms: Floats = (first - second) / totals[:, None]
        return terms

    def fitted(self, fights: Fights) -> "Model":
        """Logistic regression by Newton's method from these weights, with the totals brought up to date each step."""
        model, ridge = self, _RIDGE * np.eye(len(self.weights))
        for _ in range(_MOST_STEPS):
            terms, expected = model._terms(fights.first, fights.second), model.scores(fights.first, fights.second)
            curvature = terms.T @ (terms * (expected * (1 - expected))[:, None]) + ridge
            step = np.linalg.solve(curvature, terms.T @ (fights.scores - expected) - ridge @ model.weights)
            size = max(1.0, np.abs(model.weights).max())
            model = Model(model.weights + step / max(1.0, np.abs(step).max() / size), self._is_unit)
            if np.abs(step).max() < _CLOSE_ENOUGH * size:
                break
        return model
