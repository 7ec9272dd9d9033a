// Answers a TableQuery. The order and the selection are each kept for the next question, so that a page costs only
// its own lines, and a new condition or search needs no new sort.
import type { Session } from '../../analyses/analysis.ts';
import { vertexColumnsOf } from '../../analyses/graph/vertices/columns.ts';
import { openVertexColumn } from '../../analyses/graph/vertices/open-column.ts';
import { orderBy } from '../../analyses/graph/vertices/order.ts';
import { CHUNK_LENGTH } from '../../common/arrays.ts';
import { valuesAt, type OpenColumn } from '../../common/conditions/columns.ts';
import { sieveOf } from '../../common/conditions/evaluate.ts';
import { parseCondition } from '../../common/conditions/grammar.ts';
import { PART, TextIndex, WHOLE } from '../../common/conditions/texts.ts';
import { displayNames } from '../../common/datasets/display-names.ts';
import {
  ID_COLUMN,
  namingKeys,
  openStoredColumn,
  storedColumns,
} from '../../common/datasets/table-columns.ts';
import { VERTEX_KEY, type TablePage, type TableQuery } from '../../common/datasets/table-query.ts';
import { InputError } from '../../common/errors.ts';
import type { RunRecord } from '../../common/run.ts';
import { sortKeysOf } from './sort-keys.ts';

export interface TableRequest {
  /** Needed only for conditions on the results of runs. */
  project?: { runs: readonly RunRecord[] };
  query: TableQuery;
}

interface Selection {
  /** Of the whole table. */
  length: number;
  /** The lines that pass, in order. Absent when that is all of them, as they are stored. */
  lines?: Int32Array;
  /** By vertex; 0 for none. */
  ranks?: Int32Array;
  open(key: string): OpenColumn;
}

function ranksOf(keys: ArrayLike<number>, order: Int32Array): Int32Array {
  const ranks = new Int32Array(order.length);
  for (let at = 0, rank = 0, last = NaN; at < order.length; at++) {
    const key = keys[order[at]!]!;
    if (Number.isNaN(key)) break;
    if (key !== last) rank = at + 1;
    last = key;
    ranks[order[at]!] = rank;
  }
  return ranks;
}

/** Raises each line's mark to how well its cell matches. Each distinct text is looked at once. */
async function markFound(
  session: Session,
  of: string,
  column: OpenColumn,
  text: string,
  marks: Uint8Array,
): Promise<void> {
  const { texts, key } = column;
  if (!texts) return;
  const index = await session.resident(
    `texts of ${of} ${key}`,
    null,
    async () => new TextIndex(texts, session.cancel),
  );
  const found = index.find(text);
  if (!found.some(Boolean)) return;
  for (let start = 0; start < marks.length; start += CHUNK_LENGTH) {
    session.cancel.throwIfCancelled();
    const codes = column.read(start, Math.min(CHUNK_LENGTH, marks.length - start));
    for (let at = 0; at < codes.length; at++)
      if (codes[at]! >= 0) marks[start + at] = Math.max(marks[start + at]!, found[codes[at]!]!);
  }
}

/** Whole matches first, and each kind in the given order. */
function marked(marks: Uint8Array, order: Int32Array | undefined): Int32Array {
  const lines = new Int32Array(marks.length);
  let count = 0;
  for (const mark of [WHOLE, PART].filter((one) => marks.includes(one))) {
    for (let at = 0; at < marks.length; at++) {
      const line = order ? order[at]! : at;
      if (marks[line] === mark) lines[count++] = line;
    }
  }
  return lines.slice(0, count);
}

export async function selectLines(session: Session, { project, query }: TableRequest): Promise<Selection> {
  const { dataset, cancel } = session;
  const { record } = dataset;
  const { of = 'vertices', sort, where = [] } = query;
  const stored = storedColumns(record, of);
  const columns = of === 'vertices' ? [ID_COLUMN, ...vertexColumnsOf(record, project?.runs ?? [])] : stored;
  const length = of === 'rows' ? record.rows : dataset.ids(of).length;
  function open(key: string): OpenColumn {
    const info = stored.find((one) => one.key === key);
    if (info) return openStoredColumn(dataset, of, info);
    if (of === 'vertices') return openVertexColumn(session, key);
    throw new InputError(`The ${of} of ${record.name} have no column "${key}".`);
  }

  const conditions = where.map((text) => parseCondition(text, columns));
  const naming = namingKeys(record, of);
  const sorted =
    sort &&
    (await session.resident('table order', [of, sort], async () => {
      const keys = sortKeysOf(
        open(sort.column === VERTEX_KEY ? naming.at(-1)! : sort.column),
        length,
        cancel,
      );
      const lines = orderBy(keys, sort.direction, cancel);
      return { lines, ranks: of === 'vertices' ? ranksOf(keys, lines) : undefined };
    }));
  const search = query.search?.trim();
  if (!search && conditions.length === 0) return { length, open, ...sorted };

  const searched = search ? [...new Set([...naming, ...(query.searchesColumns ? query.columns : [])])] : [];
  const lines = await session.resident(
    'table selection',
    [of, sort, conditions, search, searched],
    async () => {
      const sieve = sieveOf(conditions, ({ key }) => open(key), cancel);
      const marks = new Uint8Array(length).fill(search ? 0 : PART);
      for (const key of searched) await markFound(session, of, open(key), search!, marks);
      sieve(marks, 0);
      return marked(marks, sorted?.lines);
    },
  );
  return { length, open, ...sorted, lines };
}

export async function tablePage(
  session: Session,
  request: TableRequest & { start: number; count: number },
): Promise<TablePage> {
  const { query, start, count } = request;
  const { of = 'vertices' } = query;
  const { length, lines, ranks, open } = await selectLines(session, request);
  const total = lines?.length ?? length;
  const codes = Array.from(
    { length: Math.min(count, total - start) },
    (_, at) => lines?.[start + at] ?? start + at,
  );
  const values = query.columns.map((key) => valuesAt(open(key), codes));
  const [ids, nameOf] = of === 'rows' ? [] : [session.dataset.ids(of), displayNames(session.dataset, of)];
  const rows = codes.map((code, row) => ({
    code,
    id: ids?.get(code) ?? '',
    name: nameOf?.(code) ?? '',
    rank: ranks?.[code] || null,
    values: values.map((column) => column[row]!),
  }));
  return { rows, total };
}
