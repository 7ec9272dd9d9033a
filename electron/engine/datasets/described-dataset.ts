// Which dataset a lone table of names belongs to.
import { endpointDomains, type StringTable } from '../../common/dataset.ts';
import type { Monitor } from '../../common/progress.ts';
import { lookAtIds } from '../import/arrange-files.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import { withDataset } from './with-dataset.ts';

const SOUGHT_IDS = 20;

/** The first of the datasets that has a good part of the table's first ids. Undefined for a file of data. */
export async function describedDataset(
  { project, file, datasetIds }: { project: ProjectSnapshot; file: string; datasetIds: string[] },
  monitor: Monitor,
): Promise<string | undefined> {
  const { describesIds, ids } = await lookAtIds(file, monitor);
  if (!describesIds) return undefined;
  const sought = [...ids].slice(0, SOUGHT_IDS);
  const hasMany = (known: StringTable): boolean =>
    3 * sought.filter((id) => known.codeOf(id ?? '') >= 0).length > sought.length;
  return datasetIds.find((datasetId) =>
    withDataset({ project, datasetId }, (dataset) =>
      endpointDomains(dataset.record.kind).some((domain) => hasMany(dataset.ids(domain))),
    ),
  );
}
