// What a picture holds and where, before it has colours and sizes.
import { rowLengths } from '../../../common/arrays.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Exploration } from '../../../common/graphs/exploration.ts';
import { samplingNotice, type GraphSample } from '../../../common/graphs/graph-sample.ts';
import { MOST_DRAWN_EDGES, MOST_DRAWN_VERTICES } from '../../../common/pictures/picture.ts';
import { pickCodes } from '../../../common/table-batches.ts';
import type { Session } from '../../analysis.ts';
import { explore } from '../sampling/explore.ts';
import { columnsOfRun } from '../vertices/columns.ts';
import { openVertexColumn } from '../vertices/open-column.ts';
import { orderBy } from '../vertices/order.ts';
import type { LooseGraph } from '../vertices/views.ts';
import { edgesAmong } from './edges.ts';

/** Among more edges, arrowheads are only noise. */
const MOST_ARROWS = 2000;

export interface Shape {
  codes: Int32Array;
  positions: Float32Array;
  ends: Int32Array;
  arrows?: Uint8Array;
  sample?: GraphSample;
  notice?: string;
}

export function arrange(session: Session, graph: LooseGraph): Float32Array {
  return session.views.arrange(graph, (fraction) =>
    session.report({ stage: 'Laying out the graph', fraction }),
  );
}

function storedPositions(session: Session, layoutId: string, codes: Int32Array): Float32Array {
  const { record } = session.openRun(layoutId);
  const [xs, ys] = columnsOfRun(record)
    .filter(({ axis }) => axis)
    .map(({ key }) => openVertexColumn(session, key).read(0, session.dataset.ids('vertices').length));
  if (!xs || !ys) throw new InputError(`${record.name} is not a finished layout.`);
  return new Float32Array(2 * codes.length).map((_, at) =>
    at & 1 ? -ys[codes[at >> 1]!]! : xs[codes[at >> 1]!]!,
  );
}

/** Turns each edge that runs one way so that its source comes first, and marks it. */
function pointArrows({ views, dataset }: Session, codes: Int32Array, ends: Int32Array): Uint8Array {
  const incoming = views.incomingArcs(dataset, { directed: true, weighted: false });
  const sources = new Map<number, Int32Array>();
  const runs = (from: number, to: number): boolean => {
    if (!sources.has(to)) {
      const [first, end] = Array.from(incoming.offsets.read(codes[to], 2), Number);
      sources.set(to, incoming.indices.read(first, end! - first!));
    }
    return sources.get(to)!.includes(codes[from]!);
  };
  return new Uint8Array(ends.length / 2).map((_, at) => {
    const edge = ends.subarray(2 * at, 2 * at + 2);
    if (runs(edge[0]!, edge[1]!)) return Number(!runs(edge[1]!, edge[0]!));
    edge.reverse();
    return 1;
  });
}

/** Of more vertices than can be drawn, those with the most neighbours are kept. */
export async function vertexShape(
  session: Session,
  passing: Int32Array,
  { layoutId, mostEdges }: { layoutId?: string; mostEdges: number },
): Promise<Shape> {
  const { dataset, views, cancel } = session;
  const graph = views.simpleGraph(dataset);
  const codes =
    passing.length <= MOST_DRAWN_VERTICES
      ? passing
      : pickCodes(
          passing,
          orderBy(pickCodes(rowLengths(graph), passing), 'descending', cancel).subarray(
            0,
            MOST_DRAWN_VERTICES,
          ),
        );
  const positions = layoutId
    ? storedPositions(session, layoutId, codes)
    : await session.resident(
        'own layout',
        [codes.length, codes.reduce((sum, code) => (Math.imul(sum, 31) + code) | 0, 0)],
        async () =>
          arrange(session, {
            vertices: codes.length,
            ends: edgesAmong(graph, codes, MOST_DRAWN_EDGES, cancel).ends,
          }),
      );
  const { ends, total } = edgesAmong(graph, codes, mostEdges, cancel);
  const notices = [
    codes.length < passing.length &&
      `These are the best-connected of ${formatCount(passing.length)} vertices.`,
    total > mostEdges && `These are an even share of ${formatCount(total)} edges.`,
  ];
  const arrows =
    dataset.record.directed && total <= MOST_ARROWS ? pointArrows(session, codes, ends) : undefined;
  return { codes, positions, ends, arrows, notice: notices.filter(Boolean).join(' ') || undefined };
}

function endsOf({ edges }: GraphSample): Int32Array {
  return Int32Array.from(edges.flatMap(({ source, target }) => [source, target]));
}

/** The last sample is kept, since its places, its scene and its file are asked for in turn. */
function sampleOf(session: Session, exploration: Exploration): Promise<GraphSample> {
  return session.resident('sample', exploration, () => explore(session, exploration));
}

export async function placeSample(
  session: Session,
  exploration: Exploration,
  earlier: { codes: number[]; positions: number[] },
): Promise<{ sample: GraphSample; positions: number[] }> {
  const sample = await sampleOf(session, exploration);
  const places = new Map(earlier.codes.map((code, at) => [code, 2 * at]));
  const start = Float32Array.from(
    sample.vertices.flatMap(({ code }) =>
      [0, 1].map((axis) => earlier.positions[places.get(code)! + axis] ?? NaN),
    ),
  );
  const positions = arrange(session, { vertices: sample.vertices.length, ends: endsOf(sample), start });
  // They may be kept with a picture in the project.
  return { sample, positions: Array.from(positions, (place) => Math.round(1000 * place) / 1000) };
}

export async function sampleShape(
  session: Session,
  exploration: Exploration,
  given?: number[],
): Promise<Shape> {
  const sample = await sampleOf(session, exploration);
  const [codes, ends] = [Int32Array.from(sample.vertices, ({ code }) => code), endsOf(sample)];
  const positions =
    given?.length === 2 * codes.length
      ? Float32Array.from(given)
      : arrange(session, { vertices: codes.length, ends });
  const isDirected = session.dataset.record.directed !== false;
  const arrows = isDirected ? Uint8Array.from(sample.edges, ({ bothWays }) => Number(!bothWays)) : undefined;
  return { codes, positions, ends, arrows, sample, notice: samplingNotice(sample) };
}
