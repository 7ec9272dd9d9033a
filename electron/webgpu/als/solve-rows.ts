// Conjugate gradient on a row of ordinary length takes one kernel. Hubs, wide models, the exact solver and tables too
// large to bind go through systems in device memory: one kernel forms them piece by piece, and another solves them.
import type { Arithmetic } from '../../common/backend/als-ops.ts';
import type { Dispatch } from '../runtime/dispatcher.ts';
import { absent, type View } from '../runtime/gpu-array.ts';
import type { Gpu, Scratch } from '../runtime/gpu.ts';
import cgSource from './conjugate-gradient.wgsl?raw';
import exactSource from './exact.wgsl?raw';
import fusedSource from './fused.wgsl?raw';
import { halfScale } from './half-scale.ts';
import { PaddedTable, type Floats } from './padded-table.ts';
import type { Problem } from './problem.ts';
import shapeSource from './shape.wgsl?raw';
import storedCgSource from './stored-cg.wgsl?raw';
import storedSource from './stored.wgsl?raw';
import { OTHER_BUFFERS, SystemFormer, termViews, type Terms } from './system-former.ts';
import systemsSource from './systems.wgsl?raw';
import tilesSource from './tiles.wgsl?raw';
import { Tiling } from './tiling.ts';
import unknownsSource from './unknowns.wgsl?raw';

const PIECE_ENTRIES = 8192;

interface Job {
  gpu: Gpu;
  problem: Problem;
  terms: Terms;
  gram: View;
  /** The most entries that one workgroup takes. */
  pieceEntries: number;
  /** The most rows between the first and the last of a dispatch. */
  mostRows: number;
}

/** What unknowns.wgsl and the solvers need, for a range of rows. */
function solverFields(
  { problem, terms }: Job,
  begin: number,
  end: number,
): Required<Pick<Dispatch, 'u32' | 'f32' | 'write'>> {
  const { factors, solved } = problem;
  return {
    u32: { side: terms.tiling.side, factors, steps: problem.cgSteps },
    f32: {
      mean: problem.mean,
      ridge_per_row: problem.ridgePerRow,
      ridge_per_entry: problem.ridgePerEntry,
      ridge_exponent: problem.ridgeExponent ?? 1,
      bias_ridge: problem.biasRidge ?? -1,
    },
    write: {
      solved: solved.factors.window(begin * factors, end * factors),
      solved_biases: solved.biases?.window(begin, end) ?? absent('f32'),
    },
  };
}

async function solveFused(job: Job): Promise<void> {
  const { gpu, problem, terms } = job;
  const { matrix, cgSteps } = problem;
  const { tiling } = terms;
  const pacer = gpu.pacer(`solving rows of ${tiling.side}`);
  const rowCost = 8 * (cgSteps + 1) * tiling.entryCost;
  for (let from = problem.begin; from < problem.end;) {
    const rows = Math.min(job.mostRows, Math.ceil(pacer.budget / rowCost));
    const entries = Math.min(gpu.perBinding(4), pacer.budget / tiling.entryCost);
    const { begin, end, first, last } = matrix.windows({ rows, entries }, from, problem.end).next().value!;
    from = end;
    if (end - begin === 1 && last - first > job.pieceEntries) continue;
    const fields = solverFields(job, begin, end);
    const work = terms.table.withPacking({
      label: 'solving rows',
      source: [cgSource, shapeSource, tilesSource, unknownsSource, fusedSource],
      ...fields,
      constants: { THREADS: tiling.threads, IMPLICIT: terms.implicit },
      u32: { ...fields.u32, begin, longest: job.pieceEntries, low: 0, high: matrix.columns },
      read: {
        starts: matrix.offsets.window(begin, end + 1).as('low'),
        gram: job.gram,
        ...termViews(terms, first, last, 0, matrix.columns),
      },
      groups: end - begin,
    });
    gpu.dispatch(work);
    await gpu.spend(pacer, (last - first) * tiling.entryCost + (end - begin) * rowCost);
  }
}

