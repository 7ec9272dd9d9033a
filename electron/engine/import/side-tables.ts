import { AmbiguousInput, type SideTable } from '../../common/import/options.ts';
import type { ImportReport } from '../../common/import/report.ts';
import type { Monitor } from '../../common/progress.ts';
import { openSideTable } from './open-table.ts';
import { openSource } from './source/source.ts';
import { isLabelList, loadLabelList } from './tables/label-list.ts';
import { loadSideTable, sideTableLayout } from './tables/side-table.ts';
import type { DescribedIds } from './writing/described-ids.ts';

export interface OpenSide {
  /** It has no ids of its own, so the edges have to be read first. */
  needsIds: boolean;
  /** Returns how many ids it describes. If it `leads`, its names replace any that they have. */
  load(target: DescribedIds, leads: boolean): Promise<number>;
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
  return {
    needsIds,
    load: (target, leads) =>
      (needsIds && target.kind === 'graph'
        ? loadLabelList(opened, target)
        : loadSideTable(opened, side, target, { addsIds: place === 'nodes', leads })
      ).catch(placed),
  };
}
