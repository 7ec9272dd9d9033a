import assert from 'node:assert/strict';
import { it } from 'vitest';
import { withScope } from '../../electron/common/backend/scope.ts';
import { uploadChunk } from '../../electron/common/backend/upload-chunk.ts';
import { describeOnDevices, isSoftware } from '../support/backends.ts';
import {
  conjugateGradient,
  gramOf,
  hostCsr,
  normalEquations,
  randomRows,
  relativeError,
  rowOf,
} from '../support/references/als.ts';
import { seeded } from '../support/seeded.ts';

const LENGTHS = [0, 1, 2, 15, 16, 17, 32, 33, 64, 65, 97, 0, 192, 200];
// One on each side of every width at which a kernel changes shape.
const WIDTHS = [
  1, 2, 7, 15, 16, 31, 32, 33, 50, 64, 65, 96, 100, 127, 128, 144, 160, 200, 255, 256, 300, 511, 512,
];
// Each fills one of the CUDA kernel's shapes, and with a bias is the first to need the next.
const FULL_CUDA_WIDTHS = [22, 38, 54, 70, 86, 102, 134, 166, 214, 262];

function buildProblem({ factors, kind, lengths = LENGTHS, columns = 300, size = 1, ridge = 0.1 }) {
  const random = seeded(factors + 1);
  const numbers = (length, scale) => Float32Array.from({ length }, () => scale * (random() - 0.4));
  const implicit = kind === 'implicit';
  const table = numbers(columns * factors, (2 * size) / Math.sqrt(factors + 1));
  return {
    rows: randomRows(random, lengths, columns, () => size * (1 + 4 * random())),
    columns,
    factors,
    table,
    biases: kind === 'biased' ? numbers(columns, 1) : undefined,
    gram: implicit ? Float32Array.from(gramOf(table, factors)) : undefined,
    mean: kind === 'biased' ? 3 : 0,
    ridgePerRow: implicit ? 10 * ridge : 0,
    ridgePerEntry: implicit ? 0 : ridge,
    start: numbers(lengths.length * factors, 0.3),
    startBiases: kind === 'biased' ? numbers(lengths.length, 0.3) : undefined,
  };
}

// Every backend is given the same problems, and their float64 solutions take longer than its own.
const problems = new Map();

function makeProblem(options) {
  const key = JSON.stringify(options);
  if (!problems.has(key)) problems.set(key, { ...buildProblem(options), solutions: new Map() });
  return problems.get(key);
}

function solutionOf(problem, at, start, steps) {
  const [key, row] = [`${at} ${steps}`, problem.rows[at]];
  if (!problem.solutions.has(key)) {
    problem.solutions.set(
      key,
      row.length ? conjugateGradient(normalEquations(row, problem), start, steps) : start.map(() => 0),
    );
  }
  return problem.solutions.get(key);
}

function unknownsOf({ factors, rows }, table, biases) {
  return rows.map((_, row) => [...rowOf(table, factors, row), ...(biases ? [biases[row]] : [])]);
}

function solve(backend, problem, settings) {
  return withScope(backend, async (scope) => {
    const upload = async (chunk) => chunk && scope.own(await uploadChunk(backend, 'float32', chunk));
    const solved = { factors: await upload(problem.start), biases: await upload(problem.startBiases) };
    const arithmetic = await backend.solveRows({
      ...problem,
      matrix: scope.own(await backend.uploadCsr(hostCsr(problem.rows, problem.columns))),
      fixed: { factors: await upload(problem.table), biases: await upload(problem.biases) },
      gram: await upload(problem.gram),
      solved,
      solver: 'cg',
      cgSteps: 3,
      allowFloat16: true,
      ...settings,
    });
    return {
      arithmetic,
      rows: unknownsOf(
        problem,
        await backend.read(solved.factors),
        solved.biases && (await backend.read(solved.biases)),
      ),
    };
  });
}

/** Checks one row in `every`. */
async function check(backend, problem, settings = {}, every = 1) {
  const { arithmetic, rows } = await solve(backend, problem, settings);
  const starts = unknownsOf(problem, problem.start, problem.startBiases);
  const steps = settings.solver === 'exact' ? 1000 : (settings.cgSteps ?? 3);
  problem.rows.forEach((row, at) => {
    if (at % every > 0) return;
    const expected = solutionOf(problem, at, starts[at], steps);
    const error = relativeError(rows[at], expected);
    assert.ok(
      error < (arithmetic === 'float16' ? 4e-3 : 2e-4),
      `f=${problem.factors}, ${row.length} entries, ${arithmetic}: off by ${error}`,
    );
  });
  return arithmetic;
}

