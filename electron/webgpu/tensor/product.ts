import { roundUp, type View } from '../runtime/gpu-array.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { columnSums } from './column-sums.ts';
import productSource from './product.wgsl?raw';
import { ONE_LANE, Problems, rangesOf, runStep, type Floats, type Output, type Range } from './steps.ts';

const LABEL = 'multiplying matrices';
/** A small result with many terms is summed in parts, to give the device enough threads. */
const LEAST_PART_TERMS = 128;
const MOST_PARTIAL_CELLS = 1 << 21;
/** Some drivers end a thread's loops after 65,535 turns. */
const MOST_PART_TERMS = 1 << 15;

export interface Operand {
  array: Floats;
  /** The result's rows, or its columns. */
  lines: number;
  termsAdjacent: boolean;
}

export interface Product extends Output {
  batch: number;
  inner: number;
  left: Operand;
  right: Operand;
}

/** Defines `NAME_tile`, which gives 0 past the operand's edges. */
function tileLoader(name: string, vectors: boolean): string {
  const four = (text: (at: number) => string): string => [0, 1, 2, 3].map(text).join(', ');
  const run = vectors
    ? `${name}(start / 4u)`
    : `select(vec4f(), vec4f(${four((at) => `${name}(start + min(${at}u, t.length - 1u))`)}), vec4u(0, 1, 2, 3) < vec4u(t.length))`;
  return `
    fn ${name}_run(t: Tile, run: u32) -> vec4f {
      let start = t.start + min(run, t.runs - 1u) * t.stride;
      return select(vec4f(), ${run}, run < t.runs);
    }
    fn ${name}_tile(t: Tile) -> mat4x4f { return mat4x4f(${four((at) => `${name}_run(t, ${at}u)`)}); }`;
}

async function multiplyParts(gpu: Gpu, product: Product, parts: number): Promise<void> {
  const { batch, inner, left, right, result } = product;
  const [rows, columns] = [left.lines, right.lines];
  /** How many runs of this length a window holds: whole tiles, unless the runs are very long. */
  function fitting(floats: number): number {
    const most = gpu.perBinding(4 * Math.max(floats, 1));
    return most < 4 ? most : most - (most % 4);
  }
  const mostRows = fitting(Math.max(columns, left.termsAdjacent ? inner : 0));
  const mostColumns = fitting(right.termsAdjacent ? inner : 0);
  const termFloats = Math.max(left.termsAdjacent ? 0 : rows, right.termsAdjacent ? 0 : columns);
  const mostTerms = Math.min(parts * MOST_PART_TERMS, fitting(termFloats));
  const runs = [left, right].map(({ lines, termsAdjacent }) => (termsAdjacent ? inner : lines));
  const vectors = [...runs, mostRows, mostColumns, mostTerms].every((length) => length % 4 === 0);
  const source = [ONE_LANE.source, productSource, tileLoader('left', vectors), tileLoader('right', vectors)];

  function record(
    problems: Problems,
    [row, lastRow]: Range,
    [column, lastColumn]: Range,
    terms: Range,
  ): void {
    const box = ({ array, lines, termsAdjacent }: Operand, own: Range): View => {
      const [major, minor, stride] = termsAdjacent ? [own, terms, inner] : [terms, own, lines];
      const [begin, end] = [major[0] * stride + minor[0], Math.max(0, (major[1] - 1) * stride + minor[1])];
      return problems.window(array, vectors ? 'vec4f' : 'f32', lines * inner, begin, end);
    };
    const [tileRows, tileColumns] = [Math.ceil((lastRow - row) / 4), Math.ceil((lastColumn - column) / 4)];
    const cells = problems.window(
      result,
      'f32',
      rows * columns,
      row * columns + column,
      (lastRow - 1) * columns + lastColumn,
    );
    const u32 = {
      ...{ rows, inner, columns, parts, cells: batch * rows * columns },
      ...{ turn_left: +!left.termsAdjacent, turn_right: +right.termsAdjacent },
      ...{ first_problem: problems.first, first_row: row, first_column: column },
      ...{ last_row: lastRow, last_column: lastColumn },
      ...{ tile_rows: tileRows, tile_columns: tileColumns, first_term: terms[0], last_term: terms[1] },
      part_terms: roundUp((terms[1] - terms[0]) / parts, 4),
      accumulate: +(product.accumulate || terms[0] > 0),
    };
    const read = { left: box(left, [row, lastRow]), right: box(right, [column, lastColumn]) };
    const write = { result: parts > 1 ? result : cells };
    runStep(gpu, LABEL, { source, u32, read, write }, problems.count * parts * tileRows * tileColumns);
  }

  for (const problems of Problems.of(gpu, batch, Math.max(rows * inner, inner * columns, rows * columns))) {
    for (const terms of rangesOf(inner, mostTerms)) {
      for (const places of rangesOf(columns, mostColumns)) {
        const cost = problems.count * (places[1] - places[0]) * (terms[1] - terms[0] + 4);
        const launches = { label: LABEL, count: rows, cost, most: mostRows, step: Math.min(4, mostRows) };
        await gpu.inLaunches(launches, (begin, end) => record(problems, [begin, end], places, terms));
      }
    }
  }
}

export async function matrixProduct(gpu: Gpu, product: Product): Promise<void> {
  const cells = product.result.length;
  if (cells === 0) return;
  const room = Math.min(MOST_PARTIAL_CELLS, gpu.perBinding(4));
  const parts = Math.floor(Math.min(product.inner / LEAST_PART_TERMS, room / cells));
  if (parts < 4) return multiplyParts(gpu, product, 1);
  await gpu.withScratch(async (scratch) => {
    const partials = scratch('float32', parts * cells);
    await multiplyParts(gpu, { ...product, result: partials, accumulate: false }, parts);
    await columnSums(gpu, partials, cells, false, product);
  });
}
