// A dataset holds numbers and texts, and GraphML also has integers and booleans. The values tell which they are.
import { rowBatches } from '../../common/table-batches.ts';
import type { Cell, StreamedTable } from '../../common/table.ts';

export type GraphmlType = 'boolean' | 'long' | 'double' | 'string';

/** Integers of this length are held as text, since a double would round them. */
function isLongInteger(text: string): boolean {
  return /^-?[1-9]\d{15,18}$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
}

function typeOf(cell: Cell): GraphmlType {
  if (typeof cell !== 'string')
    return typeof cell !== 'number' || Number.isSafeInteger(cell) ? 'long' : 'double';
  return /^(true|false)$/i.test(cell) ? 'boolean' : isLongInteger(cell) ? 'long' : 'string';
}

/** The narrowest type that fits each column from `first` on. It reads only until no column can widen. */
export async function graphmlTypes(
  { columns, batches }: StreamedTable,
  first: number,
): Promise<GraphmlType[]> {
  const widest = columns.map(({ type }): GraphmlType => (type === 'text' ? 'string' : 'double'));
  const found: (GraphmlType | undefined)[] = [];
  let open = [...columns.keys()].slice(first);
  for await (const rows of rowBatches(batches)) {
    open = open.filter((column) => {
      for (const { [column]: cell = null } of rows) {
        if (cell === null || Number.isNaN(cell)) continue;
        const type = typeOf(cell);
        found[column] = (found[column] ?? type) === type ? type : widest[column];
        if (found[column] === widest[column]) return false;
      }
      return true;
    });
    if (open.length === 0) break;
  }
  return widest.map((type, column) => found[column] ?? type);
}
