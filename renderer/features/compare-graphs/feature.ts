import { ChartColumnBig } from '@lucide/vue';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import ComparePage from './ComparePage.vue';
import { questionOf } from './comparison.ts';
import { useGraphComparison } from './store.ts';

const id = 'compare-graphs';
const hasSeveralGraphs = (): boolean => useGraphComparison().graphs.length > 1;

export default defineFeature({
  pages: [
    {
      id,
      component: ComparePage,
      link: { title: 'Compare graphs', icon: ChartColumnBig, when: hasSeveralGraphs },
    },
  ],
  runActions: [
    {
      label: 'Compare across graphs',
      icon: ChartColumnBig,
      order: 20,
      when: (run) => hasSeveralGraphs() && !!questionOf(run),
      perform(run) {
        const store = useGraphComparison();
        Object.assign(store.question, questionOf(run));
        store.include(run.datasetId, true);
        useNavigation().show({ kind: 'page', id });
      },
    },
  ],
});
