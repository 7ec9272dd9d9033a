// The order and the selection are each kept for the next question, so that a page costs only its own rows, and a
// new filter or search needs no new sort.
import type { StringTable } from '../../../common/dataset.ts';
import { displayNames, nameAttribute } from '../../../common/datasets/display-names.ts';
import { VERTEX_KEY, type VertexPage, type VertexQuery } from '../../../common/graphs/vertex-table.ts';
import type { Session } from '../../analysis.ts';
import { applyFilter } from './filter.ts';
import { exactCount, openVertexColumn, valuesAt, type VertexColumn } from './open-column.ts';
import { orderBy } from './order.ts';
import { PART, sortKeysOf, TextIndex, WHOLE } from './texts.ts';

interface Sorted {
  order: Int32Array;
  /** By vertex; 0 for none. */
  ranks?: Int32Array;
}

/** Gives the counts that were rounded new keys, which are in their true order and equal only where they are. */
function setRoundedApart(column: VertexColumn, keys: ReturnType<VertexColumn['read']>): void {
  const large: { code: number; count: bigint }[] = [];
  for (let code = 0; code < keys.length; code++) {
    const count = exactCount(column, keys[code]!, code);
    if (count !== undefined) large.push({ code, count });
  }
  large.sort((a, b) => Number(a.count - b.count));
  let key = 2 ** 53;
  large.forEach(({ code, count }, at) => (keys[code] = count === large[at - 1]?.count ? key : (key += 2)));
}

function sortKeys(session: Session, key: string): ArrayLike<number> {
  const ids = session.dataset.ids('vertices');
  const ofCodes = (codes: ArrayLike<number>, texts: StringTable): Float64Array => {
    const keys = sortKeysOf(texts, session.cancel);
    return new Float64Array(codes).map((code) => (code < 0 ? NaN : keys[code]!));
  };
  if (key === VERTEX_KEY) {
    const names = nameAttribute(session.dataset, 'vertices');
    return names ? ofCodes(names.codes.read(), names.texts) : sortKeysOf(ids, session.cancel);
  }
  const column = openVertexColumn(session, key);
  const cells = column.read(0, ids.length);
  if (column.exact) setRoundedApart(column, cells);
  return column.texts ? ofCodes(cells, column.texts) : cells;
}

function sorted(session: Session, sort: VertexQuery['sort']): Promise<Sorted> {
  return session.resident('vertex table order', sort, async (): Promise<Sorted> => {
    if (!sort)
      return { order: new Int32Array(session.dataset.ids('vertices').length).map((_, code) => code) };
    const keys = sortKeys(session, sort.column);
    const order = orderBy(keys, sort.direction);
    const ranks = new Int32Array(order.length);
    for (let at = 0, rank = 0, last = NaN; at < order.length; at++) {
      const key = keys[order[at]!]!;
      if (Number.isNaN(key)) break;
      if (key !== last) rank = at + 1;
      last = key;
      ranks[order[at]!] = rank;
    }
    return { order, ranks };
  });
}

async function searchMarks(session: Session, text: string): Promise<Uint8Array> {
  const ids = session.dataset.ids('vertices');
  if (text === '') return new Uint8Array(ids.length).fill(PART);
  const find = async (slot: string, texts: StringTable): Promise<Uint8Array> =>
    (await session.resident(slot, null, async () => new TextIndex(texts, session.cancel))).find(text);
  const marks = await find('vertex id index', ids);
  const names = nameAttribute(session.dataset, 'vertices');
  if (!names) return marks;
  const ofNames = await find('vertex name index', names.texts);
  const codes = names.codes.read();
  return marks.map((mark, vertex) => (codes[vertex]! < 0 ? mark : Math.max(mark, ofNames[codes[vertex]!]!)));
}

/** The codes of the vertices that pass, in order. */
export async function selectVertices(session: Session, query: VertexQuery): Promise<Int32Array> {
  const { sort, filters } = query;
  const search = query.search.trim();
  const { order } = await sorted(session, sort);
  if (search === '' && filters.length === 0) return order;
  return session.resident('vertex table selection', [sort, filters, search], async () => {
    const marks = await searchMarks(session, search);
    for (const filter of filters) applyFilter(session, filter, marks);
    const selected = new Int32Array(order.length);
    let count = 0;
    for (const mark of [WHOLE, PART].filter((one) => marks.includes(one)))
      for (let at = 0; at < order.length; at++)
        if (marks[order[at]!] === mark) selected[count++] = order[at]!;
    return selected.slice(0, count);
  });
}

export async function vertexPage(
  session: Session,
  { query, start, count }: { query: VertexQuery; start: number; count: number },
): Promise<VertexPage> {
  const selected = await selectVertices(session, query);
  const { ranks } = await sorted(session, query.sort);
  const codes = selected.subarray(start, start + count);
  const values = query.columns.map((key) => valuesAt(openVertexColumn(session, key), codes));
  const ids = session.dataset.ids('vertices');
  const nameOf = displayNames(session.dataset, 'vertices');
  const rows = Array.from(codes, (code, row) => ({
    code,
    id: ids.get(code),
    name: nameOf(code),
    rank: ranks?.[code] || null,
    values: values.map((column) => column[row]!),
  }));
  return { rows, total: selected.length };
}
