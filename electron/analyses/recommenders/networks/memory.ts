// What a graph recommender holds on a device. A step keeps every layer's output and its gradient, so the counts of
// tables here were fitted to measured peaks, and lean high.
import { formatBytes } from '../../../common/format.ts';
import { splitHostBytes, expectedSizes } from '../split/memory.ts';
import { parseFanOut } from './fan-out.ts';
import {
  MEGABYTE,
  type MemoryDevice,
  type MemoryNeed,
  type MemoryQuestion,
} from '../../../common/memory/need.ts';

/** Adam's two moments, the running average, the best so far, the gradient, and the weights themselves. */
const WEIGHT_COPIES = 6;
/** An edge that is drawn has its entry, its type, its two numberings and its weight, and a slot to renumber it. */
const DRAWN_EDGE_BYTES = 48;
/** As in analyses/recommenders/networks/learner.ts. */
const MOST_BATCH = { full: 2 ** 17, sampled: 2 ** 12 };
const LARGEST_PART = 2 ** 21;
const PART_BYTES_PER_EDGE = 64;

/** Bytes for each of some things. */
export interface NetworkBytes {
  layers: number;
  levels: number;
  /** A node's embedding. */
  embedding: number;
  /** In a training step, for each layer: its sources, its targets, and the edges of a full graph. */
  source: number;
  target: number;
  edge: number;
  /** When every node is embedded. */
  node: number;
  /** The pairs that are scored for each rating of a batch. */
  pairs: number;
}

/** The edges and lists in each part of a graph that is embedded a part at a time. */
export function embeddedPartSize(capacityBytes: number): number {
  return Math.ceil(Math.min(LARGEST_PART, capacityBytes / 24 / PART_BYTES_PER_EDGE));
}

function sampledStepBytes(
  network: NetworkBytes,
  fanOut: string,
  seeds: number,
  nodes: number,
  entries: number,
): number {
  const hops = parseFanOut(fanOut)!;
  let [bytes, targets] = [0, Math.min(seeds, nodes)];
  for (let layer = 0; layer < network.layers; layer++) {
    const fanOuts = [hops[Math.min(layer, hops.length - 1)]!]
      .flat()
      .map((most) => (most < 0 ? Infinity : most));
    const each = (fanOuts.reduce((sum, most) => sum + most) * network.levels) / fanOuts.length;
    const edges = Math.min(targets * each, entries);
    const sources = Math.min(targets + edges, nodes);
    bytes += edges * DRAWN_EDGE_BYTES + targets * network.target + sources * network.source;
    targets = sources;
  }
  // No two steps have tables of one size, so some of the last step's are still held.
  return 1.3 * bytes + 2 * targets * network.embedding;
}

export function estimateNetwork(
  question: MemoryQuestion,
  { capacityBytes }: MemoryDevice,
  network: NetworkBytes,
): MemoryNeed {
  const { batches, batchSize, fanOut } = question.parameters as {
    batches: 'full' | 'sampled';
    batchSize?: number;
    fanOut: string;
  };
  const sizes = expectedSizes(question);
  const { users, items, train, test, validation } = sizes;
  const nodes = users + items;
  const sampled = batches === 'sampled';
  const graphs =
    (sampled && network.levels > 1 ? 8 : 4) * 2 * (train + (validation > 0 ? train + validation : 0));
  const data = graphs + 8 * (train + validation + test) + 16 * network.levels * nodes;

  const weights = WEIGHT_COPIES * network.embedding * nodes;
  const batch = Math.min(train, batchSize ?? Math.min(train / 5, MOST_BATCH[batches]));
  const step = sampled
    ? sampledStepBytes(network, fanOut, batch * (1 + network.pairs), nodes, 2 * train)
    : 0.8 * network.layers * (nodes * (network.source + network.target) + 2 * train * network.edge);
  const embedding = nodes * network.node + 4 * test + Math.min(100 * users, 8 * MEGABYTE) + 100_000;
  const working = weights + step + 40 * batch * network.pairs + embedding;
  const parts = sampled
    ? PART_BYTES_PER_EDGE * Math.min(LARGEST_PART, 2 * train + 8 * network.levels * nodes)
    : 0;
  const whole = working + parts + data;
  return {
    whole,
    least: sampled ? Math.min((working * 8) / 7, whole) : whole,
    leastFor: sampled
      ? `the embeddings with their optimiser (${formatBytes(weights)}) and one mini-batch`
      : 'the full graph and its layers (sampled mini-batches can leave the graph in host memory)',
    outOfCore: sampled && whole > capacityBytes,
    host: splitHostBytes(question, sizes) + graphs + 16 * network.levels * nodes,
  };
}
