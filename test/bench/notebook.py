"""The notebook that Weft's wait is held against: Polars reads the ratings, and PyTorch trains ALS.

python notebook.py RATINGS.csv                reads the file, with its ids as text
python notebook.py RATINGS.csv 100 10 0.048   also trains 100 factors for 10 iterations at that λ, and tests on a fifth

It prints its answer as `weft --json` does.
"""

import json
import sys
import warnings

import polars as pl

CG_STEPS, TEST_SHARE = 6, 0.2
SIDES = ("user", "item")


def read(file):
    """Hashing the ids is faster than reading them as categories, or casting them to an enumeration."""
    frame = pl.read_csv(file, schema_overrides={"user": pl.String, "item": pl.String, "rating": pl.Float32})
    return frame.with_columns(pl.col(SIDES).hash().reinterpret(signed=True))


def train(frame, factors, iterations, penalty):
    import torch

    warnings.filterwarnings("ignore", message="Sparse|.*not writable")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.set_default_device(device)
    torch.manual_seed(1)
    users, items, ratings = (frame[name].to_torch().to(device) for name in (*SIDES, "rating"))
    (user_ids, users), (item_ids, items) = (side.unique(return_inverse=True) for side in (users, items))
    shape = len(user_ids), len(item_ids)
    is_test = torch.rand(len(ratings)) < TEST_SHARE
    mean = ratings[~is_test].mean()

    def matrix(rows, columns, size, chosen):
        pairs = torch.stack([rows[chosen], columns[chosen]])
        return torch.sparse_coo_tensor(pairs, ratings[chosen] - mean, size).coalesce().to_sparse_csr()

    def predictions(rated, left, right):
        return torch.sparse.sampled_addmm(rated, left, right.T, beta=0)

    def solve(rated, solved, fixed):
        """Conjugate gradients on every row at once, without forming any row's matrix."""
        ridge = penalty * rated.crow_indices().diff()[:, None]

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
if sys.argv[2:]:
    result = {"testRmse": train(frame, int(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4]))}
else:
    counts = frame.select(pl.col(SIDES).n_unique()).row(0)
    result = dict(zip(("users", "items"), counts, strict=True))
print(json.dumps({"result": result}))
