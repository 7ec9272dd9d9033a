import { shallowReactive } from 'vue';
import { columnsOfRun } from '../../../electron/analyses/graph/vertices/columns.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { useKept } from '../../stores/kept.ts';
import { useNavigation } from '../../stores/navigation.ts';

/** How one graph's network is shown. What is undefined follows the latest runs. */
export interface NetworkState {
  /** Keys of vertex columns, or null for none. */
  colour?: string | null;
  size?: string | null;
  shows?: 'vertices' | 'groups';
  where: string[];
  /** The group that is laid out on its own. */
  opened?: { condition: string; title: string };
  hasNames: boolean;
  /** The code of the vertex whose details are shown, or those of an edge's two ends. */
  selected?: number;
  edge?: number[];
  /** The runs that the tab started. Once it has, it starts no more unasked. */
  started?: string[];
}

export function networkOf(datasetId: string): NetworkState {
  return useKept().keep(`network/${datasetId}`, () => shallowReactive({ where: [], hasNames: true }));
}

/** Opens the Network tab, coloured by the run's groups or sized by its score. */
export function showInNetwork(run: RunRecord): void {
  const [column] = columnsOfRun(run);
  const state = networkOf(run.datasetId);
  if (column) state[column.categorical ? 'colour' : 'size'] = column.key;
  state.opened = undefined;
  useNavigation().show({ kind: 'dataset', id: run.datasetId, tab: 'network' });
}
