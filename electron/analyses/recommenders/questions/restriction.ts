import { sieveOf } from '../../../common/conditions/evaluate.ts';
import { parseCondition } from '../../../common/conditions/grammar.ts';
import { openStoredColumn, storedColumns } from '../../../common/datasets/table-columns.ts';
import { wellRatedFrom } from '../well-rated.ts';
import type { Restriction } from './answers.ts';
import { requireItem } from './lookup.ts';
import type { TrainedModel } from './trained-model.ts';

async function flagsOf(model: TrainedModel, items: string[]): Promise<Uint8Array> {
  const ids = model.session.dataset.ids('items');
  const flags = new Uint8Array(ids.length);
  for (const text of items) {
    const code = ids.codeOf(text);
    flags[code >= 0 ? code : await requireItem(model, text)] = 1;
  }
  return flags;
}

/** A flag for each item that the restriction lets through. It is shared, and must not be written to. */
export function allowedItems(model: TrainedModel, restriction: Restriction = {}): Promise<Uint8Array> {
  const { where = [], allow, deny, minRatings = 0 } = restriction;
  const build = async (): Promise<Uint8Array> => {
    const counts = await model.counts('items');
    const [listed, barred] = [allow && (await flagsOf(model, allow)), deny && (await flagsOf(model, deny))];
    const allowed = new Uint8Array(counts.length).map((_, item) =>
      Number(counts[item]! >= minRatings && listed?.[item] !== 0 && barred?.[item] !== 1),
    );
    const { dataset, cancel } = model.session;
    const conditions = where.map((text) => parseCondition(text, storedColumns(dataset.record, 'items')));
    sieveOf(conditions, (column) => openStoredColumn(dataset, 'items', column), cancel)(allowed, 0);
    return allowed;
  };
  return model.resident('allowed items', build, restriction);
}

/** The ratings that an item needs to be ranked by the model. Whoever sets that, or names the items, has chosen already. */
export async function wellRatedFor(
  model: TrainedModel,
  { minRatings, allow }: Restriction = {},
): Promise<number> {
  if (model.ranks || minRatings !== undefined || allow !== undefined) return 1;
  const counts = await model.counts('items');
  return model.resident('well rated', () => wellRatedFrom(counts));
}
