// What the graph analyses hold. A walk's matrix can stay in host memory, and its columns can be taken one at a time.
import { labelPropagation, pagerank, personalisationsOf, vertexMeasures } from './pagerank/spec.ts';
import { miningEstimators } from '../mining/memory.ts';
import {
  fitsWithRoom,
  type Estimator,
  type MemoryDevice,
  type MemoryNeed,
  type MemoryQuestion,
} from '../../common/memory/need.ts';

const MOST_COLUMNS = 128;
const MOST_CELLS = 1 << 24;
/** The tables that each kind of step keeps on the device. */
export const PLAIN_TABLES = 3;
export const CONJUGATE_TABLES = 6;

/** In bytes, beside the matrix. A long row is summed in pieces, each with a partial sum. */
export function walkSizes(
  vertices: number,
  entries: number,
  tables: number,
): { fixed: number; column: number; widest: number } {
  return {
    fixed: Math.ceil(50_000 + 8 * vertices + entries / 4),
    column: Math.ceil(1000 + (4 * tables + 1) * vertices + entries / 16),
    widest: Math.max(1, Math.min(MOST_COLUMNS, Math.floor(MOST_CELLS / vertices))),
  };
}

function graphSize({ dataset }: MemoryQuestion): { vertices: number; edges: number } {
  return dataset.summary as { vertices: number; edges: number };
}

function walking(
  question: MemoryQuestion,
  device: MemoryDevice,
  tables: number,
  columns: number,
): MemoryNeed {
  const { dataset, parameters } = question;
  const { vertices, edges } = graphSize(question);
  const entries = 2 * edges + vertices;
  const matrix = 8 * entries + 8 * vertices;
  const { fixed, column, widest } = walkSizes(vertices, entries, tables);
  const width = Math.min(columns, widest);
  return {
    whole: matrix + fixed + width * column,
    least: fixed + column,
    leastFor: 'one column of scores',
    outOfCore: !fitsWithRoom(matrix + fixed + column, device),
    host: (parameters.weighted ? 56 : 16) * dataset.rows + matrix + (64 + 40 * width) * vertices,
  };
}

export const graphEstimators: Record<string, Estimator> = {
  [pagerank.name]: (question, device) =>
    walking(question, device, PLAIN_TABLES, personalisationsOf(question.parameters).length),
  // How many labels there are is not known before the run, so this is the most that it can take.
  [labelPropagation.name]: (question, device) => walking(question, device, CONJUGATE_TABLES, Infinity),
  [vertexMeasures.name](question, device) {
    const { vertices, edges } = graphSize(question);
    const host = 16 * question.dataset.rows + 64 * vertices;
    if (!question.parameters.clustering) return { whole: 0, least: 0, leastFor: '', outOfCore: false, host };
    const triangles = miningEstimators.motifs!({ ...question, parameters: { size: 3 } }, device);
    const census = miningEstimators.motifs!({ ...question, parameters: { size: 4 } }, device);
    // The census too keeps the triangles of each entry, but it has more scratch memory.
    return { ...census, whole: triangles.whole + 8 * edges, host: census.host + 64 * vertices };
  },
};
