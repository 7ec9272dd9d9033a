import type { DatasetRecord } from '../dataset.ts';
import type { RunRecord } from '../run.ts';
import type { ProjectContents } from './manifest.ts';

interface Identified {
  id: string;
}

export interface ListDelta<T> {
  /** Changed records, and new ones, which go at the end. */
  put: T[];
  /** Every id, sent only when records were removed or moved. */
  order?: string[];
}

export interface ProjectDelta {
  /** This is another project, and the lists start from empty. */
  replaced: boolean;
  datasets: ListDelta<DatasetRecord>;
  runs: ListDelta<RunRecord>;
}

function diffList<T extends Identified>(before: readonly T[], after: readonly T[]): ListDelta<T> {
  const known = new Set(before);
  const put = after.filter((record) => !known.has(record));
  const onlyGrew = before.every(({ id }, position) => after[position]?.id === id);
  return onlyGrew ? { put } : { put, order: after.map(({ id }) => id) };
}

/** Keeps the identity of every record that did not change, and of the list if none did. */
function patchList<T extends Identified>(before: T[], { put, order }: ListDelta<T>): T[] {
  if (put.length === 0 && !order) return before;
  const records = new Map([...before, ...put].map((record) => [record.id, record]));
  return order ? order.map((id) => records.get(id)!) : [...records.values()];
}

/** Without `before`, the delta carries the whole project. */
export function diffProject(before: ProjectContents | undefined, after: ProjectContents): ProjectDelta {
  return {
    replaced: !before,
    datasets: diffList(before?.datasets ?? [], after.datasets),
    runs: diffList(before?.runs ?? [], after.runs),
  };
}

export function patchProject(
  before: Pick<ProjectContents, 'datasets' | 'runs'>,
  delta: ProjectDelta,
): Pick<ProjectContents, 'datasets' | 'runs'> {
  return {
    datasets: patchList(delta.replaced ? [] : before.datasets, delta.datasets),
    runs: patchList(delta.replaced ? [] : before.runs, delta.runs),
  };
}
