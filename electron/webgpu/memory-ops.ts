import { chunkTypes, type DType } from '../common/arrays.ts';
import { InputError } from '../common/errors.ts';
import type { DeviceKernels } from './device-kernels.ts';
import { Call, ensure } from './runtime/call.ts';
import { checkedCsr } from './runtime/check-csr.ts';
import type { Gpu } from './runtime/gpu.ts';

type MemoryKernels = Pick<
  DeviceKernels,
  'allocate' | 'adoptCsr' | 'copy' | 'read' | 'write' | 'release' | 'memoryUse'
>;

const DTYPES = Object.keys(chunkTypes) as DType[];
/** From this size on, it is worth waiting to hear that there was room. */
const LARGE_BYTES = 16 << 20;

function checkRange(call: Call, length: number, count: number): number {
  const start = call.integer('start', 0, length);
  ensure(start + count <= length, 'The range runs past the end of the array');
  return start;
}

export function memoryOps(gpu: Gpu): MemoryKernels {
  return {
    async allocate(dtype, length, handle) {
      const call = new Call(gpu, { dtype, length });
      const array = gpu.array(
        call.choice('dtype', DTYPES) as typeof dtype,
        call.integer('length', 0, 2 ** 53),
      );
      try {
        if (array.bytes >= LARGE_BYTES) await gpu.commands.check();
      } catch (error) {
        array.release();
        throw error;
      }
      return gpu.handles.wrapArray(array, handle);
    },
    async adoptCsr(fields) {
      const call = new Call(gpu, fields);
      const matrix = await checkedCsr(gpu, {
        columns: call.index('columns'),
        offsets: call.output('offsets', 'int64'),
        indices: call.output('indices', 'int32'),
        values: call.optionalOutput('values', 'float32'),
      });
      for (const part of [fields.offsets, fields.indices, fields.values]) if (part) gpu.handles.forget(part);
      return gpu.handles.wrapCsr(matrix);
    },
    async copy(source, target) {
      const call = new Call(gpu, { source, target });
      const [from, to] = [call.anyArray('source'), call.anyOutput('target')];
      ensure(
        from.dtype === to.dtype && from.length === to.length,
        'A copy needs arrays of one type and length',
      );
      if (from !== to) gpu.copy(from, to);
    },
    async read(array, start = 0, count = array.length - start) {
      const call = new Call(gpu, { array, start, count });
      const found = call.array('array', array.dtype);
      return gpu.read(found, checkRange(call, found.length, call.integer('count', 0, 2 ** 53)), count);
    },
    async write(array, start, chunk) {
      const call = new Call(gpu, { array, start, chunk });
      const found = call.anyOutput('array');
      checkRange(call, found.length, call.chunk('chunk', found.dtype).length);
      await gpu.writeAnywhere(found, start, chunk);
    },
    release(resource) {
      if (typeof resource?.handle !== 'string')
        throw new InputError('`resource` must be a handle from the backend');
      gpu.handles.release(resource);
    },
    memoryUse: async () => gpu.memory.use(),
  };
}
