// The segment reduction, the products of a sparse matrix and the gradients of both are all this one operation.
import type { Reduction } from '../../common/backend/segment-ops.ts';
import { absent, type GpuArray } from '../runtime/gpu-array.ts';
import type { GpuCsr } from '../runtime/gpu-csr.ts';
import type { Gpu, Scratch } from '../runtime/gpu.ts';
import { gatherLines, mostGathered } from './gather.ts';
import { PIECE_WORDS, piecesOf, reachesOf, WHOLE, type Level, type Reach } from './pieces.ts';
import poolSource from './pool.wgsl?raw';
import {
  lanesFor,
  perWindow,
  Problems,
  runStep,
  windowOf,
  type Floats,
  type Output,
  type Range,
  type Step,
} from './steps.ts';

const LABEL = 'pooling';
/** A narrow table gives a piece few threads, so its pieces are shorter. */
const pieceLength = (width: number): number => (width < 16 ? 32 : 128);

type Integers = GpuArray<'int32'>;

/** What one level reads. */
interface Source {
  table: Floats;
  /** Without them, each entry has its own line of the table. */
  indices?: Integers;
  weights?: Floats;
  /** With both, a cell of the table counts only for the entry whose mark equals the cell's winner. */
  winners?: Integers;
  marks?: Integers;
}

export interface Pool extends Source, Output {
  matrix: GpuCsr;
  batch: number;
  width: number;
  reduction: Reduction;
  positions?: Integers;
}

export function picks(reduction: Reduction): boolean {
  return reduction === 'min' || reduction === 'max';
}

async function reduceLevel(
  gpu: Gpu,
  pool: Pool,
  level: Level,
  source: Source,
  partials: Partial<Source>,
): Promise<void> {
  const { matrix, batch, width, reduction } = pool;
  const { rows } = matrix;
  const { size, floats, integers, source: laneSource } = lanesFor(width);
  const lines = source.table.length / batch / width;
  const entries = source.indices ? matrix.entries : lines;
  // Winners and positions take bindings of their own.
  const room = mostGathered(gpu) / (source.winners || pool.positions ? 3 : 1);
  const tooLarge = !!source.indices && lines * width > room;
  const most = {
    entries: perWindow(gpu, source.indices && !tooLarge ? 4 : 4 * width),
    rows: perWindow(gpu, Math.max(4 * PIECE_WORDS, 4 * width)),
  };

  function stepOf(problems: Problems, reach: Reach): Step {
    const cells = ([begin, end]: Range): Range => [begin * width, end * width];
    const read = cells(source.indices ? [0, lines] : reach.entries);
    const [firstPiece, lastPiece] = reach.pieces;
    const needsOffsets = reduction === 'mean' || pool.positions;
    return {
      source: [laneSource, poolSource],
      constants: { PICKS: picks(reduction), WHOLE },
      u32: {
        ...{ rows, lines, first_line: 0, entries, lanes: width / size, slots: level.slots },
        ...{ first_problem: problems.first, first_piece: firstPiece, window_pieces: lastPiece - firstPiece },
        ...{ averages: +(reduction === 'mean'), accumulate: +pool.accumulate },
      },
      f32: { sign: reduction === 'min' ? -1 : 1 },
      read: {
        pieces: level.array.window(firstPiece * PIECE_WORDS, lastPiece * PIECE_WORDS).as('vec4u'),
        offsets: windowOf(needsOffsets ? matrix.offsets : undefined, 'low', reach.rows[0], reach.rows[1] + 1),
        indices: windowOf(source.indices, 'i32', ...reach.entries),
        marks: windowOf(source.marks, 'i32', ...reach.entries),
        weights: problems.window(source.weights, 'f32', entries, ...reach.entries),
        table: problems.window(source.table, floats, lines * width, ...read),
        winners: problems.window(source.winners, integers, lines * width, ...read),
      },
      write: {
        result: problems.window(pool.result, floats, rows * width, ...cells(reach.rows)),
        positions: problems.window(pool.positions, integers, rows * width, ...cells(reach.rows)),
        partial_values: problems.window(partials.table, floats, level.slots * width, ...cells(reach.slots)),
        partial_entries: problems.window(
          partials.winners,
          integers,
          level.slots * width,
          ...cells(reach.slots),
        ),
      },
    };
  }

  /** Copies out the line of each entry in reach, and has the step read those in place of the table. */
  async function staged(step: Step, problem: number, taken: Range, scratch: Scratch): Promise<Step> {
    const table: Range = [problem * lines * width, (problem + 1) * lines * width];
    async function linesOf(whole: GpuArray | undefined): Promise<GpuArray | undefined> {
      if (!whole) return undefined;
      const result = scratch(whole.dtype, (taken[1] - taken[0]) * width);
      await gatherLines(gpu, {
        source: whole,
        table,
        width,
        places: source.indices!,
        taken,
        result,
        resultStart: 0,
      });
      return result;
    }
    const copies = {
      indices: absent('i32'),
      table: windowOf(await linesOf(source.table), floats),
      winners: windowOf(await linesOf(source.winners), integers),
    };
    return {
      ...step,
      u32: { ...step.u32, lines: 0, first_line: taken[0] },
      read: { ...step.read, ...copies },
    };
  }

  const problemSize = Math.max(entries, Math.max(lines, level.count, rows) * width);
  for (const problems of Problems.of(gpu, batch, problemSize)) {
    const cost = problems.count * (2 * width + 4) * (2 + entries / level.count);
    await gpu.inLaunches({ label: LABEL, count: level.count, cost, most: most.rows }, async (begin, end) => {
      for (const reach of reachesOf(level, [begin, end], most)) {
        const step = stepOf(problems, reach);
        const threads = (problems.count * (reach.pieces[1] - reach.pieces[0]) * width) / size;
        await gpu.withScratch(async (scratch) =>
          runStep(
            gpu,
            LABEL,
            tooLarge ? await staged(step, problems.first, reach.entries, scratch) : step,
            threads,
          ),
        );
      }
    });
  }
}

export async function pool(gpu: Gpu, request: Pool): Promise<void> {
  const { levels } = await piecesOf(gpu, request.matrix, pieceLength(request.width));
  await gpu.withScratch(async (scratch) => {
    let source: Source = request;
    for (const level of levels) {
      if (level.slots === 0) return reduceLevel(gpu, request, level, source, {});
      const cells = request.batch * level.slots * request.width;
      const partials = {
        table: scratch('float32', cells),
        winners: request.positions && scratch('int32', cells),
      };
      await reduceLevel(gpu, request, level, source, partials);
      source = partials;
    }
  });
}
