"""The notebook that Weft's wait is held against: Polars reads the ratings, and PyTorch trains ALS.

python notebook.py RATINGS.csv               reads the file, with its ids as text
python notebook.py RATINGS.csv 100 10        also trains 100 factors for 10 iterations, and tests on a fifth

It prints its answer as `weft --json` does.
"""

import json
import sys
import warnings

import polars as pl

LAMBDA, CG_STEPS, TEST_SHARE = 0.048, 6, 0.2


def read(file):
    """Categorical columns would be shorter to write, but their threads wait for each other."""
    frame = pl.read_csv(file, schema_overrides={"user": pl.String, "item": pl.String, "rating": pl.Float32})
    codes = (frame[name].cast(pl.Enum(frame[name].unique())).to_physical() for name in ("user", "item"))
    return frame.with_columns(column.cast(pl.Int64) for column in codes)


def train(frame, shape, factors, iterations):
    import torch

    warnings.filterwarnings("ignore", message="Sparse|.*not writable")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.set_default_device(device)
    torch.manual_seed(1)
    users, items, ratings = (frame[name].to_torch().to(device) for name in ("user", "item", "rating"))
    is_test = torch.rand(len(ratings)) < TEST_SHARE
    mean = ratings[~is_test].mean()

    def matrix(rows, columns, size, chosen):
        pairs = torch.stack([rows[chosen], columns[chosen]])
        return torch.sparse_coo_tensor(pairs, ratings[chosen] - mean, size).coalesce().to_sparse_csr()

    def predictions(rated, left, right):
        return torch.sparse.sampled_addmm(rated, left, right.T, beta=0)

    def solve(rated, solved, fixed):
        """Conjugate gradients on every row at once, without forming any row's matrix."""
        ridge = LAMBDA * rated.crow_indices().diff()[:, None]

        def times(vectors):
            return predictions(rated, vectors, fixed) @ fixed + ridge * vectors

        def dot(left, right):
            return (left * right).sum(1, keepdim=True) + 1e-20

        direction = residual = rated @ fixed - times(solved)
        for _ in range(CG_STEPS):
            product, size = times(direction), dot(residual, residual)
            step = size / dot(direction, product)
            solved, residual = solved + step * direction, residual - step * product
            direction = residual + dot(residual, residual) / size * direction
        return solved

    by_user, by_item = matrix(users, items, shape, ~is_test), matrix(items, users, shape[::-1], ~is_test)
    x, y = torch.zeros(shape[0], factors), 0.2 * torch.rand(shape[1], factors)
    for _ in range(iterations):
        x = solve(by_user, x, y)
        y = solve(by_item, y, x)
    test = matrix(users, items, shape, is_test)
    return (predictions(test, x, y).values() - test.values()).square().mean().sqrt().item()


frame = read(sys.argv[1])
result = {"users": frame["user"].max() + 1, "items": frame["item"].max() + 1}
if sys.argv[2:]:
    result["testRmse"] = train(frame, tuple(result.values()), *map(int, sys.argv[2:]))
print(json.dumps({"result": result}))
