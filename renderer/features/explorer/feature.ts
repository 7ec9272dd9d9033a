import { Waypoints } from '@lucide/vue';
import { traitsOf, hasModel } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { defineFeature } from '../../feature.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import ExplorerTab from './ExplorerTab.vue';
import SimilarityDialog from './SimilarityDialog.vue';
import { similarityRunId } from './store.ts';

async function openAsGraph({ id: datasetId }: DatasetRecord): Promise<void> {
  const navigation = useNavigation();
  const { view } = navigation;
  const { id } = await api.explorer.ratingsGraph({ datasetId });
  if (navigation.view === view) navigation.show({ kind: 'dataset', id, tab: 'explore' });
}

export default defineFeature({
  datasetTabs: [
    {
      id: 'explore',
      title: 'Explore',
      component: ExplorerTab,
      order: 16,
      when: ({ kind }) => kind === 'graph',
    },
  ],
  datasetActions: [
    {
      label: 'Open as a graph',
      icon: Waypoints,
      order: 12,
      prominent: true,
      when: ({ kind }) => kind === 'ratings',
      perform: openAsGraph,
    },
  ],
  runActions: [
    {
      label: 'Make a graph of similar items…',
      icon: Waypoints,
      order: 16,
      when: (run) => hasModel(run) && !!traitsOf(run).hasSimilar,
      perform: ({ id }) => (similarityRunId.value = id),
    },
  ],
  overlays: [SimilarityDialog],
});
