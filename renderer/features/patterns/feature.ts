import { Shapes } from '@lucide/vue';
import { vertexLabelOverride } from '../../../electron/common/pattern/label-attributes.ts';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import PatternForm from './PatternForm.vue';

export default defineFeature({
  analyses: {
    match: {
      form: PatternForm,
      suggest: (dataset) => ({ pattern: 'triangle', label: vertexLabelOverride(dataset) }),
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
