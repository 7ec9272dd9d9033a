"""Plain PyTorch on CUDA, as the peer of the graph recommenders, PageRank and the sparse operations.

Run as `torch_peers.py TASK FOLDER SETTINGS`, where the folder holds a matrix as offsets.npy, indices.npy and
values.npy, and the settings are JSON. It prints its figures as JSON. The networks have Weft's shapes, batches and
losses, but they neither leave a batch's edges out of the graph nor evaluate, which only flatters them.
"""

import json
import statistics
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

warnings.filterwarnings("ignore", message="Sparse")
torch.set_default_device("cuda")
task, folder, settings = sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3])


def load(name):
    return torch.from_numpy(np.load(folder / f"{name}.npy")).cuda()


def median_ms(work, repeats):
    """After one warm-up."""
    times = []
    for _ in range(repeats + 1):
        began = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times[1:])


def entries():
    return torch.repeat_interleave(load("offsets").diff()), load("indices").long()


def csr(rows, columns, values, shape):
    """With 32-bit indices, on which cuSPARSE is the faster."""
    wide = torch.sparse_coo_tensor(torch.stack([rows, columns]), values, shape).coalesce().to_sparse_csr()
    return torch.sparse_csr_tensor(wide.crow_indices().int(), wide.col_indices().int(), wide.values(), shape)


class Product(torch.autograd.Function):
    """Is given the transpose, which torch.sparse.mm would make again in each backward pass."""

    @staticmethod
    def forward(context, matrix, transpose, table):
        context.transpose = transpose
        return matrix @ table

    @staticmethod
    def backward(context, gradient):
        return None, None, context.transpose @ gradient


def rating_graph():
    """Each rating's two nodes, and the arcs of both directions with their weights."""
    users, items = entries()
    items += settings["users"]
    targets, sources = torch.cat([users, items]), torch.cat([items, users])
    degrees = torch.bincount(targets, minlength=settings["users"] + settings["items"])
    return users, items, targets, sources, degrees, (degrees[targets] * degrees[sources]).rsqrt()


def time_epochs(parameters, loss_of, ratings, clip=None):
    optimiser = torch.optim.Adam(parameters, lr=settings["learningRate"])
    losses = []

    def epoch():
        for batch in torch.randperm(ratings).chunk(settings["steps"]):
            optimiser.zero_grad()
            loss = loss_of(batch)
            loss.backward()
            if clip:
                nn.utils.clip_grad_norm_(parameters, clip)
            optimiser.step()
            losses.append(loss.detach())

    ms = median_ms(epoch, settings["repeats"])
    assert losses[-1] < losses[0], "The last step's loss is no lower than the first's"
    return {"ms": ms}


def lightgcn():
    users, items, targets, sources, degrees, weights = rating_graph()
    nodes, layers, negatives = len(degrees), settings["layers"], settings["negatives"]
    graph = csr(targets, sources, weights, (nodes, nodes))
    embeddings = nn.Parameter(0.1 * (2 * torch.rand(nodes, settings["factors"]) - 1))

    def loss_of(batch):
        layer = total = embeddings
        for _ in range(layers):
            layer = Product.apply(graph, graph, layer)
            total = total + layer
        vectors = total / (layers + 1)
        user, item = users[batch], items[batch]
        others = torch.randint(settings["users"], nodes, (len(batch), negatives))
        own = vectors.index_select(0, user)
        liked = (own * vectors.index_select(0, item)).sum(1, keepdim=True)
        drawn = (own[:, None] * functional.embedding(others, vectors)).sum(2)
        squares = embeddings.square().sum(1)
        used = squares.index_select(0, torch.cat([user, item])).sum()
        used = used + squares.index_select(0, others.flatten()).sum() / negatives
        return functional.softplus(drawn - liked).mean() + 0.5 * settings["lambda"] * used / len(batch)

    return time_epochs([embeddings], loss_of, len(users))


class StarBlock(nn.Module):
    def __init__(self, levels):
        super().__init__()
        embedding, hidden, output, factors = (settings[name] for name in ("embedding", "hidden", "output", "factors"))
        self.transforms = nn.Linear(levels * embedding, hidden, bias=False)
        self.profile = nn.Linear(levels + 3, hidden, bias=False)
        leak = nn.LeakyReLU(0.1)
        self.encoder = nn.Sequential(leak, nn.Dropout(settings["hiddenDropout"]), nn.Linear(hidden, output), leak)
        self.user, self.item = nn.Linear(output, factors), nn.Linear(output, factors)
        self.decoder = nn.Sequential(nn.Linear(output, embedding), leak, nn.Linear(embedding, embedding))


