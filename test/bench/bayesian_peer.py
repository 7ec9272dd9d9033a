"""Bayesian factors in Numba and float64, on one thread: Weft's model without attributes, by plain Gibbs sampling.

Run as `bayesian_peer.py TASK FOLDER SETTINGS` by bayesian.ts. It averages every draw's predictions of the test rows
exactly, and keeps no model, which only flatters its time. Compiling is not timed.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from numba import njit
from scipy import sparse

folder, settings = Path(sys.argv[2]), json.loads(sys.argv[3])
rng = np.random.default_rng(1)


def load(prefix):
    arrays = [np.load(folder / f"{prefix}{name}.npy") for name in ("values", "indices", "offsets")]
    return sparse.csr_matrix(tuple(arrays), shape=(len(arrays[2]) - 1, settings["items"]), dtype=np.float64)


@njit(fastmath=True)
def draw_rows(ratings, fixed, fixed_trust, drawn, precisions, noise, strength, rng):
    """Returns the sum of the squared errors, each times both sides' trust."""
    offsets, indices, values = ratings
    table, deviations, trust = drawn
    width, total = table.shape[1], 0.0
    for row in range(len(table)):
        columns = indices[offsets[row] : offsets[row + 1]]
        if len(columns) == 0:
            continue
        roots, lines = np.sqrt(fixed_trust[columns]), fixed[columns]
        targets = roots * (values[offsets[row] : offsets[row + 1]] - lines[:, -1])
        lines[:, -1] = 1
        lines *= roots[:, None]
        errors = targets - lines @ table[row]
        trust[row] = rng.gamma((strength + len(columns)) / 2, 2 / (strength + noise * errors @ errors))
        total += trust[row] * errors @ errors
        lower = np.linalg.cholesky(noise * trust[row] * (lines.T @ lines) + np.diag(precisions))
        step = noise * trust[row] * (errors @ lines) - precisions * deviations[row]
        for i in range(width):
            for j in range(i):
                step[i] -= lower[i, j] * step[j]
            step[i] /= lower[i, i]
        step += rng.standard_normal(width)
        for i in range(width - 1, -1, -1):
            step[i] /= lower[i, i]
            for j in range(i):
                step[j] -= lower[i, j] * step[i]
        table[row] += step
        deviations[row] += step
    return total


@njit(fastmath=True)
def draw_effects(features, effects, prior, deviations, precisions, rng):
    offsets, indices, values = features
    width = effects.shape[1]
    for feature in range(len(effects)):
        sums, squares = np.zeros(width), 0.0
        for entry in range(offsets[feature], offsets[feature + 1]):
            squares += values[entry] ** 2
            for at in range(width):
                sums[at] += values[entry] * deviations[indices[entry], at]
        variance = 1 / (precisions * squares + prior)
        step = variance * (precisions * sums - prior * effects[feature])
        step += np.sqrt(variance) * rng.standard_normal(width)
        effects[feature] += step
        for entry in range(offsets[feature], offsets[feature + 1]):
            for at in range(width):
                deviations[indices[entry], at] -= values[entry] * step[at]


def arrays_of(matrix):
    return matrix.indptr, matrix.indices, matrix.data


def draw_precisions(count, squares, prior_square):
    return rng.gamma((count + 1) / 2, 2 / (squares + prior_square))


class Side:
    def __init__(self, ratings, strength):
        width, start = settings["factors"] + 1, 10 * max(1, settings["factors"] / 16) ** 0.5
        counts, other_counts = ratings.getnnz(axis=1), ratings.getnnz(axis=0)
        self.ratings, self.strength, self.rated = ratings, strength, counts > 0
        activity = np.log1p(counts) - np.log1p(counts[self.rated]).mean()
        self.described = np.stack([np.ones(len(counts)), activity], axis=1)
        groups = [sparse.csr_matrix(column * self.rated) for column in self.described.T]
        if settings["ratedSets"]:
            sets = ratings.T.tocoo()
            scales = other_counts[sets.row] ** -0.25 * counts[sets.col] ** -0.5
            groups.append(sparse.csr_matrix((scales, (sets.row, sets.col)), shape=sets.shape))
        self.groups = [(group, np.zeros((group.shape[0], width)), np.full(width, start)) for group in groups]
        self.table, self.deviations = np.zeros((2, len(counts), width))
        self.trust, self.precisions = np.ones(len(counts)), np.full(width, start)

    def draw(self, other, noise):
        """Returns the noise's next precision."""
        drawn, ratings = (self.table, self.deviations, self.trust), arrays_of(self.ratings)
        squares = draw_rows(ratings, other.table, other.trust, drawn, self.precisions, noise, self.strength, rng)
        for features, effects, prior in self.groups:
            draw_effects(arrays_of(features), effects, prior, self.deviations, self.precisions, rng)
            prior[:] = draw_precisions(len(effects), (effects**2).sum(axis=0), 0.05)
        self.precisions = draw_precisions(self.rated.sum(), (self.deviations**2).sum(axis=0), 0.1)
        self.table[~self.rated] = self.described[~self.rated] @ np.vstack([group[1] for group in self.groups[:2]])
        return draw_precisions(self.ratings.nnz, squares, 1)


@njit(fastmath=True)
def add_predictions(sums, weight, rows, columns, users, items):
    for at in range(len(sums)):
        x, y = users[rows[at]], items[columns[at]]
        sums[at] += weight * ((x[:-1] * y[:-1]).sum() + x[-1] + y[-1])


def sample(draws):
    train, test = load(""), load("test-").tocoo()
    mean, deviation = train.data.mean(), train.data.std()
    train.data = (train.data - mean) / deviation
    users, items = Side(train, 8.0), Side(train.T.tocsr(), 30.0)
    noise, predictions = 2.0, np.zeros(test.nnz)
    for number in range(1, draws + 1):
        noise = items.draw(users, users.draw(items, noise))
        add_predictions(predictions, 2 * number / draws / (draws + 1), test.row, test.col, users.table, items.table)
    return np.sqrt(np.mean((mean + deviation * predictions - test.data) ** 2))


sample(1)
began, spent = time.perf_counter(), time.process_time()
rmse = sample(settings["iterations"] * settings["draws"])
print(json.dumps({"seconds": time.perf_counter() - began, "processor": time.process_time() - spent, "rmse": rmse}))
