import { availableParallelism, cpus } from 'node:os';
import { newChunk } from '../../../common/arrays.ts';
import type { Backend, MemoryOps } from '../../../common/backend/backend.ts';
import { withComposedOps } from '../../../common/backend/composed-ops.ts';
import type { BackendName, Card } from '../../../common/backend/device.ts';
import type { Resource } from '../../../common/backend/handles.ts';
import type { NativeOps } from '../../../common/backend/native-ops.ts';
import type { RandomEdges } from '../../../common/backend/structure-ops.ts';
import { InputError } from '../../../common/errors.ts';
import { formatQuantity } from '../../../common/format.ts';
import { callAddon, nativeReleaser, withoutWaiting, type Operation } from './addon.ts';
import { MappedArray } from './mapped-array.ts';
import { matchingOps } from './matching-ops.ts';
import { scaleOps } from './scale-ops.ts';

export const instructionSets = { baseline: 'baseline SIMD', avx2: 'AVX2', avx512: 'AVX-512' } as const;
export type InstructionSet = keyof typeof instructionSets;

export interface NativeOptions {
  threads?: number;
  gpu?: number;
  /** In place of `gpu`. The CPU backend opens a context for each, so that tests can divide work without a GPU. */
  devices?: number[];
  memoryLimit?: number;
  /** The widest that the CPU backend may use. */
  isa?: InstructionSet;
}

/** The operations that are the addon's functions of the same name, with nothing to translate. */
const directNames = [
  'transpose',
  'assembleCsr',
  'rowLengths',
  'longestRow',
  'diagonal',
  'sameStructure',
  'convert',
  'addToDense',
  'segmentIds',
  'segmentReduce',
  'segmentBroadcast',
  'edgeScore',
  'pool',
  'spread',
  'matrixProduct',
  'elementwise',
  'columnSums',
  'copyBlock',
  'dropout',
  'adamStep',
  'sliceByType',
  'drawEdges',
  'relabel',
  'solveRows',
  'gram',
  'predictionErrors',
  'topItems',
  'rankGraph',
  'countTriangles',
  'tallyCliques',
  'sumLocal',
  'sumCycles',
  'sumPairs',
] as const;

/** The same, of those that WebGPU lacks. */
const nativeNames: (keyof NativeOps)[] = [
  'layOut',
  'multiplySparseRows',
  'multiplyDenseRows',
  'invertPositive',
  'topOfRows',
  'downloadTriangle',
  'uploadSymmetricRows',
  'drawRows',
  'drawEffects',
  'powerStep',
  'sumPaths',
  'findCommunities',
  'measureVertices',
  'countCyclesAtVertices',
  'listRows',
  'startRowSearch',
  'advanceRowSearch',
  'findFans',
  'findFrequent',
];

function memoryOps(device: Resource): MemoryOps {
  return {
    allocate: async (dtype, length) => callAddon('allocate', device, { dtype, length }),
    upload: async (source) => callAddon('upload', device, { source }),
    uploadCsr: async (source) => callAddon('uploadCsr', device, source),
    download: async (source, target) => callAddon('download', device, { source, target }),
    copy: async (source, target) => callAddon('copy', device, { source, target }),
    read: async (array, start = 0, count = array.length - start, spare) => {
      if (!Number.isInteger(count) || count < 0)
        throw new InputError('`count` must be a whole number from 0');
      if (count > array.length) throw new InputError('The range runs past the end of the array');
      const chunk = newChunk(array.dtype, count, spare);
      callAddon('readChunk', device, { array, start, chunk });
      return chunk;
    },
    write: async (array, start, chunk) => callAddon('writeChunk', device, { array, start, chunk }),
    release: nativeReleaser.release,
    memoryUse: async () => callAddon('memoryUse', device),
  };
}

// The calls block their thread, which is a worker's. They are asynchronous because other backends are.
function backendOn(name: BackendName, description: string, device: Resource, devices: number): Backend {
  const operation: Operation = (operationName) => async (fields) => callAddon(operationName, device, fields);
  const direct = Object.fromEntries(directNames.map((key) => [key, operation(key)]));
  const native = Object.fromEntries(nativeNames.map((key) => [key, operation(key)])) as unknown as NativeOps;
  const rewireEdges: NativeOps['rewireEdges'] = async (task) =>
    callAddon<RandomEdges[]>('rewireEdges', device, task).map(({ from, to, labels }) => ({
      from: new MappedArray(from),
      to: new MappedArray(to),
      ...(labels && { labels: new MappedArray(labels) }),
    }));
  const backend: Backend = withComposedOps({
    name,
    device: description,
    hostSteps: name === 'cpu' ? undefined : new Set(),
    scale: scaleOps(operation, devices),
    native: () => ({ ...backend, ...native, rewireEdges }),
    withoutWaiting: (body) => withoutWaiting(device, body),
    watch: (cancel) => callAddon('watchCancelFlag', device, { flag: cancel?.word }),
    close: () => nativeReleaser.release(device),
    ...memoryOps(device),
    ...(direct as Pick<Backend, (typeof directNames)[number]>),
    ...matchingOps(operation),
  });
  return backend;
}

/** WEFT_PEER_TO_PEER=off is for machines whose cards claim a direct path that does not work. */
function teamFields({ gpu = 0, devices = [gpu], memoryLimit }: NativeOptions): object {
  const [ordinal, ...partners] = devices;
  const throughHost = process.env.WEFT_PEER_TO_PEER === 'off';
  return { ordinal, partners: Int32Array.from(partners), memoryLimit, throughHost };
}

export function openCpu(options: NativeOptions = {}): Backend {
  const { threads = availableParallelism(), isa, devices } = options;
  const device = callAddon<Resource & { isa: InstructionSet }>('openCpu', undefined, {
    threads,
    isa,
    ...teamFields(options),
  });
  const model = cpus()[0]?.model.trim() || 'CPU';
  return backendOn(
    'cpu',
    `${model} (${formatQuantity(threads, 'thread')}, ${instructionSets[device.isa]})`,
    device,
    devices?.length ?? 1,
  );
}

/** Throws an error that says why when CUDA cannot be used. */
export function listCards(): Card[] {
  return callAddon<Card[]>('listCards', undefined);
}

/** Throws an error that says why when CUDA cannot be used. */
export function openCuda(options: NativeOptions = {}): Backend {
  const { threads = availableParallelism(), devices = [] } = options;
  const device = callAddon<Resource & { name: string }>('openCuda', undefined, {
    threads,
    ...teamFields(options),
  });
  if (devices.length < 2) return backendOn('cuda', device.name, device, 1);
  const cards = listCards();
  const names = new Set(devices.map((ordinal) => cards[ordinal]!.name));
  return backendOn(
    'cuda',
    `${[...names].join(' and ')} (GPUs ${devices.join(', ')})`,
    device,
    devices.length,
  );
}
