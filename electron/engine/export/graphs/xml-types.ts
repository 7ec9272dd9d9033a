// A dataset holds numbers and texts, and GraphML and GEXF also have integers and booleans. The values tell which they are.
import { rowBatches } from '../../../common/table-batches.ts';
import type { Cell, StreamedTable } from '../../../common/table.ts';

export type XmlType = 'boolean' | 'long' | 'double' | 'string';

/** Integers of this length are held as text, since a double would round them. */
function isLongInteger(text: string): boolean {
  return /^-?[1-9]\d{15,18}$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
}

function typeOf(cell: Cell): XmlType {
  if (typeof cell === 'bigint' && BigInt.asIntN(64, cell) !== cell) return 'double';
  if (typeof cell !== 'string')
    return typeof cell !== 'number' || Number.isSafeInteger(cell) ? 'long' : 'double';
  return /^(true|false)$/i.test(cell) ? 'boolean' : isLongInteger(cell) ? 'long' : 'string';
}

/** The narrowest type that fits each column from `first` on. It reads only until no column can widen. */
export async function xmlTypes({ columns, batches }: StreamedTable, first: number): Promise<XmlType[]> {
  const widest = columns.map(({ type }): XmlType => (type === 'text' ? 'string' : 'double'));
  const found: (XmlType | undefined)[] = [];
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
