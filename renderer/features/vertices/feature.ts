import { defineFeature } from '../../feature.ts';
import VerticesTab from './VerticesTab.vue';

export default defineFeature({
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
