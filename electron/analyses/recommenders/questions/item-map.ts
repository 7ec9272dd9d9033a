import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import { InputError } from '../../../common/errors.ts';
import type { ItemMap } from './answers.ts';
import type { Session } from '../../analysis.ts';
import { itemFacets, valuesOf } from './attributes.ts';
import { describer } from './lookup.ts';
import { layOut, principalPlane } from './neighbour-layout.ts';
import { normaliseRows } from '../factors/vectors.ts';
import type { TrainedModel } from './trained-model.ts';

const NEIGHBOURS = 12;

/** Unit rows, less the direction that all of them share, which says nothing of how they differ. */
function directionsOf(table: Float32Array, rows: number): Float32Array {
  const width = table.length / rows;
  const mean = new Float64Array(width);
  normaliseRows(table, width).forEach((value, at) => (mean[at % width]! += value / rows));
  return normaliseRows(
    table.map((value, at) => value - mean[at % width]!),
    width,
  );
}

async function project(session: Session, table: Float32Array, rows: number): Promise<Float64Array> {
  const { backend, scope } = session;
  const factors = table.length / rows;
  const side = { rows, factors: scope.own(await uploadChunk(backend, 'float32', table)) };
  const gram = scope.own(await backend.allocate('float32', factors * factors));
  await backend.gram({ table: side.factors, factors, result: gram });
  const k = Math.min(NEIGHBOURS, Math.ceil((rows - 1) / 4));
  const users = new Int32Array(rows).map((_, row) => row);
  const model = { factors, mean: 0, users: side, items: side };
  const { items } = await backend.topItems({ model, users, k: k + 1 });
  // A row is among its own nearest, unless it has many twins.
  const neighbours = new Int32Array(rows * k);
  for (const row of users) {
    const others = items.subarray(row * (k + 1), (row + 1) * (k + 1)).filter((item) => item !== row);
    neighbours.set(others.subarray(0, k), row * k);
  }
  return layOut(principalPlane(table, await backend.read(gram), factors), neighbours, k, session);
}

/** The `size` most rated items, placed so that those with alike factors lie together. */
export async function itemMap(model: TrainedModel, { size }: { size: number }): Promise<ItemMap> {
  const { session } = model;
  const { itemVectors } = await model.load();
  if (!itemVectors) throw new InputError(`${model.run.name} has no vectors to map its items by.`);
  const counts = await model.counts('items');
  const trained = (await model.byPopularity('items')).filter((item) => counts[item]! > 0);
  const items = trained.subarray(0, size);
  session.report({ stage: 'Finding each item’s neighbours' });
  const at = await model.resident(
    'map',
    () => project(session, directionsOf(itemVectors(items), items.length), items.length),
    size,
  );
  const describe = await describer(model, 'items');
  const facets = await itemFacets(session);
  const points = Array.from(items, (item, row) => ({
    ...describe(item),
    x: at[2 * row]!,
    y: at[2 * row + 1]!,
    facets: facets.map(({ attribute }) => valuesOf(attribute, item)),
  }));
  return { points, trainedItems: trained.length };
}
