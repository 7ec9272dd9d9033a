import { formatQuantity } from '../../../electron/common/format.ts';
import { defineFeature } from '../../feature.ts';
import MeasuresResult from './MeasuresResult.vue';
import VerticesTab from './VerticesTab.vue';

export default defineFeature({
  analyses: {
    measures: {
      result: MeasuresResult,
      headline: ({ result }) => formatQuantity(Number(result?.components), 'part'),
    },
  },
  datasetTabs: [
    {
      id: 'vertices',
      title: 'Vertices',
      component: VerticesTab,
      order: 12,
      when: ({ kind }) => kind === 'graph',
    },
  ],
});
