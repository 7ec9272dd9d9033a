"""Plain NumPy, SciPy and PyTorch, as the peers of the list models.

Run as `list_peers.py MODEL FOLDER SETTINGS`, where the folder holds who has what as offsets.npy and indices.npy,
the rows as from.npy, to.npy and time.npy, and the users to make lists for as users.npy. It prints its times and the
first lists as JSON.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

model, folder, settings = sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3])
offsets, indices, users = (np.load(folder / f"{name}.npy") for name in ("offsets", "indices", "users"))
shape = (len(offsets) - 1, settings["items"])
TOP, PAGE, DAY = 10, 2048, 86400


def pages(count):
    return (slice(first, first + PAGE) for first in range(0, count, PAGE))


def matrix():
    from scipy import sparse

    return sparse.csr_matrix((np.ones(len(indices), "f4"), indices, offsets), shape)


def best(scores, count=TOP):
    top = np.argpartition(-scores, count, axis=1)[:, :count]
    return np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1), 1), 1)


def lists_of(score, seen=None):
    def page_of(some):
        scores = score(some)
        if seen is not None:
            scores[seen[some].nonzero()] = -np.inf
        return best(scores)

    return np.concatenate([page_of(users[page]) for page in pages(len(users))])


def most_used():
    counts = np.bincount(indices, minlength=shape[1])
    return np.sort(np.argsort(-counts, kind="stable")[: min(settings["keptItems"], np.count_nonzero(counts))])


def ease():
    kept = most_used()
    has = matrix()[:, kept]
    gram = (has.T @ has).toarray().astype(settings["dtype"])
    gram[np.diag_indices(len(kept))] += settings["lambda"]
    inverse = np.linalg.inv(gram)
    weights = inverse / -np.diag(inverse)
    np.fill_diagonal(weights, 0)
    return lambda: kept[lists_of(lambda some: has[some] @ weights, has)]


def ease_on_gpu():
    """Dense pages of users make the Gram matrix on tensor cores, which is exact for counts, and the fastest way."""
    kept = torch.from_numpy(most_used()).cuda()
    dtype = getattr(torch, settings["dtype"])
    places = torch.full((shape[1],), len(kept), device="cuda")
    places[kept] = torch.arange(len(kept), device="cuda")
    columns = places[torch.from_numpy(indices).cuda().long()]
    rows = torch.repeat_interleave(torch.from_numpy(offsets).cuda().diff())
    has = torch.zeros(shape[0], len(kept) + 1, dtype=torch.bool, device="cuda")
    has[rows, columns] = True
    has = has[:, :-1]
    gram = torch.zeros(len(kept), len(kept), device="cuda")
    torch.backends.cuda.matmul.allow_tf32 = True
    for page in pages(shape[0]):
        block = has[page].float()
        gram.addmm_(block.T, block)
    torch.backends.cuda.matmul.allow_tf32 = False
    gram.diagonal().add_(settings["lambda"])
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram.to(dtype)))
    weights = (inverse / -inverse.diagonal()).fill_diagonal_(0)
    torch.cuda.synchronize()

    def page_of(some):
        own = has[torch.from_numpy(some).cuda().long()]
        return kept[(own.to(dtype) @ weights).masked_fill_(own, -torch.inf).topk(TOP).indices]

    return lambda: torch.cat([page_of(users[page]) for page in pages(len(users))]).cpu().numpy()


def item_neighbours():
    from scipy import sparse

    has, count = matrix(), settings["neighbours"]
    by_item = has.T.tocsr()
    norms = np.sqrt(np.diff(by_item.indptr)).astype("f4")
    columns, values = [], []
    for page in pages(shape[1]):
        cosines = (by_item[page] @ has).toarray() / (norms[page, None] * norms + settings["shrink"])
        np.fill_diagonal(cosines[:, page], 0)
        columns.append(best(cosines, count))
        values.append(np.take_along_axis(cosines, columns[-1], 1))
    parts = (np.concatenate(values).ravel(), np.concatenate(columns).ravel(), count * np.arange(shape[1] + 1))
    weights = sparse.csr_matrix(parts, (shape[1], shape[1]))
    return lambda: lists_of(lambda some: (has[some] @ weights).toarray(), has)


def weights_of(half_life):
    times = np.load(folder / "time.npy")
    return np.exp2((times - times.max()) / (DAY * half_life))


def trend_of(half_life):
    return np.bincount(np.load(folder / "to.npy"), weights_of(half_life), shape[1])


def trending():
    order = np.argsort(-trend_of(settings["halfLife"]))

    def list_of(own):
        leaders = order[: TOP + len(own)]
        return leaders[~np.isin(leaders, own)][:TOP]

    return lambda: np.array([list_of(indices[offsets[user] : offsets[user + 1]]) for user in users])


def repeat():
    from scipy import sparse

    trend = trend_of(settings["trendHalfLife"])
    trend /= trend.max()
    pairs = (np.load(folder / "from.npy"), np.load(folder / "to.npy"))
    own = sparse.csr_matrix((weights_of(settings["halfLife"]), pairs), shape)
    leaders = np.argsort(-trend)[:TOP]

    def list_of(span):
        others = np.setdiff1d(leaders, own.indices[span], assume_unique=True)
        items = np.concatenate([own.indices[span], others])
        return items[np.argsort(-trend[items] - np.pad(own.data[span], (0, len(others))))[:TOP]]

    return lambda: np.array([list_of(slice(*own.indptr[user : user + 2])) for user in users])


train = {"ease": ease, "item-neighbours": item_neighbours, "trending": trending, "repeat": repeat}[model]
if model == "ease" and settings["backend"] == "cuda":
    import torch

    train = ease_on_gpu
    train()
else:
    matrix()

began, spent = time.perf_counter(), time.process_time()
make_lists = train()
trained = time.perf_counter()
lists = make_lists()
figures = {
    "train": trained - began,
    "lists": time.perf_counter() - trained,
    "processor": time.process_time() - spent,
    "first": lists[: settings["compared"]].tolist(),
}
print(json.dumps(figures))
