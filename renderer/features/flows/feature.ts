import { Repeat } from '@lucide/vue';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import FlowConditions from './FlowConditions.vue';
import FlowPresets from './FlowPresets.vue';
import FlowsResult from './FlowsResult.vue';

export default defineFeature({
  analyses: { flows: { result: FlowsResult, fields: { kind: FlowPresets, where: FlowConditions } } },
  datasetActions: [
    {
      label: 'Find flows…',
      icon: Repeat,
      order: 6,
      when: ({ kind, hasTime, directed }) => kind === 'graph' && hasTime && directed !== false,
      perform: ({ id }) => useNavigation().show({ kind: 'new-run', datasetId: id, analysis: 'flows' }),
    },
  ],
});
