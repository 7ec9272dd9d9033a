import type { DirectionEvidence } from '../direction.ts';
import type { PlannedTable } from '../open-table.ts';
import { columnOf, mostly } from './table.ts';

export function saysUndirected(cell: string): boolean {
  return /^undirected$/i.test(cell);
}

/** Gephi's edge tables give each edge's direction in a column called Type. */
export function directionColumn({ names, rows }: PlannedTable['layout']): number | undefined {
  const column = names.findIndex((name) => /^type$/i.test(name));
  return column >= 0 && mostly(columnOf(rows, column), (cell) => /^(un)?directed$/i.test(cell), 1)
    ? column
    : undefined;
}

/** What the start of a table says of its direction. */
export function directionEvidence({ table, layout, roles }: PlannedTable): DirectionEvidence {
  const column = directionColumn(layout);
  return {
    declared: column === undefined ? undefined : !columnOf(layout.rows, column).every(saysUndirected),
    columns: [layout.names[roles.from] ?? '', layout.names[roles.to] ?? ''],
    comments: table.sample.filter(({ line }) => line < layout.firstLine).map(({ cells }) => cells.join(' ')),
  };
}
