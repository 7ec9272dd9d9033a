// What mining on WebGPU does about the limits of an adapter.
import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { countCliques } from '../../electron/analyses/mining/counting/count-cliques.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { loadDawn } from '../../electron/engine/devices/webgpu/dawn.ts';
import { openWebGpu } from '../../electron/engine/devices/webgpu/webgpu-backend.ts';
import { openGpu } from '../../electron/webgpu/runtime/open-gpu.ts';
import { describeOnWebGpu } from '../support/backends.ts';
import { choose, completeGraph, range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';

const eachThread = (body) => `
  @compute @workgroup_size(THREADS)
  fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let at = params.begin + thread_number(id, thread);
    if (at < params.end) { ${body} }
  }`;

describeOnWebGpu('the limits of mining', () => {
  let gpu, THREADS, withPass, WordTexture;
  beforeAll(async () => {
    gpu = await openGpu(await loadDawn(), {
      allowSoftware: true,
      defaultLimits: true,
      bindingBytes: 1 << 14,
    });
    // Shaders can be imported only once Dawn is loaded.
    ({ THREADS, withPass } = await import('../../electron/webgpu/mining/shared/pass.ts'));
    ({ WordTexture } = await import('../../electron/webgpu/mining/shared/table.ts'));
  });
  afterAll(() => gpu.close());

  const sumOf = (body, threads, fields) =>
    withPass(gpu, 'test', undefined, async (pass) => {
      const kernel = { label: 'test', source: [eachThread(body)], tables: {}, ...fields };
      await pass.run(kernel, { end: threads, cost: threads, perGroup: THREADS });
      return (await pass.finish())[0];
    });

  it('reads anywhere in an array of thousands of bindings', async () => {
    const words = Uint32Array.from({ length: 8_400_001 }, (_, at) => Math.imul(at + 1, 2654435761));
    const array = gpu.write(gpu.array('uint32', words.length), words);
    const table = new WordTexture(gpu, array);
    array.release();
    const sum = await sumOf('add_total(0u, thread, product(words(at * 1000u), at + 1u));', 8401, {
      tables: { words: table },
    });
    table.release();
    assert.equal(
      sum,
      range(8401).reduce((total, at) => total + BigInt(words[at * 1000]) * BigInt(at + 1), 0n),
    );
    assert.equal(gpu.memory.use().bytes, 0);
  });

  it('adds and multiplies up to 2^128', async () => {
    const body =
      'add_total(0u, thread, plus(times(times(product(NONE, NONE - at), NONE), NONE), pairs_of(NONE - at)));';
    const most = 2n ** 32n - 1n;
    const expected = range(200)
      .map((at) => most - BigInt(at))
      .reduce((total, value) => total + most ** 3n * value + (value * (value - 1n)) / 2n, 0n);
    assert.equal(await sumOf(body, 200), expected);
  });

  it('gives an error, and never a short count, where an adapter ends long loops early', async () => {
    const body = `
      var mixed = at;
      var turns = 0u;
      for (; turns < params.turns && mixed != NONE; turns++) { mixed = (mixed * 69069u + 1u) >> 1u; mixed ^= mixed << 9u; }
      add_total(0u, thread, widened(turns));
      check_loops();`;
    assert.equal(await sumOf(body, 1, { u32: { turns: 30_000 } }), 30_000n);
    const outcome = await sumOf(body, 1, { u32: { turns: 100_000 } }).catch((error) => error.message);
    if (outcome !== 100_000n) assert.match(String(outcome), /ends long loops early/);
  });

  it('makes do with less scratch memory under a limit', async () => {
    const backend = await openWebGpu({ allowSoftware: true, memoryBytes: 200_000 });
    const sandbox = new Sandbox();
    try {
      await sandbox.withSession(sandbox.addGraph(completeGraph(70)), async ({ views, dataset }) => {
        const graph = await backend.rankGraph({ graph: views.simpleGraph(dataset) });
        const counts = await countCliques({ backend, graph, cancel: new CancelFlag(), report() {} }, 35, 35);
        assert.equal(counts.get(35), choose(70, 35));
      });
    } finally {
      sandbox.close();
      backend.close();
    }
  });

  it('leaves a census to the CPU only where giant hubs would make it quadratic', async () => {
    const sandbox = new Sandbox({ backend: 'webgpu' });
    try {
      const leaves = 30_000;
      const shared = sandbox.addGraph(range(leaves, 3).flatMap((leaf) => range(3).map((hub) => [hub, leaf])));
      const { result, backend } = await sandbox.run(shared, 'match', {
        pattern: 'a-c, a-d, a-e, b-c, b-d, b-e',
      });
      assert.equal(result.subgraphs, String(3n * choose(leaves, 3) + choose(leaves, 2)));
      assert.match(backend.leftToCpu.join(), /giant hubs/);
      const dense = await sandbox.run(sandbox.addGraph(completeGraph(9)), 'motifs', { size: 5 });
      assert.doesNotMatch(dense.backend.leftToCpu.join(), /giant hubs/);
    } finally {
      sandbox.close();
    }
  });

  it('names the steps that it leaves to the CPU, and keeps no scratch memory', async () => {
    const sandbox = new Sandbox({ backend: 'webgpu' });
    try {
      const graph = sandbox.addGraph(completeGraph(9));
      const inUse = async () =>
        (await sandbox.withSession(graph, ({ backend }) => backend.memoryUse())).bytes;
      const run = await sandbox.run(graph, 'motifs', { size: 3, randomGraphs: 2 });
      assert.deepEqual(run.backend.leftToCpu, [
        'ordering the vertices by degree',
        'rewiring the random graphs',
      ]);
      const before = await inUse();
      await sandbox.run(graph, 'cliques', {});
      await sandbox.run(graph, 'motifs', { size: 3, randomGraphs: 2 });
      assert.equal(await inUse(), before);
    } finally {
      sandbox.close();
    }
  });
});
