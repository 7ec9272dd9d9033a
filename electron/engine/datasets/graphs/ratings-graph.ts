// Ratings as a graph: the users and then the items are its vertices, and each rating is an edge.
import { CHUNK_LENGTH, newChunk, type HostArray, type Chunk } from '../../../common/arrays.ts';
import type { Dataset, DatasetRecord } from '../../../common/dataset.ts';
import { nameAttribute } from '../../../common/datasets/display-names.ts';
import { asTyped } from '../../../common/datasets/float32.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Monitor } from '../../../common/progress.ts';
import { lastRows } from '../last-rows.ts';
import { keepMarked, mapped, pagesOf, type Stored } from '../pieces.ts';
import { withDataset, type DatasetRequest } from '../with-dataset.ts';
import { writeNewDataset } from '../../project/storage/new-dataset.ts';
import { EXACT_VALUE } from '../../project/storage/stored-dataset.ts';
import { GraphBuilder, type Rearrange } from './graph-builder.ts';

const sides = [
  { domain: 'users', label: 'user' },
  { domain: 'items', label: 'item' },
] as const;

/** One value, `count` times over. */
function* repeated<T extends Stored>(dtype: T, value: number, count: number): Generator<Chunk<T>> {
  for (let left = count; left > 0; left -= CHUNK_LENGTH)
    yield newChunk(dtype, Math.min(CHUNK_LENGTH, left)).fill(value) as Chunk<T>;
}

function allAsTyped(values: Float32Array): Float64Array {
  const typed = new Float64Array(values.length);
  for (let at = 0; at < typed.length; at++) typed[at] = asTyped(values[at]!);
  return typed;
}

function writeEdges(graph: GraphBuilder, dataset: Dataset, marks: Uint8Array | undefined): void {
  const { from, to, value, time, record } = dataset;
  const users = dataset.ids('users').length;
  const kept = <T extends Stored>(column: HostArray<T>): Iterable<Chunk<T>> => keepMarked(column, marks);
  graph.column('source', 'int32', kept(from));
  graph.column(
    'target',
    'int32',
    mapped(kept(to), (items) => {
      for (let at = 0; at < items.length; at++) items[at]! += users;
      return items;
    }),
  );
  if (time) graph.column('time', 'float64', kept(time));
  if (value) {
    graph.column('value', 'float32', kept(value));
    const given = (): Iterable<Float64Array> =>
      mapped(kept(dataset.givenValue!), (chunk) =>
        chunk instanceof Float64Array ? chunk : allAsTyped(chunk),
      );
    if (record.hasExactValue) graph.column(EXACT_VALUE, 'float64', given());
    graph.numberAttribute('rows', 'rating', given());
  }
  for (const attribute of record.attributes.filter(({ owner }) => owner === 'rows'))
    graph.copyAttribute(dataset, attribute, attribute.name, kept);
}

/** One table of names for both sides. A user and an item that have one name share its code. */
function writeNames(graph: GraphBuilder, dataset: Dataset): string | undefined {
  const [ofUsers, ofItems] = sides.map(({ domain }) => nameAttribute(dataset, domain));
  if (!ofUsers && !ofItems) return undefined;
  const itemCodes = new Int32Array(ofItems?.texts.length ?? 0);

  const userNames = ofUsers?.texts.length ?? 0;
  let [at, next] = [0, userNames];
  for (const page of ofItems ? pagesOf(ofItems.texts) : []) {
    for (const text of page) {
      const shared = ofUsers?.texts.codeOf(text) ?? -1;
      itemCodes[at++] = shared < 0 ? next++ : shared;
    }
  }
  function* texts(): Generator<string[]> {
    if (ofUsers) yield* pagesOf(ofUsers.texts);
    if (ofItems)
      yield* pagesOf(
        ofItems.texts,
        Uint8Array.from(itemCodes, (code) => Number(code >= userNames)),
      );
  }
  function* codes(): Generator<Int32Array> {
    yield* ofUsers ? keepMarked(ofUsers.codes) : repeated('int32', -1, dataset.ids('users').length);
    if (ofItems)
      yield* mapped(keepMarked(ofItems.codes), (chunk) => chunk.map((code) => itemCodes[code] ?? -1));
    else yield* repeated('int32', -1, dataset.ids('items').length);
  }
  return graph.textAttribute('vertices', 'name', codes(), texts());
}

function writeVertices(graph: GraphBuilder, dataset: Dataset): Partial<DatasetRecord> {
  const { attributes, nameAttributes } = dataset.record;
  const counts = sides.map(({ domain }) => dataset.ids(domain).length);
  function* ids(): Generator<string[]> {
    for (const { domain, label } of sides)
      yield* mapped(pagesOf(dataset.ids(domain)), (page) => page.map((id) => `${label}:${id}`));
  }
  function* labels(): Generator<Int32Array> {
    for (const [side, count] of counts.entries()) yield* repeated('int32', side, count);
  }
  graph.texts('vertices', ids());
  const labelAttribute = graph.textAttribute('vertices', 'type', labels(), [sides.map(({ label }) => label)]);
  const names = writeNames(graph, dataset);

  const others = attributes.filter(({ owner, name }) => owner !== 'rows' && name !== nameAttributes?.[owner]);
  for (const attribute of others) {
    const side = sides.findIndex(({ domain }) => domain === attribute.owner);
    const padded: Rearrange = function* (column, missing) {
      if (side === 1) yield* repeated(column.dtype, missing, counts[0]!);
      yield* keepMarked(column);
      if (side === 0) yield* repeated(column.dtype, missing, counts[1]!);
    };
    const rivals = [
      labelAttribute,
      names,
      ...others.filter((other) => other !== attribute).map(({ name }) => name),
    ];
    const name = rivals.includes(attribute.name) ? `${sides[side]!.label} ${attribute.name}` : attribute.name;
    graph.copyAttribute(dataset, attribute, name, padded);
  }
  return { labelAttribute, ...(names !== undefined && { nameAttributes: { vertices: names } }) };
}

/** Writes the graph for the caller to add to the project. It stands on its own, so the ratings can be deleted. */
export function ratingsGraph(
  request: DatasetRequest & { name?: string },
  monitor: Monitor,
): Promise<DatasetRecord> {
  return writeNewDataset(request.project.folder, (folder, id) =>
    withDataset(request, (dataset) => {
      const { record } = dataset;
      if (record.kind !== 'ratings') throw new InputError(`${record.name} is a graph already.`);
      if (record.summary.users + record.summary.items >= 2 ** 31 - 1)
        throw new InputError(`${record.name} has more users and items than a graph can have vertices.`);
      const graph = new GraphBuilder(folder, monitor.cancel);
      monitor.report({ stage: 'Writing the vertices', fraction: 0 });
      const { labelAttribute, nameAttributes } = writeVertices(graph, dataset);
      monitor.report({ stage: 'Writing the edges', fraction: 0.1 });
      const repeats = record.rows - record.summary.ratings;
      writeEdges(graph, dataset, repeats > 0 ? lastRows(dataset, monitor.cancel) : undefined);
      monitor.report({ stage: 'Counting the edges', fraction: 0.6 });
      const dropped =
        repeats > 0 ? `. A repeated pair keeps its last row (${formatCount(repeats)} left out)` : '';
      const how = `Each rating is an edge between its user and its item${dropped}`;
      const origin = { type: 'derived', parentName: record.name, how } as const;
      return {
        ...graph.finish(id, request.name ?? `${record.name} (graph)`),
        labelAttribute,
        nameAttributes,
        plainTimes: record.plainTimes,
        origin,
      };
    }),
  );
}
