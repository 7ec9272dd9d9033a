import { availableParallelism, cpus } from 'node:os';
import { newChunk } from '../../common/arrays.ts';
import type { Backend, MemoryOps } from '../../common/backend/backend.ts';
import { withComposedOps } from '../../common/backend/composed-ops.ts';
import type { BackendName } from '../../common/backend/device.ts';
import type { Resource } from '../../common/backend/handles.ts';
import { callAddon, nativeReleaser, type Operation } from './addon.ts';
import { alsOps } from './als-ops.ts';
import { countingOps } from './counting-ops.ts';
import { matchingOps } from './matching-ops.ts';
import { samplingOps } from './sampling-ops.ts';
import { tensorOps } from './tensor-ops.ts';

export const instructionSets = { baseline: 'baseline SIMD', avx2: 'AVX2', avx512: 'AVX-512' } as const;
export type InstructionSet = keyof typeof instructionSets;

export interface NativeOptions {
  threads?: number;
  gpu?: number;
  /** The widest that the CPU backend may use. */
  isa?: InstructionSet;
}

function memoryOps(device: Resource): MemoryOps {
  return {
    allocate: async (dtype, length) => callAddon('allocate', device, { dtype, length }),
    upload: async (source) => callAddon('upload', device, { source }),
    uploadCsr: async (source) => callAddon('uploadCsr', device, source),
    download: async (source, target) => callAddon('download', device, { source, target }),
    copy: async (source, target) => callAddon('copy', device, { source, target }),
    read: async (array, start = 0, count = array.length - start) => {
      const chunk = newChunk(array.dtype, count);
      callAddon('readChunk', device, { array, start, chunk });
      return chunk;
    },
    write: async (array, start, chunk) => callAddon('writeChunk', device, { array, start, chunk }),
    release: nativeReleaser.release,
    memoryUse: async () => callAddon('memoryUse', device),
  };
}

// The calls block their thread, which is a worker's. They are asynchronous because other backends are.
function backendOn(name: BackendName, description: string, device: Resource): Backend {
  const operation: Operation = (operationName) => async (fields) => callAddon(operationName, device, fields);
  return withComposedOps({
    name,
    device: description,
    watch: (cancel) => callAddon('watchCancelFlag', device, { flag: cancel?.word }),
    close: () => nativeReleaser.release(device),
    ...memoryOps(device),
    ...tensorOps(operation),
    ...samplingOps(operation),
    ...alsOps(operation),
    ...countingOps(operation),
    ...matchingOps(operation),
  });
}

export function openCpu({ threads = availableParallelism(), isa }: NativeOptions = {}): Backend {
  const device = callAddon<Resource & { isa: InstructionSet }>('openCpu', undefined, { threads, isa });
  const model = cpus()[0]?.model.trim() || 'CPU';
  return backendOn(
    'cpu',
    `${model} (${threads} thread${threads === 1 ? '' : 's'}, ${instructionSets[device.isa]})`,
    device,
  );
}

/** Throws an error that says why when CUDA cannot be used. */
export function openCuda({ threads = availableParallelism(), gpu = 0 }: NativeOptions = {}): Backend {
  const device = callAddon<Resource & { name: string }>('openCuda', undefined, { threads, ordinal: gpu });
  return backendOn('cuda', device.name, device);
}
