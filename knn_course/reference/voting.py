"""What the neighbours predict."""

import numpy as np

POWERS = {"uniform": 0, "distance": 1, "distance_squared": 2}


class Ballots:
    """The neighbours of a block of queries, and how much each one's vote counts.

    Attributes
    ----------
    rows : ndarray of shape (n_queries, k)
        The neighbours' places in the training data. Nearest first, unless `power` is 0.
    weights : ndarray of shape (n_queries, k)
        1, 1/d or 1/d², with d in units of 2 ** `exponent`. Only the ratios matter.
    exponent : ndarray of shape (n_queries, 1)
    """

    def __init__(self, distances: np.ndarray, rows: np.ndarray, power: int) -> None:
        self.rows, self.power = rows, power
        self.weights = np.ones(rows.shape)
        self.exponent = np.zeros((len(rows), 1), dtype=int)
        if power:
            self._weigh(distances.clip(max=np.finfo(float).max))

    @np.errstate(divide="ignore", over="ignore", under="ignore")
    def _weigh(self, distances: np.ndarray) -> None:
        # 1/d² overflows for a tiny d, so each query's unit is about its nearest distance. A power
        # of two as the unit changes no rounding, so a tied vote stays tied.
        _, self.exponent = np.frexp(distances[:, :1])
        self.weights = 1 / np.ldexp(distances, -self.exponent) ** self.power
        matched = distances[:, 0] == 0  # Where there are exact matches, only they vote.
        self.weights[matched] = distances[matched] == 0

    def true_weights(self) -> np.ndarray:
        """The weights with d in the data's own units, wherever a float can hold them."""
        shift = -self.power * self.exponent
        return np.ldexp(self.weights, np.where(abs(shift) < 1022, shift, 0))

    def tally(self, codes: np.ndarray, n_classes: int) -> np.ndarray:
        """Add up the weight for each class, given each training row's class number."""
        boxes = codes[self.rows] + n_classes * np.arange(len(self.rows))[:, None]
        totals = np.bincount(boxes.ravel(), self.weights.ravel(), len(boxes) * n_classes)
        return totals.reshape(-1, n_classes)

    def running_tally(self, codes: np.ndarray, n_classes: int) -> np.ndarray:
        """The tally after 1, 2, ... k votes, with shape (k, n_queries, n_classes)."""
        n_queries, k = self.rows.shape
        votes = np.zeros((k, n_queries, n_classes))
        votes[np.arange(k), np.arange(n_queries)[:, None], codes[self.rows]] = self.weights
        return votes.cumsum(axis=0, out=votes)

    def mean(self, targets: np.ndarray) -> np.ndarray:
        """The weighted mean of the neighbours' targets."""
        if not self.power:  # These may come in any order. Add them up in one, to round alike.
            return targets[np.sort(self.rows)].mean(axis=1)
        return np.average(targets[self.rows], axis=1, weights=self.weights)

    def running_mean(self, targets: np.ndarray) -> np.ndarray:
        """The mean after 1, 2, ... k votes, with shape (k, n_queries)."""
        return ((self.weights * targets[self.rows]).cumsum(axis=1) / self.weights.cumsum(axis=1)).T