describeOnDevices('solveRows', (device, { name, split }) => {
  const fastest = () => (name === 'cuda' || device().facts?.f16 ? 'float16' : 'float32');
  // A software adapter takes one width for each size of workgroup, and leaves float32 to its split variant.
  const slow = isSoftware(name);
  const widths = name === 'cuda' ? [...WIDTHS, ...FULL_CUDA_WIDTHS] : WIDTHS;
  const widest = (kind) => (kind === (split ? 'biased' : 'implicit') ? [512] : []);

  for (const kind of ['plain', 'biased', 'implicit']) {
    it(`takes float64's conjugate-gradient steps at every width: ${kind}`, async () => {
      for (const factors of slow ? [1, 16, 33, 64, 100, 144, ...widest(kind)] : widths) {
        const problem = makeProblem({ factors, kind });
        const arithmetic = await check(device(), problem);
        if (factors < 262) assert.equal(arithmetic, fastest());
        if (arithmetic === 'float16' && !slow)
          assert.equal(await check(device(), problem, { allowFloat16: false }), 'float32');
      }
    });

    it(`solves exactly: ${kind}`, async () => {
      for (const factors of slow ? [1, 10, 100, ...widest(kind)] : [1, 10, 63, 64, 100, 250, 264, 512])
        await check(device(), makeProblem({ factors, kind }), { solver: 'exact' });
    });

    it(`solves hubs, and gives the same bits twice: ${kind}`, async () => {
      // The widest table is larger than all the bindings of the split variant together.
      for (const factors of slow && !(split && kind === 'biased') ? [8] : [8, 100]) {
        const problem = makeProblem({ factors, kind, lengths: [3, 8193, 0, 17_000, 8192], columns: 22_000 });
        for (const settings of [{}, { solver: 'exact' }, ...(slow ? [] : [{ allowFloat16: false }])]) {
          await check(device(), problem, settings);
          assert.deepEqual(
            await solve(device(), problem, settings),
            await solve(device(), problem, settings),
          );
        }
      }
    });
  }

  it('weights the ridge by a power of the entries, and gives the biases their own', async () => {
    for (const factors of slow ? [3, 32] : [3, 31, 32, 64, 100, 300]) {
      for (const kind of ['biased', 'plain']) {
        const ridges = { ridgePerEntry: 1.5, ridgeExponent: 0.5, biasRidge: 7 };
        const problem = { ...makeProblem({ factors, kind }), ...ridges, solutions: new Map() };
        for (const settings of [{}, { solver: 'exact' }, { allowFloat16: false }])
          await check(device(), problem, settings);
      }
    }
  });

  it('solves so many short rows that a group of threads takes several', async () => {
    const lengths = Array.from({ length: device().name === 'cuda' ? 20_000 : 300 }, (_, row) =>
      row % 7 ? (row * 37) % 130 : 0,
    );
    const kinds = device().name === 'cuda' ? ['plain', 'biased', 'implicit'] : ['biased'];
    for (const kind of kinds)
      await check(device(), makeProblem({ factors: 100, kind, lengths, columns: 130 }), {}, 97);
  });

  if (name === 'cuda') {
    it('solves hubs and runs of short rows in shapes that several warps share', async () => {
      const runs = { lengths: Array.from({ length: 5000 }, (_, row) => row % 240), columns: 240 };
      const hub = { lengths: [8200], columns: 8200 };
      for (const factors of [128, 160, 200, 256]) {
        await check(device(), makeProblem({ factors, kind: 'biased', ...hub }));
        for (const kind of ['biased', 'implicit'])
          await check(device(), makeProblem({ factors, kind, ...runs }), {}, 499);
      }
    });

    it('ends in every warp at once when rows converge before their last step', async () => {
      const lengths = Array.from({ length: 5000 }, (_, row) => 1 + (row % 3));
      for (const factors of [128, 200, 256]) {
        const problem = makeProblem({ factors, kind: 'plain', lengths, ridge: 0.001 });
        const { arithmetic, rows } = await solve(device(), problem, { cgSteps: 8 });
        assert.equal(arithmetic, 'float16');
        for (let at = 0; at < lengths.length; at += 499) {
          const { multiply, rightSide } = normalEquations(problem.rows[at], problem);
          assert.ok(relativeError(multiply(Float64Array.from(rows[at])), rightSide) < 4e-3);
        }
      }
    });
  }

  it('keeps the Gram matrix in float32 when the ridge is small beside it', async () => {
    const problem = makeProblem({ factors: 100, kind: 'plain', lengths: [40, 120, 200], ridge: 0.001 });
    assert.equal(await check(device(), problem, { cgSteps: 2 }), fastest());
  });

  it('solves for biases alone', () =>
    check(device(), makeProblem({ factors: 0, kind: 'biased' }), { cgSteps: 1 }));

  it('leaves the rows outside its range alone', async () => {
    const problem = makeProblem({ factors: 20, kind: 'biased' });
    const whole = await solve(device(), problem);
    const expected = unknownsOf(problem, problem.start, problem.startBiases).map((start, row) =>
      row >= 3 && row < 8 ? whole.rows[row] : start,
    );
    assert.deepEqual((await solve(device(), problem, { begin: 3, end: 8 })).rows, expected);
  });

  it('uses float32 for huge factors or a tiny ridge', async () => {
    const lengths = [100, 200];
    assert.equal(
      await check(device(), makeProblem({ factors: 8, kind: 'plain', lengths, size: 1e6 })),
      'float32',
    );
    assert.equal(
      await check(device(), makeProblem({ factors: 8, kind: 'plain', lengths, ridge: 1e-7 })),
      'float32',
    );
  });

  it('scales small factors into the range of float16', async () => {
    assert.equal(
      await check(device(), makeProblem({ factors: 8, kind: 'plain', size: 1e-5, ridge: 1e-11 })),
      fastest(),
    );
  });

  it('fits a row that has fewer entries than factors, with no ridge', async () => {
    const problem = makeProblem({ factors: 24, kind: 'plain', lengths: [1, 2, 5], ridge: 0 });
    for (const settings of [{ solver: 'exact' }, { cgSteps: 50 }]) {
      const { rows } = await solve(device(), problem, settings);
      problem.rows.forEach((row, at) => {
        const { multiply, rightSide } = normalEquations(row, problem);
        assert.ok(relativeError(multiply(Float64Array.from(rows[at])), rightSide) < 1e-3);
      });
    }
  });

  it('refuses arrays of the wrong size', async () => {
    const problem = makeProblem({ factors: 4, kind: 'plain' });
    await assert.rejects(
      solve(device(), { ...problem, table: problem.table.slice(1) }),
      /must have 1200 elements/,
    );
    await assert.rejects(solve(device(), problem, { end: 99 }), /`end` must be/);
  });
});
