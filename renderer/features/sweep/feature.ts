import { Grid3x3 } from '@lucide/vue';
import { specOf } from '../../../electron/analyses/specs.ts';
import { defineFeature } from '../../feature.ts';
import { showSweepForm } from './navigation.ts';
import SweepPage from './SweepPage.vue';

export default defineFeature({
  pages: [{ id: 'sweep', component: SweepPage }],
  datasetActions: [
    {
      label: 'New sweep',
      icon: Grid3x3,
      order: 5,
      needsNoRows: true,
      prominent: true,
      perform: ({ id }) => showSweepForm({ datasetId: id }),
    },
  ],
  runActions: [
    {
      label: 'Sweep from here…',
      icon: Grid3x3,
      order: 20,
      when: (run) => !!specOf(run),
      perform: showSweepForm,
    },
  ],
  formActions: [
    {
      label: 'Sweep…',
      icon: Grid3x3,
      perform: ({ dataset, ...form }) => showSweepForm({ datasetId: dataset.id, ...form }),
    },
  ],
});
