// Each test grows its problem until one pass is long enough to time, so it is short on any device.
import type { HostCsr } from '../../common/arrays.ts';
import type { FactorSide } from '../../common/backend/als-ops.ts';
import type { Backend } from '../../common/backend/backend.ts';
import { withScope, type Scope } from '../../common/backend/scope.ts';
import { uploadChunk } from '../../common/backend/upload-chunk.ts';
import { WeftError } from '../../common/errors.ts';
import type { Monitor } from '../../common/progress.ts';
import type { Speeds } from '../../common/backend/device.ts';
import { nativeReleaser } from './native/addon.ts';
import { MappedArray } from './native/mapped-array.ts';

const REACH = 32;
const DEGREE = 2 * REACH;
const STRIDE = 40_503;
const FACTORS = 32;
const SIZES = [1 << 8, 1 << 11, 1 << 14, 1 << 17];
const ENOUGH_MS = 60;

interface Trial {
  amount: number;
  /** Resolves only when the device has finished. */
  pass(): Promise<unknown>;
}
type Test = (backend: Backend, ring: HostCsr, scope: Scope) => Promise<Trial>;

/** Each vertex is joined to the REACH that follow it round a ring, whose numbers go up by STRIDE. */
function ringLattice(size: number, scope: Scope): HostCsr {
  const ahead = Array.from({ length: REACH }, (_, step) => ((step + 1) * STRIDE) % size);
  const gaps = [...ahead, ...ahead.map((gap) => size - gap)].sort((a, b) => a - b);
  const indices = new Int32Array(size * DEGREE);
  const values = new Float32Array(indices.length);
  for (let row = 0, at = 0; row < size; row++) {
    for (const gap of gaps) if (row + gap >= size) indices[at++] = row + gap - size;
    for (const gap of gaps) if (row + gap < size) indices[at++] = row + gap;
  }
  for (let at = 0; at < values.length; at++) values[at] = 1 + (indices[at]! % 5);
  const offsets = BigInt64Array.from({ length: size + 1 }, (_, row) => BigInt(row * DEGREE));
  return {
    rows: size,
    columns: size,
    entries: indices.length,
    offsets: scope.own(MappedArray.from('int64', offsets)),
    indices: scope.own(MappedArray.from('int32', indices)),
    values: scope.own(MappedArray.from('float32', values)),
  };
}

const solving: Test = async (backend, ring, scope) => {
  const start = new Float32Array(ring.rows * FACTORS).map((_, at) => ((at * STRIDE) % 1009) / 1009 - 0.5);
  const side = async (): Promise<FactorSide> => ({
    rows: ring.rows,
    factors: scope.own(await uploadChunk(backend, 'float32', start)),
  });
  const [matrix, fixed, solved] = [scope.own(await backend.uploadCsr(ring)), await side(), await side()];
  const solver = { solver: 'cg', cgSteps: 6, ridgePerRow: 0, ridgePerEntry: 0.05 } as const;
  return {
    amount: ring.entries,
    async pass() {
      await backend.copy(fixed.factors, solved.factors);
      await backend.solveRows({
        ...solver,
        allowFloat16: true,
        matrix,
        factors: FACTORS,
        fixed,
        solved,
        mean: 3,
      });
      await backend.read(solved.factors, 0, 1);
    },
  };
};

const counting: Test = async (backend, ring, scope) => {
  const graph = scope.own(await backend.rankGraph({ graph: { ...ring, values: undefined } }));
  const expected = BigInt((ring.rows * REACH * (REACH - 1)) / 2);
  return {
    amount: ring.entries / 2,
    async pass() {
      const found = await backend.countTriangles({ graph, onProgress() {} });
      if (found !== expected)
        throw new WeftError('device', `The device counted ${found} triangles where there are ${expected}.`);
    },
  };
};

const uploading: Test = async (backend, { indices }) => ({
  amount: indices.length * 4,
  pass: () =>
    withScope(backend, async (scope) => backend.read(scope.own(await backend.upload(indices)), 0, 1)),
});

async function milliseconds(trial: Trial): Promise<number> {
  const began = performance.now();
  await trial.pass();
  return performance.now() - began;
}

export function measureSpeeds(backend: Backend, monitor: Monitor): Promise<Speeds> {
  backend.watch(monitor.cancel);
  return withScope(nativeReleaser, async (host) => {
    const rings: HostCsr[] = [];

    async function rate(stage: string, fraction: number, test: Test): Promise<number> {
      monitor.report({ stage, fraction });
      for (let step = 0; ; step++) {
        monitor.cancel.throwIfCancelled();
        const ring = (rings[step] ??= ringLattice(SIZES[step]!, host));
        const { amount, least } = await withScope(backend, async (scope) => {
          const trial = await test(backend, ring, scope);
          // The first pass may include compiling a shader.
          return { ...trial, least: Math.min(await milliseconds(trial), await milliseconds(trial)) };
        });
        if (least >= ENOUGH_MS || step === SIZES.length - 1) return (1000 * amount) / least;
      }
    }

    return {
      ratings: await rate('Solving for factors', 0, solving),
      edges: await rate('Counting triangles', 1 / 3, counting),
      bytes: await rate('Uploading', 2 / 3, uploading),
    };
  });
}
