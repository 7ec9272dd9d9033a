import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { uploadChunk } from '../../electron/common/backend/upload-chunk.ts';
import { openBackend } from '../../electron/engine/devices/backends.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { describeOnBackends } from '../support/backends.ts';

describeOnBackends('memory', (name) => {
  let backend;
  beforeAll(async () => {
    backend = (await openBackend({ backend: name })).backend;
  });
  afterAll(() => backend.close());

  it('carries an array of several staging blocks there and back', async () => {
    const values = Int32Array.from({ length: 10_000_003 }, (_, at) => Math.imul(at, 2654435761));
    const array = await backend.upload(MappedArray.from('int32', values));
    const copy = MappedArray.allocate('int32', values.length);
    await backend.download(array, copy);
    assert.deepEqual(copy.read(), values);
    assert.deepEqual(await backend.read(array, 9_999_999, 4), values.slice(9_999_999));
    backend.release(array);
  });

  it('allocates zeros, and counts what is in use', async () => {
    const before = (await backend.memoryUse()).bytes;
    const array = await backend.allocate('float64', 1000);
    assert.deepEqual(await backend.read(array), new Float64Array(1000));
    backend.release(array);
    assert.deepEqual(await backend.memoryUse(), { bytes: before, peakBytes: before + 8000 });
  });

  it('allocates zeros in memory that was used before', async () => {
    for (const length of [1, 1000, 990, 1000, 5_000_000, 5_000_000]) {
      const array = await backend.allocate('int32', length);
      assert.ok((await backend.read(array)).every((value) => value === 0));
      await backend.write(array, 0, new Int32Array(length).fill(-1));
      backend.release(array);
      await backend.read(await backend.allocate('uint8', 4));
    }
  });

  if (name !== 'webgpu') {
    it('reads an array that stays on the host where it lies, with no second copy', async () => {
      const source = MappedArray.allocate('int32', 10_000_000);
      const before = (await backend.memoryUse()).bytes;
      const placed = await backend.scale.placeArray({ source, reserveBytes: 2 ** 53 });
      source.write(9_999_999, Int32Array.of(7));
      assert.deepEqual(await backend.read(placed, 9_999_999, 1), Int32Array.of(7));
      assert.equal((await backend.memoryUse()).bytes, before);
      backend.release(placed);
    });
  }

  it('refuses a range past the end, a wrong type and a released array', async () => {
    const array = await uploadChunk(backend, 'int32', Int32Array.of(1, 2, 3));
    await assert.rejects(backend.read(array, 2, 2), /past the end/);
    await assert.rejects(backend.write(array, 0, Float32Array.of(1)), /int32/);
    backend.release(array);
    await assert.rejects(backend.read(array), /released/);
  });

  it('refuses a malformed sparse matrix', async () => {
    const upload = (offsets, indices) =>
      backend.uploadCsr({
        columns: 3,
        offsets: MappedArray.from('int64', BigInt64Array.from(offsets, BigInt)),
        indices: MappedArray.from('int32', Int32Array.from(indices)),
      });
    await assert.rejects(upload([0, 2, 1, 2], [0, 1]), /offsets/);
    await assert.rejects(upload([0, 2], [0, 3]), /out of range/);
    await assert.rejects(upload([0, 2], [-1, 0]), /out of range/);
    assert.equal((await upload([0, 0, 2], [0, 2])).rows, 2);
  });
});
