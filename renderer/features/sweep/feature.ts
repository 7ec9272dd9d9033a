import { Grid3x3 } from '@lucide/vue';
import { specOf } from '../../../electron/analyses/specs.ts';
import { defineFeature } from '../../feature.ts';
import { showSweepForm } from './navigation.ts';
import SweepPage from './SweepPage.vue';

function canSweep(subject: { analysis: string }): boolean {
  return Object.keys(specOf(subject)?.parameters.shape ?? {}).length > 0;
}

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
      when: canSweep,
      perform: showSweepForm,
    },
  ],
  formActions: [
    {
      label: 'Sweep…',
      icon: Grid3x3,
      when: canSweep,
      perform: ({ dataset, ...form }) => showSweepForm({ datasetId: dataset.id, ...form }),
    },
  ],
});