/** `tasks` has four words for each row: see stored.wgsl. */
function solveSystems(job: Job, systems: Floats, tasks: number[]): Promise<void> {
  const { gpu } = job;
  const { tiling } = job.terms;
  const shared = [shapeSource, systemsSource, unknownsSource, storedSource];
  const fields = solverFields(job, tasks[0]!, tasks.at(-4)! + 1);
  const exact = job.problem.solver === 'exact';
  const threads = gpu.facts.software ? 8 : tiling.quads < 32 ? 32 : 64;
  return gpu.withScratch((scratch) =>
    gpu.dispatch({
      label: 'solving the normal equations',
      source: exact ? [...shared, exactSource] : [...shared, cgSource, storedCgSource],
      ...fields,
      constants: exact
        ? { THREADS: threads, MOST_UNKNOWNS: tiling.side <= 17 ? 136 : 520 }
        : { THREADS: tiling.threads },
      read: {
        tasks: gpu.write(scratch('uint32', tasks.length), Uint32Array.from(tasks)).as('vec4u'),
        gram: job.gram,
      },
      write: { ...fields.write, systems: systems.as('vec4f') },
      groups: tasks.length / 4,
    }),
  );
}

/** Solves the rows that have at least `least` entries. */
async function solveStored(job: Job, scratch: Scratch, least: number): Promise<void> {
  const { gpu, problem, terms } = job;
  const { matrix } = problem;
  const { systemLength, quads } = terms.tiling;
  const piecesOf = (row: number): number => Math.max(1, Math.ceil(matrix.length(row) / job.pieceEntries));
  const rows: number[] = [];
  for (let row = problem.begin; row < problem.end; row++) if (matrix.length(row) >= least) rows.push(row);
  if (rows.length === 0) return;

  const former = new SystemFormer(
    gpu,
    scratch,
    terms,
    rows.reduce((sum, row) => sum + piecesOf(row), 0),
  );
  const rowCost = systemLength * (problem.solver === 'exact' ? 2 + quads : 2 + problem.cgSteps);
  let tasks: number[] = [];
  let used = 0;
  async function solveBatch(): Promise<void> {
    await former.flush();
    await solveSystems(job, former.systems, tasks);
    gpu.clear(former.systems, 0, used * systemLength);
    await former.spend((tasks.length / 4) * rowCost);
    [tasks, used] = [[], 0];
  }

  for (const row of rows) {
    const [start, length, pieces] = [matrix.hostOffsets[row]!, matrix.length(row), piecesOf(row)];
    const slots = Math.min(pieces, former.slots);
    const full = used + slots > former.slots || (tasks.length / 4) * rowCost > former.budget;
    if (used > 0 && (full || row - tasks[0]! >= job.mostRows)) await solveBatch();
    const edge = (piece: number): number => start + Math.floor((piece * length) / pieces);
    for (let piece = 0; piece < pieces && length > 0; piece++) {
      const slot = used + (piece % slots);
      if (former.isFullFor(edge(piece + 1), slot)) await former.flush();
      former.add(edge(piece), edge(piece + 1), slot);
    }
    tasks.push(row, length, used, slots);
    used += slots;
  }
  await solveBatch();
}

export function solveRows(gpu: Gpu, problem: Problem): Promise<Arithmetic> {
  const { matrix, factors, fixed, mean } = problem;
  const tiling = new Tiling(gpu.facts, factors + (fixed.biases ? 1 : 0));
  const { quads } = tiling;
  return gpu.withScratch(async (scratch) => {
    const padding = {
      rows: matrix.columns,
      factors,
      quads,
      extra: fixed.biases ? 1 : 0,
      halfScale: await halfScale(gpu, problem),
    };
    const table = new PaddedTable(gpu, scratch, fixed.factors, padding);
    const square = { rows: factors, factors, quads, spareRows: 4 * quads - factors };
    const job: Job = {
      gpu,
      problem,
      terms: { tiling, table, matrix, biases: fixed.biases, mean, implicit: !!problem.gram },
      gram: problem.gram ? new PaddedTable(gpu, scratch, problem.gram, square).rows() : absent('vec4f'),
      pieceEntries: Math.min(PIECE_ENTRIES, gpu.perBinding(4)),
      mostRows: gpu.perBinding(16 * quads),
    };
    const bindsWhole = table.array.pages.length <= gpu.facts.storageBuffers - OTHER_BUFFERS;
    const fused = problem.solver === 'cg' && tiling.parts === 1 && bindsWhole;
    if (fused) {
      await solveFused(job);
      // Each kind of launch is timed by itself.
      await gpu.finish();
    }
    await solveStored(job, scratch, fused ? job.pieceEntries + 1 : 0);
    await gpu.finish();
    return padding.halfScale ? 'float16' : 'float32';
  });
}
