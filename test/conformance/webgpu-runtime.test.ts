import assert from 'node:assert/strict';
import fc from 'fast-check';
import { afterAll, beforeAll, it } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { openBackend } from '../../electron/engine/devices/backends.ts';
import { loadDawn } from '../../electron/engine/devices/webgpu/dawn.ts';
import { openWebGpu } from '../../electron/engine/devices/webgpu/webgpu-backend.ts';
import { absent } from '../../electron/webgpu/runtime/gpu-array.ts';
import { describeOnWebGpu, isSoftware } from '../support/backends.ts';
import { hostCsr, randomRows } from '../support/references/als.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

const PAGE = 256;
const TINY = { allowSoftware: true, defaultLimits: true, noFeatures: true, bindingBytes: 4 * PAGE };

const eachIndex = (body) => `
  @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
    let i = params.begin + group_number(id);
    ${body}
  }`;
const counting = (length, step = 1) => Uint32Array.from({ length }, (_, at) => at * step);

/** Modules that hold shaders load only after Dawn. */
async function openTiny(options) {
  const entry = await loadDawn();
  const { openGpu } = await import('../../electron/webgpu/runtime/open-gpu.ts');
  return openGpu(entry, { ...TINY, ...options });
}

describeOnWebGpu('the runtime', () => {
  let gpu;
  beforeAll(async () => {
    gpu = await openTiny();
  });
  afterAll(() => gpu.close());
  const filled = (dtype, chunk) => gpu.write(gpu.array(dtype, chunk.length), chunk);

  it('keeps to the default limits when told to', () => {
    const { storageBuffers, workgroupBytes, workgroupThreads, f16 } = gpu.facts;
    assert.deepEqual([storageBuffers, workgroupBytes, workgroupThreads, f16], [8, 16384, 256, false]);
  });

  it('keeps the pages of a small array for reuse, and not those of a large one', async () => {
    const paged = await openTiny({ bindingBytes: 1 << 20 });
    const reused = async (bytes) => {
      const pagesOf = (array) => [...array.stretches(0, array.bytes)].map(({ buffer }) => buffer);
      const first = paged.array('uint8', bytes);
      const pages = new Set(pagesOf(first));
      first.release();
      await paged.finish();
      const next = paged.array('uint8', 1 << 20);
      return pages.has(pagesOf(next)[0]);
    };
    try {
      assert.deepEqual([await reused(200 << 20), await reused(4 << 20)], [false, true]);
    } finally {
      paged.close();
    }
  });

  it('writes and reads any range of bytes, across pages', () => {
    const expected = new Uint8Array(3001);
    const array = gpu.array('uint8', expected.length);
    const ranges = fc.tuple(fc.nat(3001), fc.nat(3001)).map((ends) => ends.sort((a, b) => a - b));
    const property = fc.asyncProperty(
      ranges,
      ranges,
      fc.nat(255),
      async ([begin, end], [from, to], first) => {
        const chunk = Uint8Array.from({ length: end - begin }, (_, at) => first + at);
        expected.set(chunk, begin);
        await gpu.writeAnywhere(array, begin, chunk);
        assert.deepEqual(await gpu.read(array, from, to - from), expected.slice(from, to));
      },
    );
    return fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('gives a kernel more arrays than a stage has buffers, wherever their windows lie', () => {
    const length = 5 * PAGE;
    const names = [...'abcdefghjk'];
    const inputs = names.map((_, at) => filled('uint32', counting(length, at + 1)));
    const bytes = filled('uint8', Uint8Array.from(counting(length)));
    const quads = filled('float32', Float32Array.from(counting(4 * length)));
    const expected = new Uint32Array(length);
    const result = gpu.array('uint32', length);
    const property = fc.asyncProperty(fc.nat(length - 50), fc.nat(50), async (begin, count) => {
      const window = (array) => array.window(begin, begin + count);
      gpu.dispatch({
        label: 'sum',
        source: eachIndex(
          `set_after(i, before(i) + ${names.join('(i) + ')}(i) + bytes(i) + u32(quads(i).z) + none(i));`,
        ),
        u32: { begin },
        read: {
          bytes: window(bytes),
          quads: quads.window(4 * begin, 4 * (begin + count)).as('vec4f'),
          ...Object.fromEntries(names.map((name, at) => [name, window(inputs[at])])),
          none: absent('u32'),
          before: window(result),
        },
        write: { after: window(result) },
        groups: count,
      });
      for (let at = begin; at < begin + count; at++) expected[at] += 55 * at + (at % 256) + 4 * at + 2;
      assert.deepEqual(await gpu.read(result), expected);
    });
    return fc.assert(property, { seed: 1, numRuns: 60, examples: [[PAGE - 3, 9]] });
  });

  it('runs more workgroups than one dispatch may have, on atomics in several pages', async () => {
    const counts = gpu.array('uint32', 1000);
    const source = eachIndex('add_counts(i % 1000u, i / 1000u);');
    gpu.dispatch({ label: 'count', source, u32: { begin: 0 }, atomic: { counts }, groups: 70_000 });
    assert.deepEqual(await gpu.read(counts), new Uint32Array(1000).fill((69 * 70) / 2));
  });

  it('refuses a step that cannot be bound, and says what it needs', () => {
    const table = gpu.array('uint32', 9 * PAGE);
    assert.throws(() => gpu.dispatch({ label: 'gathering', source: '', read: { table }, groups: 1 }), {
      code: 'out-of-memory',
      message: /gathering.* in 9 buffers, and the adapter binds 8/,
    });
  });

  it('reports a faulty shader at the next wait, and then goes on', async () => {
    const array = filled('uint32', counting(3));
    gpu.dispatch({ label: 'faulty', source: eachIndex('nonsense(i);'), u32: { begin: 0 }, groups: 1 });
    await assert.rejects(gpu.read(array), { code: 'internal', message: /nonsense/ });
    assert.deepEqual(await gpu.read(array), counting(3));
  });

  it('scans and sorts stably across pages', async () => {
    const { exclusiveScan } = await import('../../electron/webgpu/sparse/scan.ts');
    const { sortPairs } = await import('../../electron/webgpu/sparse/sort.ts');
    const random = seeded(4);
    for (const [length, bits] of [
      [1, 0],
      [PAGE, 3],
      [PAGE + 1, 9],
      [1500, 17],
      [700, 32],
    ]) {
      const values = Uint32Array.from({ length }, () => random() * 2 ** bits);
      const [keys, order, sums] = [values, values, values].map((chunk) => filled('uint32', chunk));
      await sortPairs(gpu, keys, order, bits, true);
      assert.deepEqual(await gpu.read(keys), values.toSorted());
      assert.deepEqual(
        await gpu.read(order),
        counting(length).sort((a, b) => values[a] - values[b] || a - b),
      );
      exclusiveScan(gpu, sums);
      let total = 0;
      assert.deepEqual(
        await gpu.read(sums),
        values.map((value) => (total += value) - value),
      );
    }
  });

  it('looks for a cancel between launches, and among jobs too short to be one', async () => {
    for (const [jobs, count] of [
      [1, 1000],
      [1000, 1],
    ]) {
      const cancel = new CancelFlag();
      const label = `${jobs} jobs`;
      const cost = gpu.pacer(label).budget / 10;
      let done = 0;
      gpu.watch(cancel);
      const work = async () => {
        for (let job = 0; job < jobs; job++) {
          await gpu.inLaunches({ label, count, cost }, (begin, end) => {
            done += end - begin;
            cancel.cancel();
          });
        }
      };
      await assert.rejects(work(), { code: 'cancelled' });
      assert.ok(done <= 100, `${done} items were done`);
      gpu.watch(undefined);
    }
  });

  it('reports a lost device from work under way, and from all that follows', async () => {
    const doomed = await openTiny();
    const array = doomed.array('uint32', 10);
    const reading = doomed.read(array);
    doomed.device.destroy();
    await assert.rejects(reading, { code: 'device', message: /was lost/ });
    await assert.rejects(doomed.finish(), { code: 'device' });
    assert.throws(() => doomed.throwIfStopped(), { code: 'device' });
  });
});

describeOnWebGpu('the backend', () => {
  it('is passed over by `auto` exactly when its adapter is software', async () => {
    const { backend, use } = await openBackend({ backend: 'auto' });
    backend.close();
    if (use.name === 'cuda') return assert.deepEqual(use.passedOver, []);
    assert.equal(use.name, isSoftware('webgpu') ? 'cpu' : 'webgpu');
    if (use.name === 'cpu')
      assert.match(use.passedOver.find(({ name }) => name === 'webgpu').reason, /is software/);
  });

  it('refuses another device’s handles, a matrix’s parts as outputs, and use after closing', async () => {
    const [one, other] = [await openWebGpu(TINY), await openWebGpu(TINY)];
    const array = await one.allocate('int32', 1);
    await assert.rejects(other.read(array), { code: 'input', message: /another device/ });
    await assert.rejects(one.transpose({ matrix: array }), /wrong kind of handle/);
    const matrix = await one.uploadCsr(hostCsr([[[0, 1]]], 1));
    await assert.rejects(one.copy(array, matrix.indices), /read-only/);
    one.release(matrix);
    await assert.rejects(one.read(matrix.indices), /released/);
    for (const backend of [one, other]) backend.close();
    await assert.rejects(one.read(array), /closed/);
  });

  it('keeps to a memory limit, and holds nothing more after a refusal', async () => {
    const backend = await openWebGpu({ ...TINY, memoryBytes: 40_000 });
    const rows = randomRows(seeded(1), Array(50).fill(50), 80, () => 1);
    const matrix = await backend.uploadCsr(hostCsr(rows, 80));
    const { bytes } = await backend.memoryUse();
    await assert.rejects(backend.transpose({ matrix }), { code: 'out-of-memory' });
    await assert.rejects(backend.uploadCsr(hostCsr(rows, 80)), { code: 'out-of-memory' });
    await assert.rejects(backend.allocate('float32', 2 ** 40), { code: 'out-of-memory' });
    assert.equal((await backend.memoryUse()).bytes, bytes);
    backend.close();
  });

  it('trains within the memory that was estimated', async () => {
    const random = seeded(2);
    const rows = Array.from({ length: 3000 }, (_, at) => [
      at % 150,
      Math.floor(200 * random()),
      1 + 4 * random(),
    ]);
    for (const [analysis, solver] of [
      ['als', 'exact'],
      ['implicit-als', 'cg'],
    ]) {
      const train = async (memoryLimit) => {
        const sandbox = new Sandbox({ backend: 'webgpu', memoryLimit });
        const run = await sandbox.run(sandbox.addRatings(rows), analysis, {
          factors: 10,
          iterations: 1,
          solver,
        });
        sandbox.close();
        return run;
      };
      const free = await train();
      const limited = await train(free.backend.estimate.wholeBytes);
      assert.deepEqual(limited.result, free.result);
    }
  });

  it('names in a run’s record the steps that it left to the CPU', async () => {
    const sandbox = new Sandbox({ backend: 'webgpu' });
    const graph = sandbox.addGraph([
      [0, 1],
      [1, 2],
      [2, 0],
    ]);
    assert.match((await sandbox.run(graph, 'cliques', { size: 3 })).backend.leftToCpu.join(), /degree/);
    const ratings = sandbox.addRatings([
      ['a', 'x', 4],
      ['b', 'x', 2],
    ]);
    const run = await sandbox.run(ratings, 'als', { factors: 2, iterations: 1, testFraction: 0 });
    assert.equal(run.backend.leftToCpu, undefined);
    sandbox.close();
  });
});
