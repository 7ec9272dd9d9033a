import { Grid3x3 } from '@lucide/vue';
import { isSweepable } from '../../../electron/analyses/experiments/sweep.ts';
import { specOf } from '../../../electron/analyses/specs.ts';
import { defineFeature } from '../../feature.ts';
import { showSweepForm } from './navigation.ts';
import SweepPage from './SweepPage.vue';

function canSweep(subject: { analysis: string }): boolean {
  const spec = specOf(subject);
  return !!spec && isSweepable(spec);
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
