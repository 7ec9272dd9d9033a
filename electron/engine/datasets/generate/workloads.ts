import type { DeviceArray } from '../../../common/backend/handles.ts';
import type { DatasetKind, DatasetRecord } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { capitalised } from '../../../common/format.ts';
import { withHostScope } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import { writeDataset, type Texts } from '../../project/storage/write-dataset.ts';

/** netflix-shaped is generated whole, and split by this share into its training and test ratings. */
export const NETFLIX_TRAIN_ROWS = 99_072_112;
export const NETFLIX_TEST_ROWS = 1_408_395;

export interface WorkloadOptions {
  seed?: number;
  /** Scales a ratings workload's users and ratings. Its items shrink by the square root. */
  share?: number;
}

interface GeneratedPairs {
  rows: number;
  columns: number;
  from: DeviceArray<'int32'>;
  to: DeviceArray<'int32'>;
  values?: DeviceArray<'float32'>;
}

const ratingRecipes = new Map<string, [generator: string, users: number, items: number, rows: number]>([
  ['netflix-shaped', ['generateNetflixShaped', 480_189, 17_770, NETFLIX_TRAIN_ROWS + NETFLIX_TEST_ROWS]],
  ['few-ratings', ['generateNetflixShaped', 1_000_000, 17_770, 5_000_000]],
  ['power-law-10m', ['generatePowerLaw', 200_000, 50_000, 10_000_000]],
  ['wide-25m', ['generatePowerLaw', 4_000_000, 1_500_000, 25_000_000]],
  ['ratings-25m', ['generateNetflixShaped', 162_000, 59_000, 24_000_000]],
  ['dense-1m', ['generateNetflixShaped', 6040, 3700, 1_070_000]],
]);

function recipeFor(name: string, share: number): { kind: DatasetKind; generator: string; fields: object } {
  const recipe = ratingRecipes.get(name);
  if (recipe) {
    const [users, items, ratings] = [recipe[1] * share, recipe[2] * Math.sqrt(share), recipe[3] * share].map(
      Math.round,
    );
    return { kind: 'ratings', generator: recipe[0], fields: { users, items, ratings } };
  }
  const [, family, scale] = /^(rmat|uniform|planted)-(\d+)$/.exec(name) ?? [];
  if (family)
    return { kind: 'graph', generator: `generate${capitalised(family)}`, fields: { scale: Number(scale) } };
  const names = [...ratingRecipes.keys()].join(', ');
  throw new InputError(
    `There is no workload "${name}". There are ${names}, rmat-S, planted-S and uniform-S.`,
  );
}

/** Writes a seeded benchmark dataset, by one of the names in `recipeFor`. */
export function generateWorkload(
  host: Host,
  folder: ArrayFolder,
  id: string,
  name: string,
  { seed = 1, share = 1 }: WorkloadOptions = {},
): DatasetRecord {
  const { kind, generator, fields } = recipeFor(name, share);
  const pairs = host.call<GeneratedPairs>(generator, { ...fields, seed });
  const numbers = (length: number): Texts => ({ length, get: String });
  const ids =
    kind === 'graph'
      ? { vertices: numbers(pairs.rows) }
      : { users: numbers(pairs.rows), items: numbers(pairs.columns) };
  return withHostScope((scope) => {
    const [from, to] = [scope.own(new MappedArray(pairs.from)), scope.own(new MappedArray(pairs.to))];
    const value = pairs.values && scope.own(new MappedArray(pairs.values));
    return writeDataset(host, folder, { id, name, kind, ids, from, to, value });
  });
}