def star_gcn():
    users, items, targets, sources, degrees, weights = rating_graph()
    ratings = load("values")
    scale, level = torch.unique(ratings, return_inverse=True)
    nodes, levels, first_item, rate = len(degrees), len(scale), settings["users"], settings["maskRate"]
    lists = targets * levels + level.repeat(2)
    graph = csr(lists, sources, weights, (nodes * levels, nodes))
    transpose = csr(sources, lists, weights, (nodes, nodes * levels))
    counts, degree = torch.bincount(lists, minlength=nodes * levels).view(nodes, levels), degrees[:, None].float()
    profiles = torch.cat([2 * counts / (degree + 3), degree.log1p() / 2 - 1.5, 2 * (degree + 1).rsqrt(), degree**0], 1)
    ratings = (ratings - ratings.mean()) / ratings.std()
    embeddings = nn.Parameter(0.1 * (2 * torch.rand(nodes, settings["embedding"]) - 1))
    blocks = nn.ModuleList(StarBlock(levels) for _ in range(settings["blocks"]))

    def loss_of(batch):
        masked = torch.rand(nodes, 1) < rate
        table, loss = embeddings * ~masked / (1 - rate), 0
        user, item, wanted = users[batch], items[batch] - first_item, ratings[batch]
        for block in blocks:
            pooled = Product.apply(graph, transpose, functional.dropout(table, settings["dropout"]))
            codes = block.encoder(block.transforms(pooled.reshape(nodes, -1)) + block.profile(profiles))
            by_user, by_item = block.user(codes[:first_item]), block.item(codes[first_item:])
            predicted = (by_user.index_select(0, user) * by_item.index_select(0, item)).sum(1)
            table = block.decoder(codes)
            missed = ((table - embeddings) * masked).square().sum() / masked.sum()
            loss = loss + 0.5 * (functional.mse_loss(predicted, wanted) + settings["reconstruction"] * missed)
        return loss

    return time_epochs([embeddings, *blocks.parameters()], loss_of, len(users), clip=1)


def pagerank():
    """The power method in float64, which reads its change at each iteration as a test of convergence must."""
    targets, sources = entries()
    vertices, damping = settings["vertices"], settings["damping"]
    degrees = torch.bincount(sources, minlength=vertices).double()
    walk = csr(targets, sources, damping / degrees[sources], (vertices, vertices))
    found = {}

    def solve():
        scores = torch.full((vertices,), 1 / vertices, dtype=torch.float64)
        found["iterations"], change = 0, 1
        while change > settings["tolerance"] * (1 - damping):
            followed = walk @ scores
            followed += (1 - followed.sum()) / vertices
            change = (followed - scores).abs().sum().item()
            scores = followed
            found["iterations"] += 1
        found["top"] = scores.topk(10).values.tolist()

    return {"ms": median_ms(solve, settings["repeats"]), **found}


def sparse():
    users, items = entries()
    values, width = load("values"), settings["width"]
    by_user, by_item = load("users").view(-1, width), load("items").view(-1, width)

    def measure(matrix, own, other, vector):
        operations = {
            "edge score": lambda: torch.sparse.sampled_addmm(matrix, own, other.T, beta=0).values(),
            "matrix × dense": lambda: matrix @ other,
            "matrix × vector": lambda: matrix @ vector,
            "transpose": lambda: matrix.to_sparse_csc().row_indices(),
        }
        figures = {}
        for name, work in operations.items():
            result = work().flatten()
            sample = result[torch.arange(settings["samples"]) * len(result) // settings["samples"]]
            figures[name] = {"ms": median_ms(work, settings["repeats"]), "sample": sample.tolist()}
        return figures

    return {
        "users": measure(csr(users, items, values, (len(by_user), len(by_item))), by_user, by_item, load("per-item")),
        "items": measure(csr(items, users, values, (len(by_item), len(by_user))), by_item, by_user, load("per-user")),
    }


print(json.dumps({"lightgcn": lightgcn, "star-gcn": star_gcn, "pagerank": pagerank, "sparse": sparse}[task]()))
