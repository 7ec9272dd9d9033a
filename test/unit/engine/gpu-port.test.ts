// The two ends of the port, joined in one thread, round a device that keeps its arrays in JavaScript.
import { MessageChannel } from 'node:worker_threads';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { newChunk } from '../../../electron/common/arrays.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { InputError } from '../../../electron/common/errors.ts';
import { openRemoteKernels } from '../../../electron/engine/devices/webgpu/remote-kernels.ts';
import { DeviceServer } from '../../../electron/webgpu/port/device-server.ts';

const facts = {
  ...{ device: 'Trial', software: true, f16: false },
  ...{ bindingBytes: 1024, storageBuffers: 8, workgroupBytes: 1024, workgroupThreads: 64 },
};

const ports = [];
afterEach(() => ports.splice(0).forEach((port) => port.close()));

function channel(receive) {
  const { port1, port2 } = new MessageChannel();
  ports.push(port1);
  port2.on('message', (message) => receive(message, port2));
  return { near: port1, far: port2 };
}

async function connect(operations = {}, tamper = (message) => message) {
  const [arrays, batches] = [new Map(), []];
  const device = {
    facts,
    watch: (flag) => void (device.flag = flag),
    allocate: async (dtype, length, handle) => void arrays.set(handle, newChunk(dtype, length)),
    write: async ({ handle }, start, chunk) => arrays.get(handle).set(chunk, start),
    read: async ({ handle }, start, count) => arrays.get(handle).slice(start, start + count),
    release: ({ handle }) => arrays.delete(handle),
    async elementwise({ result, right }) {
      if (right < 0) throw new InputError('`right` is negative');
      arrays.get(result.handle)[0] += right;
    },
    ...operations,
  };
  const server = new DeviceServer(
    async () => device,
    (message) => far.postMessage(tamper(message)),
  );
  const { near, far } = channel((message) => {
    if (message.type === 'batch') batches.push(message.commands);
    server.receive(message);
  });
  return { kernels: await openRemoteKernels(near, {}), device, arrays, batches, far };
}

describe('the port to a WebGPU device', () => {
  it('sends operations that return nothing in batches, in order', async () => {
    const { kernels, batches } = await connect();
    const result = await kernels.allocate('int32', 1);
    for (let right = 1; right <= 1000; right++) await kernels.elementwise({ result, right });
    expect(await kernels.read(result)).toEqual(Int32Array.of(500_500));
    expect(batches.length).toBeLessThan(25);
  });

  it('carries a large array in chunks, as it was when it was written', async () => {
    const { kernels, batches } = await connect();
    const values = new Int32Array(2_500_003).map((_, at) => at);
    const array = await kernels.allocate('int32', values.length + 2);
    await kernels.write(array, 2, values);
    values.fill(-1);
    expect((await kernels.read(array, 2)).findIndex((value, at) => value !== at)).toBe(-1);
    const sizes = batches
      .flat()
      .flatMap(({ name, args }) => (name === 'write' ? args[2].buffer.byteLength : []));
    expect(sizes).toEqual([4 << 20, 4 << 20, 4 * values.length - (8 << 20)]);
  });

  it('throws a queued failure once, skips what relied on it, and goes on', async () => {
    const { kernels, arrays } = await connect();
    const [result, other] = [await kernels.allocate('int32', 1), await kernels.allocate('int32', 1)];
    const steps = async () => {
      for (const right of [1, -1, ...Array(500).fill(10)]) {
        await kernels.elementwise({ result, right });
        if (right < 0) kernels.release(other);
      }
      await kernels.read(result);
    };
    await expect(steps()).rejects.toMatchObject({ code: 'input', message: '`right` is negative' });
    expect(await kernels.read(result)).toEqual(Int32Array.of(1));
    expect([...arrays.keys()]).toEqual([result.handle]);
  });

  it('delivers every report before the result', async () => {
    const { kernels } = await connect({
      async tallyCliques({ onProgress }) {
        for (let at = 0n; at < 50n; at++) onProgress(0.5, [{ count: at << 64n }]);
        return [];
      },
    });
    const counts = [];
    await kernels.tallyCliques({ onProgress: (_, [{ count }]) => counts.push(Number(count >> 64n)) });
    expect(counts).toEqual([...Array(50).keys()]);
  });

  it('cancels without waiting for the device, and releases what comes too late', async () => {
    let finish;
    const { kernels, device, arrays } = await connect({
      transpose: () => new Promise((resolve) => (finish = resolve)),
    });
    const cancel = new CancelFlag();
    kernels.watch(cancel);
    const work = kernels.transpose({});
    await vi.waitUntil(() => finish, 30_000);
    cancel.cancel();
    await expect(work).rejects.toMatchObject({ code: 'cancelled' });
    await vi.waitUntil(() => device.flag.cancelled, 30_000);

    kernels.watch(new CancelFlag());
    arrays.set('late', []);
    finish({ matrix: { handle: 'late' } });
    expect(await kernels.read(await kernels.allocate('uint8', 1))).toEqual(Uint8Array.of(0));
    await vi.waitUntil(() => !arrays.has('late'), 30_000);
  });

  it('fails what is waiting when the page goes', async () => {
    const { kernels, far } = await connect({ transpose: () => new Promise(() => far.close()) });
    await expect(kernels.transpose({})).rejects.toMatchObject({
      code: 'device',
      message: expect.stringMatching(/reloaded/),
    });
    await expect(kernels.allocate('int32', 1)).rejects.toMatchObject({ code: 'device' });
  });

  it.each([
    ['no message', () => 7],
    ['an unknown ticket', (message) => ({ ...message, ticket: 99 })],
    ['another type of array', (message) => ({ ...message, value: new Float32Array(2) })],
    ['too long an array', (message) => ({ ...message, value: new Int32Array(3) })],
    ['an unknown kind of failure', ({ ticket }) => ({ type: 'failed', ticket, failure: { code: 'x' } })],
  ])('refuses an answer that is %s', async (_, spoil) => {
    const { kernels } = await connect({}, (message) => (message.ticket === 0 ? message : spoil(message)));
    const reading = kernels.read(await kernels.allocate('int32', 2));
    await expect(reading).rejects.toMatchObject({
      code: 'device',
      message: expect.stringMatching(/makes no sense/),
    });
  });

  it('takes a broken adapter as unavailable, and stops waiting for a silent one', async () => {
    const failure = { code: 'internal', message: 'the driver threw' };
    const broken = channel((_, port) => port.postMessage({ type: 'failed', ticket: 0, failure }));
    await expect(openRemoteKernels(broken.near, {})).rejects.toMatchObject({ code: 'device' });
    const cancel = new CancelFlag();
    const silent = channel(() => cancel.cancel());
    await expect(openRemoteKernels(silent.near, {}, cancel)).rejects.toMatchObject({ code: 'cancelled' });
  });
});
