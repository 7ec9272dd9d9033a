import type { TopLists } from '../../common/backend/als-ops.ts';
import { absent, type GpuArray, type View } from '../runtime/gpu-array.ts';
import type { GpuCsr } from '../runtime/gpu-csr.ts';
import type { Gpu, Scratch } from '../runtime/gpu.ts';
import finishSource from './finish-lists.wgsl?raw';
import gatherSource from './gather-users.wgsl?raw';
import heapSource from './heap.wgsl?raw';
import offerSource from './offer-items.wgsl?raw';
import { PaddedTable, type Model } from './padded-table.ts';

/** Threads that fill a large GPU. With fewer users, several threads share one user's items. */
const LANES = 1 << 17;
const MOST_BATCH_BYTES = 64 << 20;

export interface TopRequest {
  model: Model;
  users: Int32Array;
  k: number;
  skip: GpuCsr | undefined;
  allowed: GpuArray<'uint8'> | undefined;
}

function gatherUsers(gpu: Gpu, scratch: Scratch, model: Model, users: Int32Array, quads: number): View {
  const { factors, mean } = model;
  const gathered = scratch('float32', 4 * (quads + 1) * users.length);
  const asked = gpu.write(scratch('int32', users.length), users).as('u32');
  for (const [low, high] of gpu.windows(model.users.rows, 4 * Math.max(factors, 1))) {
    gpu.dispatch({
      label: 'gathering users',
      source: gatherSource,
      u32: { lists: users.length, factors, quads, low, high },
      f32: { mean },
      read: {
        asked,
        factors: model.users.factors.window(low * factors, high * factors),
        biases: model.users.biases?.window(low, high) ?? absent('f32'),
      },
      write: { users: gathered },
      groups: Math.ceil(users.length / 64),
    });
  }
  return gathered.as('vec4f');
}

/** Copies the users' rows side by side, since the whole matrix may be too large to bind. */
function gatherSkipped(
  gpu: Gpu,
  scratch: Scratch,
  skip: GpuCsr | undefined,
  users: Int32Array,
): Record<string, View> {
  if (!skip) return { skip_starts: absent('u32'), skipped: absent('u32') };
  const starts = new Uint32Array(users.length + 1);
  users.forEach((user, list) => (starts[list + 1] = starts[list]! + skip.length(user)));
  const skipped = scratch('int32', starts[users.length]!);
  for (let first = 0, last = 1; first < users.length; first = last++) {
    while (users[last] === users[last - 1]! + 1) last++;
    gpu.copy(
      skip.indices,
      skipped,
      skip.hostOffsets[users[first]!],
      starts[first],
      starts[last]! - starts[first]!,
    );
  }
  return {
    skip_starts: gpu.write(scratch('uint32', starts.length), starts).window(),
    skipped: skipped.as('u32'),
  };
}

function listBatch(gpu: Gpu, request: TopRequest, items: PaddedTable, mostLanes: number): Promise<TopLists> {
  const { model, k } = request;
  const { quads } = items;
  const lists = request.users.length;
  // Merging takes k steps for each share, and a software adapter has no threads to spare.
  const useful = gpu.facts.software ? 8 / lists : Math.sqrt(model.items.rows / k);
  const shares = Math.max(1, Math.floor(Math.min(mostLanes / lists, useful)));
  const sizes = { lists, shares, k, quads };
  return gpu.withScratch(async (scratch) => {
    const users = gatherUsers(gpu, scratch, model, request.users, quads);
    const skipped = gatherSkipped(gpu, scratch, request.skip, request.users);
    const heaps = scratch('uint64', lists * shares * k);
    const launches = { label: 'ranking items', count: model.items.rows, cost: lists * (4 * quads + 8) };
    await gpu.inLaunches({ ...launches, most: gpu.perBinding(16 * quads), step: 8 }, (low, high) =>
      gpu.dispatch({
        label: launches.label,
        source: [heapSource, offerSource],
        u32: { ...sizes, low, high },
        read: {
          users,
          items: items.rows(low, high),
          allowed: request.allowed?.window(low, high) ?? absent('u8'),
          ...skipped,
        },
        write: { heaps },
        groups: Math.ceil((lists * shares) / 64),
      }),
    );
    const [topItems, topScores] = [scratch('int32', lists * k), scratch('float32', lists * k)];
    gpu.dispatch({
      label: 'sorting lists',
      source: [heapSource, finishSource],
      u32: sizes,
      read: { users },
      write: { heaps, top_items: topItems, top_scores: topScores },
      groups: Math.ceil(lists / 64),
    });
    return { items: await gpu.read(topItems), scores: await gpu.read(topScores) };
  });
}

export function topItems(gpu: Gpu, request: TopRequest): Promise<TopLists> {
  const { model, users, k, skip } = request;
  const { factors } = model;
  const quads = Math.ceil((factors + (model.items.biases ? 1 : 0)) / 4) || 1;
  return gpu.withScratch(async (scratch) => {
    const padding = { rows: model.items.rows, factors, quads, extra: model.items.biases };
    const items = new PaddedTable(gpu, scratch, model.items.factors, padding);
    // A lane may be a user, with a heap, a list and a copy of its factors.
    const affordable = Math.min(MOST_BATCH_BYTES, gpu.memory.room / 2) / (16 * (k + quads + 2));
    const mostLanes = Math.max(1, Math.floor(Math.min(LANES, gpu.perBinding(8 * k), affordable)));
    const mostLists = Math.min(mostLanes, gpu.perBinding(16 * (quads + 1)));
    const mostSkipped = Math.min(gpu.perBinding(4), gpu.memory.room / 16);
    const found = { items: new Int32Array(users.length * k), scores: new Float32Array(users.length * k) };
    for (let first = 0, last = 0; first < users.length; first = last) {
      for (let entries = 0; last < Math.min(users.length, first + mostLists); last++) {
        entries += skip?.length(users[last]!) ?? 0;
        if (entries > mostSkipped && last > first) break;
      }
      const batch = await listBatch(
        gpu,
        { ...request, users: users.subarray(first, last) },
        items,
        mostLanes,
      );
      found.items.set(batch.items, first * k);
      found.scores.set(batch.scores, first * k);
      gpu.throwIfStopped();
    }
    return found;
  });
}
