// What ALS holds on a device, and how its ratings are laid out to fit. The model stays on every device, since any
// row of one side may need any row of the other. The ratings are only ever read in order, and so can be streamed.
import { CHUNK_LENGTH } from '../../../common/arrays.ts';
import { formatBytes } from '../../../common/format.ts';
import { MEGABYTE, type Estimator, type MemoryDevice } from '../../../common/memory/need.ts';
import { type SplitSizes, expectedSizes, splitHostBytes } from '../split/memory.ts';
import { USUAL_CUTOFFS } from '../split/parameters.ts';

/** Larger blocks are no faster: by then a copy has long reached the speed of the bus. */
const LARGEST_BLOCK = 64 * MEGABYTE;
/** Two blocks are in flight, and a third's worth is left for what the kernels add. */
const BLOCKS_AT_ONCE = 3;
/** As in native/core/scale/blocked_matrix.cpp. */
const ROW_BYTES = 32;
const ENTRY_BYTES = 8 + 1 / 32;
/** A device sorts 12 bytes an entry, from one array into another, and the sort has counters of its own. */
const TRANSPOSE_ENTRY_BYTES = 24.5;
const SORT_BYTES = 20_000;
/** The fused kernel cuts rows that are longer, and keeps the sums of each piece. */
const LONGEST_PIECE = 8192;
const MOST_FUSED_UNKNOWNS = 262;
/** As in webgpu/als/system-former.ts. */
const WEBGPU_SYSTEM_BYTES = 2 ** 27;
/** As in analyses/recommenders/factors/factor-scorer.ts. */
const RANKED_SLOTS = 2 ** 19;
/** As in evaluate/rating-lists.ts, with room for its longest cutoff. */
const MOST_LISTED_USERS = 5000;
const RATED_LIST_BYTES = 8 * (Math.max(...USUAL_CUTOFFS) + 2);

export interface AlsChoice {
  factors: number;
  biases?: boolean;
  solver?: 'cg' | 'exact';
  earlyStopping: boolean;
  /** The length of an implicit model's lists. */
  top?: number;
}

/** The matrices of a run, in the order in which they are worth keeping on the device. */
const partNames = ['byUser', 'byItem', 'test', 'validation', 'known'] as const;
export type AlsPart = (typeof partNames)[number];

/** For `blockCsr`. */
export interface AlsLayout {
  blockBytes: number;
  keepBytes: Record<AlsPart, number>;
}

interface Footprint {
  model: number;
  /** The model and all else but the ratings. */
  fixed: number;
  parts: Record<AlsPart, number>;
  data: number;
  /** Of the longest row that there can be. */
  longestRow: number;
  whole: number;
}

function solverBytes(
  { factors, biases, top, solver }: AlsChoice,
  sizes: SplitSizes,
  { backend }: MemoryDevice,
): number {
  const rows = Math.max(sizes.users, sizes.items);
  const unknowns = factors + Number(biases ?? false);
  const width = 16 * Math.ceil(unknowns / 16);
  if (backend === 'webgpu') {
    const hubPieces = rows > LONGEST_PIECE ? 1 + sizes.train / LONGEST_PIECE : 0;
    const stored = solver === 'exact' || unknowns > 136 ? rows : hubPieces + (top ? rows / 512 : 0);
    return 4 * rows * width + Math.min(WEBGPU_SYSTEM_BYTES, 4 * Math.ceil(stored + 3) * (width + 2) ** 2);
  }
  if (backend !== 'cuda') return 4 * rows * width;
  // A bound on the kernel's shapes, which lie further apart as they widen.
  const padded = width > 144 ? width + 32 : width;
  const pieces = rows > LONGEST_PIECE ? 4 + (2 * Math.min(rows, sizes.train)) / LONGEST_PIECE : 0;
  const fused = unknowns <= MOST_FUSED_UNKNOWNS ? 2 * rows * padded + pieces * 4 * padded * (padded + 32) : 0;
  const gram = top === undefined ? 0 : Math.min(32 * MEGABYTE, 4 * Math.ceil(rows / 128) * factors ** 2);
  return Math.max(fused, gram) + 8 * (width + 2) ** 2;
}

/** For the pieces of all the long rows of a launch. With less to spare, launches are shorter. */
function pieceSumBytes(
  { factors }: AlsChoice,
  { users, items, train }: SplitSizes,
  device: MemoryDevice,
): number {
  if (device.backend !== 'cuda' || factors > MOST_FUSED_UNKNOWNS || Math.max(users, items) <= LONGEST_PIECE)
    return 0;
  return (Math.min(train / device.devices, 2 ** 27) / LONGEST_PIECE) * 2 * (factors + 28) ** 2;
}

