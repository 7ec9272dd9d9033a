import { chunksOf, type HostArray } from '../../../common/arrays.ts';
import type { Dataset } from '../../../common/dataset.ts';
import { displayNames, nameAttribute } from '../../../common/datasets/display-names.ts';
import { asTyped } from '../../../common/datasets/float32.ts';
import { nounsOf } from '../../../common/datasets/words.ts';
import { InputError } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import type { HistoryRow, ModelOverview, Named } from './answers.ts';
import { rowOf, type ModelSide } from '../model.ts';
import { itemFacets, valuesOf } from './attributes.ts';
import { directoryOf } from './directory.ts';
import type { TrainedModel } from './trained-model.ts';

const SAMPLED_VALUES = 1 << 16;
const SUGGESTIONS = 3;

export async function describer(model: TrainedModel, side: ModelSide): Promise<(code: number) => Named> {
  const [ids, nameOf] = [model.session.dataset.ids(side), displayNames(model.session.dataset, side)];
  const counts = await model.counts(side);
  const facets = side === 'items' ? await itemFacets(model.session) : [];
  // A group's number would say little under a name.
  const category = facets.find(
    ({ facet }) => model.session.dataset.attribute('items', facet.name).type === 'text',
  )?.attribute;
  return (code) => {
    const about = category && (valuesOf(category, code) as string[]).join(', ');
    return { id: ids.get(code), name: nameOf(code), ratings: counts[code]!, ...(about && { about }) };
  };
}

export async function search(
  model: TrainedModel,
  { side, text, limit }: { side: ModelSide; text: string; limit: number },
): Promise<Named[]> {
  const directory = await directoryOf(model.session, side);
  return directory.search(text, await model.byPopularity(side), limit).map(await describer(model, side));
}

/** The one with this id, or else all that have this name. An id is found without decoding all the others. */
async function codesOf(session: Session, side: ModelSide, text: string): Promise<number[]> {
  const code = session.dataset.ids(side).codeOf(text);
  if (code >= 0) return [code];
  return nameAttribute(session.dataset, side) ? (await directoryOf(session, side)).codesNamed(text) : [];
}

/** The code of the user with this id or name, or −1 for a stranger. A name that several share is neither. */
export async function findUser({ session }: TrainedModel, text: string): Promise<number> {
  const codes = await codesOf(session, 'users', text);
  if (codes.length < 2) return codes[0] ?? -1;
  const ids = codes.slice(0, SUGGESTIONS).map((code) => session.dataset.ids('users').get(code));
  const examples = ids.map((id) => `"${id}"`);
  throw new InputError(`Several users are called "${text}". Give an id, such as ${examples.join(' or ')}.`);
}

/** The code of the item with this id or name. */
export async function requireItem(model: TrainedModel, text: string): Promise<number> {
  const codes = await codesOf(model.session, 'items', text);
  if (codes.length === 1) return codes[0]!;
  const close = await search(model, { side: 'items', text, limit: SUGGESTIONS });
  const hint = close.map(({ id, name }) => (id === name ? `"${id}"` : `"${name}" (id ${id})`)).join(', ');
  throw new InputError(
    `"${text}" is not the id or the name of one item of ${model.session.dataset.record.name}.${hint && ` The closest: ${hint}.`}`,
  );
}

/** The numbers of a user's rows, for each of their items. */
function rowsByItem({ from, to }: Dataset, user: number): Map<number, number[]> {
  const rows: number[] = [];
  for (const [users, start] of chunksOf(from))
    for (let at = -1; (at = users.indexOf(user, at + 1)) >= 0;) rows.push(start + at);
  const byItem = new Map<number, number[]>();
  for (const row of rows) {
    const item = to.read(row, 1)[0]!;
    byItem.set(item, [...(byItem.get(item) ?? []), row]);
  }
  return byItem;
}

/** A log's latest items come first, and otherwise the highest values. */
export async function history(
  model: TrainedModel,
  { user, start, count }: { user: string; start: number; count: number },
): Promise<{ rows: HistoryRow[]; total: number }> {
  const code = await findUser(model, user);
  if (code < 0) return { rows: [], total: 0 };
  const { items, values } = rowOf(model.allRatings(), code);
  const trained = new Set(rowOf(model.trainingRatings(), code).items);
  const counts = await model.counts('items');
  const describe = await describer(model, 'items');
  const { dataset } = model.session;
  const own = dataset.time || dataset.record.hasExactValue ? rowsByItem(dataset, code) : undefined;
  const cellsOf = (column: HostArray<'float32' | 'float64'> | undefined, at: number): number[] =>
    column ? (own?.get(items[at]!) ?? []).map((row) => column.read(row, 1)[0]!) : [];
  const times = Array.from(items, (_, at) => Math.max(...cellsOf(dataset.time, at).filter(Number.isFinite)));
  // A model keeps float32. Where that loses digits, a value is read again from the row that gave it.
  const valueOf = (at: number): number =>
    cellsOf(dataset.record.hasExactValue ? dataset.givenValue : undefined, at).findLast(
      (given) => Math.fround(given) === values![at],
    ) ?? asTyped(values![at]!);
  const byTime = nounsOf(dataset.record).isLog
    ? (a: number, b: number): number => times[b]! - times[a]!
    : () => 0;
  const rows = Array.from(items.keys())
    .sort(
      (a, b) =>
        byTime(a, b) || (values ? values[b]! - values[a]! : 0) || counts[items[b]!]! - counts[items[a]!]!,
    )
    .slice(start, start + count)
    .map((at) => ({
      ...describe(items[at]!),
      value: values ? valueOf(at) : null,
      heldOut: !trained.has(items[at]!),
      ...(Number.isFinite(times[at]) && { time: times[at] }),
    }));
  return { rows, total: items.length };
}

/** The ends are exact. The median and the step, which only suggest what to type, come from a sample. */
function scaleOf(values: HostArray<'float32'>): ModelOverview['scale'] {
  const stride = Math.ceil(values.length / SAMPLED_VALUES);
  const sample: number[] = [];
  let [least, most] = [Infinity, -Infinity];
  for (const [chunk] of chunksOf(values)) {
    for (let at = 0; at < chunk.length; at++) {
      if (chunk[at]! < least) least = chunk[at]!;
      if (chunk[at]! > most) most = chunk[at]!;
    }
    for (let at = 0; at < chunk.length; at += stride) sample.push(chunk[at]!);
  }
  const step = [1, 0.5, 0.25].find((size) => sample.every((value) => value % size === 0)) ?? 0.1;
  const median = sample.sort((a, b) => a - b)[sample.length >> 1]!;
  return { least: asTyped(least), most: asTyped(most), median: asTyped(median), step };
}

export async function overview({ session, run }: TrainedModel): Promise<ModelOverview> {
  const { value } = session.dataset;
  return {
    facets: (await itemFacets(session)).map(({ facet }) => facet),
    scale: value
      ? await session.resident('rating scale', null, async () => scaleOf(value))
      : (run.result!.scale as ModelOverview['scale']),
  };
}
