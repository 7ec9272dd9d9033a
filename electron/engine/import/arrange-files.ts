// Which of several files are data, and which are tables of names for them. The order of dropping tells nothing.
import path from 'node:path';
import { InputError } from '../../common/errors.ts';
import type { FileGroup } from '../../common/import/preview.ts';
import type { Monitor } from '../../common/progress.ts';
import { previewGraph } from './graphs/preview-graph.ts';
import { planTable } from './open-table.ts';
import { formatOf } from './registry.ts';
import { openSource } from './source/source.ts';
import { namesBothEnds } from './tables/column-names.ts';
import { Columns } from './tables/columns.ts';
import { isUnique, kinshipOf, profileColumns } from './tables/evidence/profile.ts';
import { sideTableRoles } from './tables/side-table.ts';
import { columnOf, SAMPLE_ROWS } from './tables/table.ts';

interface Seen {
  file: string;
  /** Whether it has a row for each of its ids, and joins them to no others. */
  describesIds: boolean;
  /** Those that it describes, or those of its pairs, near its start. */
  ids: Set<string | undefined>;
}

async function read(file: string, monitor: Monitor): Promise<Seen> {
  const source = { ...(await openSource(file, {}, monitor)), isPreview: true };
  const format = await formatOf(source, {});
  if (!('open' in format)) {
    const { rows } = await previewGraph(source, format, {}, SAMPLE_ROWS);
    return { file, describesIds: false, ids: new Set(rows.flatMap(({ cells }) => cells.slice(0, 2))) };
  }
  const guessed = await planTable(source, format, {});
  // A table of numbers about each id may pass for a matrix, but the matrix has no ids that the data would share.
  const { layout, roles, unfolded } =
    guessed.roles.question?.option === 'layout'
      ? await planTable(source, format, { layout: 'rows' })
      : guessed;
  const profiles = profileColumns(layout.names, layout.rows);
  const [from, to] = [profiles[roles.from]!, profiles[roles.to]!];
  const { key } = sideTableRoles(new Columns(source.name, layout), { file }, 'ratings');
  const joinsIds = unfolded || namesBothEnds(layout.names) || kinshipOf(from, to).verdict === 'same';
  const describesIds = !joinsIds && isUnique(profiles[key]!);
  const columns = describesIds ? [key] : [roles.from, roles.to];
  return { file, describesIds, ids: new Set(columns.flatMap((column) => columnOf(layout.rows, column))) };
}

/** The wizard shows what is wrong with a file when its turn comes. */
export function lookAtIds(file: string, monitor: Monitor): Promise<Seen> {
  return read(file, monitor).catch((error: unknown) => {
    if (error instanceof InputError) return { file, describesIds: false, ids: new Set() };
    throw error;
  });
}

/** The files to import in turn. A table of names goes with the data that has most of its ids, or else comes last. */
export async function arrangeFiles(files: string[], monitor: Monitor): Promise<FileGroup[]> {
  const seen: Seen[] = [];
  for (const file of files.toSorted((a, b) => path.basename(a).localeCompare(path.basename(b))))
    seen.push(await lookAtIds(file, monitor));
  const data = seen
    .filter(({ describesIds }) => !describesIds)
    .toSorted((a, b) => Number(b.ids.size > 0) - Number(a.ids.size > 0));
  const groups = data.map(({ file }): FileGroup => ({ file, sideTables: [] }));
  for (const table of seen.filter(({ describesIds }) => describesIds)) {
    const shares = data.map(({ ids }) => [...ids].filter((id) => table.ids.has(id)).length);
    const most = Math.max(0, ...shares);
    if (most === 0) groups.push({ file: table.file, sideTables: [] });
    else shares.forEach((count, at) => count === most && groups[at]!.sideTables.push(table.file));
  }
  return groups;
}
