"""igraph, as the peer of the centralities.

Run as `centrality_peers.py MEASURE FOLDER SETTINGS`, where the folder holds a matrix with a row for each target. It
prints its processor time, which leaves out building the graph, and every vertex's score as JSON.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import igraph
import numpy as np

warnings.simplefilter("ignore")
measure, folder, settings = sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3])
offsets, sources = np.load(folder / "offsets.npy"), np.load(folder / "indices.npy")
targets = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
kept = (sources < targets) | settings["directed"]
graph = igraph.Graph(len(offsets) - 1, np.column_stack([sources, targets])[kept].tolist(), settings["directed"])
weights = [float(str(weight)) for weight in np.load(folder / "values.npy")[kept]] if settings["weighted"] else None

began = time.process_time()
scores = {
    "betweenness": lambda: graph.betweenness(weights=weights),
    "closeness": lambda: graph.harmonic_centrality(mode="out", weights=weights),
    "eigenvector": lambda: graph.eigenvector_centrality(weights=weights),
    "hits": lambda: graph.authority_score(weights=weights),
}[measure]()
print(json.dumps({"seconds": time.process_time() - began, "scores": scores}))
