import { Network } from '@lucide/vue';
import { outputsOf } from '../../../electron/analyses/results.ts';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import LayoutResult from './LayoutResult.vue';
import NetworkTab from './NetworkTab.vue';
import { showInNetwork } from './store.ts';

export default defineFeature({
  analyses: { layout: { result: LayoutResult, early: true } },
  datasetTabs: [
    {
      id: 'network',
      title: 'Network',
      component: NetworkTab,
      order: 15,
      when: ({ kind }) => kind === 'graph',
    },
  ],
  firstSteps: [
    {
      label: 'Draw the network',
      text: 'See the whole graph, coloured by its communities.',
      icon: Network,
      order: 20,
      when: ({ kind }) => kind === 'graph',
      perform: ({ id }) => useNavigation().show({ kind: 'dataset', id, tab: 'network' }),
    },
  ],
  runActions: [
    {
      label: 'Show in the network',
      icon: Network,
      order: 14,
      prominent: true,
      when: (run) => outputsOf(run).some(({ axis }) => !axis),
      perform: showInNetwork,
    },
  ],
});
