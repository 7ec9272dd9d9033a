import { Shapes } from '@lucide/vue';
import { defineFeature, type FirstStep } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import PatternForm from './PatternForm.vue';

const countPattern: FirstStep = {
  label: 'Count a pattern…',
  text: 'Draw a small shape, and see how often and where it occurs.',
  icon: Shapes,
  order: 5,
  when: ({ kind }) => kind === 'graph',
  perform: ({ id }) => useNavigation().newRun(id, 'match'),
};

export default defineFeature({
  analyses: { match: { form: PatternForm, example: { pattern: 'triangle' } } },
  datasetActions: [countPattern],
  firstSteps: [{ ...countPattern, order: 30 }],
});
