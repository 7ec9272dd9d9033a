"""igraph, as the peer of the communities and the triad census.

Run as `structure_peers.py TASK FOLDER SETTINGS`, where the folder holds a graph as offsets.npy and indices.npy, with a
row for each target. It prints the median time and the answer as JSON.
"""

import json
import random
import sys
import time
from pathlib import Path

import igraph
import numpy as np

task, folder, settings = sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3])
offsets, sources = (np.load(folder / f"{name}.npy") for name in ("offsets", "indices"))
vertices = len(offsets) - 1
arcs = np.column_stack([sources, np.repeat(np.arange(vertices), np.diff(offsets))])
directed = task == "triads"
graph = igraph.Graph(vertices, arcs if directed else arcs[arcs[:, 0] < arcs[:, 1]], directed=directed)

times, answers = [], []
for seed in range(settings["repeats"]):
    random.seed(seed)
    began = time.perf_counter()
    found = graph.triad_census() if directed else graph.community_leiden("modularity", n_iterations=2)
    times.append(1000 * (time.perf_counter() - began))
    answers.append(found.t030T if directed else found.modularity)
print(json.dumps({"ms": np.median(times), "answer": np.median(answers)}))
