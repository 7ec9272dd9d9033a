import { AmbiguousInput, type SideTable } from '../../common/import/options.ts';
import type { ImportReport } from '../../common/import/report.ts';
import type { Monitor } from '../../common/progress.ts';
import type { ArrayFolder } from '../project/storage/array-folder.ts';
import { openSideTable } from './open-table.ts';
import { openSource } from './source/source.ts';
import { Columns } from './tables/columns.ts';
import { isLabelList, loadLabelList } from './tables/label-list.ts';
import { isHeading, mayBeHeading } from './tables/node-heading.ts';
import { loadSideTable, sideTableLayout, sideTableRoles } from './tables/side-table.ts';
import type { DescribedIds } from './writing/described-ids.ts';
import { cellsOf } from './writing/dictionary.ts';

export interface OpenSide {
  /** It has no ids of its own, so the edges have to be read first. */
  needsIds: boolean;
  /** Returns how many ids it describes. If it `leads`, its names replace any that they have. */
  load(target: DescribedIds, leads: boolean): Promise<number>;
  /** For a node table, once the graph is finished: whether a row that was taken for a vertex is its header. */
  hadHeading(folder: ArrayFolder): boolean;
}

/** `place` says which table it is, in any question about it. */
export async function openSide(
  side: SideTable,
  place: 'nodes' | number,
  monitor: Monitor,
  report: ImportReport,
): Promise<OpenSide> {
  const placed = (error: unknown): never => {
    throw error instanceof AmbiguousInput ? new AmbiguousInput({ ...error.question, table: place }) : error;
  };
  const quiet: Monitor = { cancel: monitor.cancel, report: ({ stage }) => monitor.report({ stage }) };
  const source = await openSource(side.file, side, quiet, report).catch(placed);
  const table = await openSideTable(source, side).catch(placed);
  const layout = sideTableLayout(source, table, side);
  const opened = { source, table, layout };
  const needsIds = side.key === undefined && isLabelList(layout);
  const isInDoubt = place === 'nodes' && mayBeHeading(opened, side);
  let doubtfulId: string | undefined;
  return {
    needsIds,
    load(target, leads) {
      if (needsIds && target.kind === 'graph') return loadLabelList(opened, target, isInDoubt).catch(placed);
      if (isInDoubt) {
        const id =
          layout.rows[0]!.cells[sideTableRoles(new Columns(source.name, layout), side, 'graph').key]!;
        if (target.ids('vertices').find(cellsOf([id]))[0] === -1) doubtfulId = id;
      }
      return loadSideTable(opened, side, target, {
        addsIds: place === 'nodes' || !!side.addsIds,
        leads,
      }).catch(placed);
    },
    hadHeading(folder) {
      try {
        return doubtfulId !== undefined && isHeading(opened, doubtfulId, folder);
      } catch (error) {
        return placed(error);
      }
    },
  };
}
