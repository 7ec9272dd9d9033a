import { Shapes } from '@lucide/vue';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import PatternForm from './PatternForm.vue';

export default defineFeature({
  analyses: {
    match: {
      form: PatternForm,
      example: { pattern: 'triangle' },
    },
  },
  datasetActions: [
    {
      label: 'Count a pattern…',
      icon: Shapes,
      order: 5,
      when: ({ kind }) => kind === 'graph',
      perform: ({ id }) => useNavigation().show({ kind: 'new-run', datasetId: id, analysis: 'match' }),
    },
  ],
});
