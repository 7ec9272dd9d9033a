import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { Host } from '../../electron/engine/devices/native/host.ts';
import { simpleGraph } from '../../electron/engine/devices/native/pair-list.ts';

const [N, E, W] = [5, 12, 3];
const offsets = [0, 3, 6, 9, 12, 12];
const indices = [1, 2, 3, 0, 2, 3, 0, 1, 3, 0, 1, 2];

function hostGraph(scope) {
  const host = new Host(1);
  const [from, to] = [indices.map((_, at) => Math.floor(at / 3)), indices].map((ends) =>
    MappedArray.from('int32', Int32Array.from(ends)),
  );
  const { adjacency } = simpleGraph(host, { rows: N, columns: N, from, to });
  host.close();
  return scope.own(adjacency);
}

/** Counts the triangles on each edge. */
function trianglePlan() {
  const range = { low: 0, high: N, above: [], below: [] };
  const probesOf = (level) => [{ relation: 0, level, absent: false }];
  const level = { ...range, probes: [], distinct: [] };
  return {
    levels: [level, { ...level, parent: 0, above: [0] }],
    sets: [{ ...range, probes: probesOf(0), level: 0, least: 1, capacity: 3 }],
    pools: [{ ...range, parent: 0, probes: probesOf(1), exclusions: [], least: 1 }],
    terms: [{ coefficient: 1, factors: [{ pool: 0, less: 0 }] }],
  };
}

/**
 * For each operation, a function that makes the arguments of a valid call, on a 4-clique and a lone vertex. What they
 * make goes to `scope`.
 */