function footprintOf(choice: AlsChoice, sizes: SplitSizes, device: MemoryDevice): Footprint {
  const { users, items, train, test, validation } = sizes;
  const implicit = choice.top !== undefined;
  const matrix = (rows: number, entries: number): number =>
    entries > 0 ? Math.ceil(ROW_BYTES * rows + ENTRY_BYTES * entries) : 0;
  const parts = {
    byUser: matrix(users, train),
    byItem: matrix(items, train),
    test: implicit ? 0 : matrix(users, test),
    validation: implicit ? 0 : matrix(users, validation),
    known: test > 0 && validation > 0 ? matrix(users, (train + validation) / 2) : 0,
  };
  const data = partNames.reduce((sum, name) => sum + parts[name], 0);
  const model = 4 * (users + items) * (choice.factors + Number(choice.biases ?? false));
  // Maps of the trained ids for each held-out part, a baseline's biases, and a page of lists or of predictions.
  const page = implicit
    ? 8 * Math.min(users * (choice.top! + 1), 2 * RANKED_SLOTS)
    : Math.max(4 * Math.min(test, CHUNK_LENGTH), RATED_LIST_BYTES * Math.min(users, test, MOST_LISTED_USERS));
  // An implicit model's loss also keeps each row's ridge, in a diagonal matrix.
  const evaluation = (implicit ? 45 : 22) * (users + items) + page + 4 * choice.factors ** 2;
  const fixed =
    model * (choice.earlyStopping ? 2 : 1) + solverBytes(choice, sizes, device) + evaluation + 8000;
  // The CPU works on the host's own matrices, and makes only the transpose.
  const whole =
    device.backend === 'cpu'
      ? fixed + parts.byItem
      : Math.max(
          fixed + data + 4 * test + pieceSumBytes(choice, sizes, device),
          parts.byUser + TRANSPOSE_ENTRY_BYTES * train + 8 * items + SORT_BYTES,
        );
  return { model, fixed, parts, data, longestRow: matrix(1, Math.min(Math.max(users, items), train)), whole };
}

/** Undefined when everything fits on one device, where it is then simply uploaded. */
export function planAls(choice: AlsChoice, sizes: SplitSizes, device: MemoryDevice): AlsLayout | undefined {
  const { fixed, parts, data, longestRow, whole } = footprintOf(choice, sizes, device);
  if (device.devices === 1 && whole <= device.capacityBytes) return undefined;
  const room = device.capacityBytes - fixed;
  const blockBytes = Math.max(Math.floor(Math.min(LARGEST_BLOCK, room / (BLOCKS_AT_ONCE + 2))), 1);
  // A shard may be longer than an equal share by a row.
  let left = Math.min(
    room - BLOCKS_AT_ONCE * Math.max(blockBytes, longestRow),
    data + partNames.length * longestRow,
  );
  const keepBytes = { ...parts };
  for (const name of partNames) {
    const shard = parts[name] > 0 ? parts[name] / device.devices + longestRow : 0;
    keepBytes[name] = Math.max(Math.floor(Math.min(left, shard)), 0);
    left -= keepBytes[name];
  }
  return { blockBytes, keepBytes };
}

export const estimateAls: Estimator = (question, device) => {
  const choice = question.parameters as unknown as AlsChoice;
  const sizes = expectedSizes(question);
  const { model, fixed, parts, data, longestRow, whole } = footprintOf(choice, sizes, device);
  const layout = device.backend === 'webgpu' ? undefined : planAls(choice, sizes, device);
  const host = splitHostBytes(question, sizes) + (choice.top === undefined ? 0 : 4 * sizes.train);
  // The transpose takes the place of the merged ratings, if a split has made those needless.
  const transposed = layout && (question.testDataset || sizes.test === 0) ? parts.byItem : 0;
  return {
    whole: device.devices > 1 ? fixed + data / device.devices + pieceSumBytes(choice, sizes, device) : whole,
    least: Math.min(fixed + BLOCKS_AT_ONCE * longestRow, device.devices > 1 ? Infinity : whole),
    leastFor: `the model (${formatBytes(model)}${choice.earlyStopping ? ', twice to stop early' : ''}), its solver and a few blocks of ratings`,
    outOfCore:
      !!layout && partNames.some((name) => layout.keepBytes[name] < Math.floor(parts[name] / device.devices)),
    host: host + transposed,
  };
};
