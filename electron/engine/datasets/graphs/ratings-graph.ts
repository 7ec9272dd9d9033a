// Ratings as a graph: the users and then the items are its vertices, and each rating is an edge.
import { chunksOf, type HostArray } from '../../../common/arrays.ts';
import type { Dataset, DatasetRecord } from '../../../common/dataset.ts';
import { nameAttribute } from '../../../common/datasets/display-names.ts';
import { asTyped } from '../../../common/datasets/float32.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Monitor } from '../../../common/progress.ts';
import { lastRows } from '../last-rows.ts';
import { withDataset, type DatasetRequest } from '../with-dataset.ts';
import { writeNewDataset } from '../../project/storage/new-dataset.ts';
import { EXACT_VALUE } from '../../project/storage/stored-dataset.ts';
import { chunkLengths, GraphBuilder, keepMarked, mapped, pagesOf, type Rearrange } from './graph-builder.ts';

const sides = [
  { domain: 'users', label: 'user' },
  { domain: 'items', label: 'item' },
] as const;

function writeEdges(graph: GraphBuilder, dataset: Dataset, marks: Uint8Array | undefined): void {
  const { from, to, value, time, record } = dataset;
  const users = dataset.ids('users').length;
  const kept = <T extends 'int32' | 'float32' | 'float64'>(
    column: HostArray<T>,
  ): ReturnType<typeof keepMarked<T>> => keepMarked<T>(chunksOf(column), marks);
  graph.column('source', 'int32', kept(from));
  graph.column(
    'target',
    'int32',
    mapped(kept(to), (items) => items.map((item) => users + item)),
  );
  if (time) graph.column('time', 'float64', kept(time));
  if (value) {
    graph.column('value', 'float32', kept(value));
    const given = (): Iterable<Float64Array> =>
      mapped(kept(dataset.givenValue!), (chunk) =>
        chunk instanceof Float64Array ? chunk : new Float64Array(chunk).map(asTyped),
      );
    if (record.hasExactValue) graph.column(EXACT_VALUE, 'float64', given());
    graph.numberAttribute('rows', 'rating', given());
  }
  for (const attribute of record.attributes.filter(({ owner }) => owner === 'rows'))
    graph.copyAttribute(dataset, attribute, attribute.name, (chunks) => keepMarked(chunks, marks));
}

/** One table of names for both sides. A user and an item that have one name share its code. */
function writeNames(graph: GraphBuilder, dataset: Dataset): string | undefined {
  const sources = sides.map(({ domain }) => nameAttribute(dataset, domain));
  const [ofUsers, ofItems] = sources;
  if (!ofUsers && !ofItems) return undefined;
  const itemCodes = new Int32Array(ofItems?.texts.length ?? 0);
  function* texts(): Generator<string[]> {
    if (ofUsers) yield* pagesOf(ofUsers.texts);
    let at = 0;
    for (const page of ofItems ? pagesOf(ofItems.texts) : [])
      yield page.filter(() => itemCodes[at++]! >= userNames);
  }
  const userNames = ofUsers?.texts.length ?? 0;
  let [at, next] = [0, userNames];
  for (const page of ofItems ? pagesOf(ofItems.texts) : []) {
    for (const text of page) {
      const shared = ofUsers?.texts.codeOf(text) ?? -1;
      itemCodes[at++] = shared < 0 ? next++ : shared;
    }
  }
  function* codes(): Generator<Int32Array> {
    for (const [side, source] of sources.entries()) {
      const count = dataset.ids(sides[side]!.domain).length;
      if (!source) yield* mapped(chunkLengths(count), (length) => new Int32Array(length).fill(-1));
      else if (side === 0) yield* mapped(chunksOf(source.codes), ([chunk]) => chunk);
      else yield* mapped(chunksOf(source.codes), ([chunk]) => chunk.map((code) => itemCodes[code] ?? -1));
    }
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
    for (const [side, count] of counts.entries())
      yield* mapped(chunkLengths(count), (length) => new Int32Array(length).fill(side));
  }
  graph.texts('vertices', ids());
  const labelAttribute = graph.textAttribute('vertices', 'type', labels(), [sides.map(({ label }) => label)]);
  const names = writeNames(graph, dataset);

  const others = attributes.filter(({ owner, name }) => owner !== 'rows' && name !== nameAttributes?.[owner]);
  for (const attribute of others) {
    const side = sides.findIndex(({ domain }) => domain === attribute.owner);
    const padded: Rearrange = function* (chunks, missing) {
      if (side === 1) yield* mapped(chunkLengths(counts[0]!), missing);
      yield* mapped(chunks, ([chunk]) => chunk);
      if (side === 0) yield* mapped(chunkLengths(counts[1]!), missing);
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