export function operationExamples(backend, scope) {
  const own = async (made) => scope.own(await made);
  const floats = (length) =>
    own(
      backend.array(
        'float32',
        Array.from({ length }, (_, at) => 1 + (at % 7) / 8),
      ),
    );
  const ints = (values) => own(backend.array('int32', values));
  const longs = (values) => own(backend.array('int64', values));
  const zeros = (length, dtype = 'int32') => own(backend.allocate(dtype, length));
  const onHost = (length) => scope.own(MappedArray.allocate('float32', length));
  const matrix = () => own(backend.matrix({ columns: N, offsets, indices, values: indices }));
  const side = () => ({ rows: N, factors: floats(N * W), biases: floats(N) });
  const model = () => ({ factors: W, mean: 1, users: side(), items: side() });
  const tables = () => ({ matrix: matrix(), width: W, rowTable: floats(N * W), columnTable: floats(N * W) });
  const typed = () => ({
    matrix: matrix(),
    types: ints(indices.map((_, at) => Number(at % 3 > 0))),
    typeCount: 2,
  });
  const ranked = () => own(backend.rankGraph({ graph: hostGraph(scope) }));
  const onProgress = () => {};
  const counted = async (more) => {
    const [graph, triangles] = [await ranked(), await zeros(E, 'uint32')];
    await backend.countTriangles({ graph, perEntry: triangles, onProgress });
    return [{ graph, triangles, ...more }];
  };
  const place = () => ({ array: floats(N * W), start: 1, stride: W });

  return {
    allocate: () => ['float32', 4],
    array: () => ['int32', [1, 2]],
    matrix: () => [{ columns: 2, offsets: [0, 1], indices: [1], values: [1] }],
    upload: () => [onHost(4)],
    uploadCsr: () => [{ ...hostGraph(scope), rows: undefined, entries: undefined, handle: undefined }],
    download: () => [floats(4), onHost(4)],
    copy: () => [floats(4), floats(4)],
    read: () => [floats(4), 1, 2],
    write: () => [floats(4), 1, Float32Array.of(1, 2)],
    convert: () => [{ source: floats(4), target: zeros(4) }],

    transpose: () => [{ matrix: matrix() }],
    assembleCsr: () => [{ columns: N, offsets: longs(offsets), indices: ints(indices), values: floats(E) }],
    rowLengths: () => [{ matrix: matrix(), result: zeros(N) }],
    longestRow: () => [{ matrix: matrix() }],
    diagonal: () => [{ matrix: matrix(), result: floats(N) }],
    sameStructure: () => [{ left: matrix(), right: matrix(), values: true }],
    addToDense: () => [
      {
        matrix: matrix(),
        weights: floats(E),
        scale: 2,
        height: 2,
        width: W,
        rowMap: ints([0, 1, -1, 1, 0]),
        columnMap: ints([2, 1, 0, -1, 0]),
        result: floats(2 * W),
      },
    ],
    toDense: () => [{ matrix: matrix(), result: floats(N * N) }],
    multiplyVector: () => [{ matrix: matrix(), vector: floats(N), result: floats(N) }],
    multiplyDense: () => [{ matrix: matrix(), table: floats(N * W), width: W, result: floats(N * W) }],
    rankOneUpdate: () => [{ matrix: matrix(), values: floats(E), scale: 2, x: floats(N), y: floats(N) }],
    jacobiStep: () => [
      {
        matrix: matrix(),
        width: W,
        x: floats(N * W),
        rightSide: floats(N * W),
        omega: 1,
        diagonal: floats(N),
        result: floats(N * W),
      },
    ],

    segmentIds: () => [{ matrix: matrix(), result: zeros(E) }],
    segmentReduce: () => [
      {
        matrix: matrix(),
        batch: 2,
        values: floats(2 * E),
        reduction: 'max',
        positions: zeros(2 * N),
        result: floats(2 * N),
      },
    ],
    segmentBroadcast: () => [
      {
        matrix: matrix(),
        batch: 2,
        values: floats(2 * E),
        segmentValues: floats(2 * N),
        combine: 'add',
        result: floats(2 * E),
      },
    ],
    segmentSoftmax: () => [{ matrix: matrix(), batch: 2, values: floats(2 * E), result: floats(2 * E) }],
    segmentSoftmaxGradient: () => [
      { matrix: matrix(), batch: 1, softmax: floats(E), gradient: floats(E), result: floats(E) },
    ],
    edgeScore: () => [{ ...tables(), batch: 1, score: 'dot', scale: 2, result: floats(E) }],
    edgeScoreGradient: () => [
      {
        ...tables(),
        batch: 1,
        score: 'squaredDistance',
        gradient: floats(E),
        rowResult: floats(N * W),
        columnResult: floats(N * W),
      },
    ],
    pool: () => [
      {
        matrix: matrix(),
        batch: 1,
        width: W,
        reduction: 'sum',
        weights: floats(E),
        table: floats(N * W),
        result: floats(N * W),
      },
    ],
    spread: () => [
      {
        matrix: matrix(),
        batch: 1,
        width: W,
        table: floats(N * W),
        winners: zeros(N * W),
        result: floats(N * W),
      },
    ],
    poolGradient: () => [
      {
        matrix: matrix(),
        batch: 1,
        width: W,
        reduction: 'sum',
        weights: floats(E),
        gradient: floats(N * W),
        table: floats(N * W),
        tableResult: floats(N * W),
        weightResult: floats(E),
      },
    ],

    slice: () => [{ matrix: matrix(), nodes: ints([4, 1]), starts: zeros(2, 'int64'), lengths: zeros(2) }],
    sliceByType: () => [{ ...typed(), nodes: ints([4, 1]), starts: zeros(4, 'int64'), lengths: zeros(4) }],
    drawEdges: () => [
      {
        ...typed(),
        nodes: ints([1]),
        starts: longs([3, 4]),
        lengths: ints([1, 2]),
        fanOuts: Int32Array.of(1, 1),
        seed: 1,
        leaveOut: longs([3]),
      },
    ],
    relabel: () => [{ known: ints([3, 1]), neighbours: ints(indices), result: zeros(E) }],
    sample: () => [{ ...typed(), seeds: ints([0, 4]), fanOuts: [[1, 1], 2], seed: 1, leaveOut: [2] }],

    matrixProduct: () => [
      {
        rows: N,
        inner: W,
        columns: 2,
        batch: 1,
        left: floats(N * W),
        right: floats(W * 2),
        result: floats(N * 2),
      },
    ],
    elementwise: () => [
      {
        operation: 'add',
        left: floats(N * W),
        right: floats(N),
        per: 'row',
        width: W,
        scale: 2,
        factor: floats(N * W),
        result: floats(N * W),
      },
    ],
    columnSums: () => [{ table: floats(N * W), width: W, result: floats(W) }],
    copyBlock: () => [{ source: place(), target: place(), rows: N, width: 2 }],
    dropout: () => [{ source: floats(E), rate: 0.5, seed: 1, result: floats(E) }],
    adamStep: () => [
      {
        parameters: floats(E),
        gradient: floats(E),
        mean: floats(E),
        meanSquare: floats(E),
        step: 1,
        rate: 0.1,
        beta1: 0.9,
        beta2: 0.99,
        epsilon: 1e-8,
      },
    ],

    solveRows: () => [
      {
        matrix: matrix(),
        begin: 1,
        end: 4,
        factors: W,
        fixed: side(),
        solved: side(),
        mean: 1,
        ridgePerRow: 1,
        ridgePerEntry: 0.1,
        solver: 'cg',
        cgSteps: 2,
        allowFloat16: true,
      },
    ],
    gram: () => [{ table: floats(N * W), factors: W, result: floats(W * W) }],
    predictionErrors: () => [
      {
        matrix: matrix(),
        model: model(),
        userMap: ints([0, 1, 2, -1, 4]),
        itemMap: ints([4, 3, -1, 1, 0]),
        predictions: floats(E),
      },
    ],
    topItems: () => [
      {
        model: model(),
        users: Int32Array.of(0, 4),
        k: 2,
        skip: matrix(),
        allowed: own(backend.array('uint8', [1, 1, 1, 0, 1])),
      },
    ],

    rankGraph: () => [{ graph: hostGraph(scope) }],
    countTriangles: () => [{ graph: ranked(), perEntry: zeros(E, 'uint32'), onProgress }],
    tallyCliques: () => [{ graph: ranked(), least: 3, most: 4, onProgress }],
    sumLocal: () => counted(),
    sumCycles: () => counted({ fiveCycles: true, onProgress }),
    sumPairs: () => counted({ adjacentOnly: false, onProgress }),
    startSearch: () => [{ graph: matrix(), plan: trianglePlan() }],
    advanceSearch: async () => [
      {
        search: own(backend.startSearch({ graph: await matrix(), plan: trianglePlan() })),
        milliseconds: 1,
        tallies: zeros(2 * N, 'int64'),
      },
    ],
  };
}
