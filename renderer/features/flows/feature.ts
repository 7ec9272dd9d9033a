import { Repeat } from '@lucide/vue';
import { defineFeature, type FirstStep } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import FlowConditions from './FlowConditions.vue';
import FlowPresets from './FlowPresets.vue';
import FlowsResult from './FlowsResult.vue';

const findFlows: FirstStep = {
  label: 'Find flows…',
  text: 'Follow amounts through time, round rings and through fans.',
  icon: Repeat,
  order: 6,
  when: ({ kind, hasTime, directed }) => kind === 'graph' && hasTime && directed !== false,
  perform: ({ id }) => useNavigation().newRun(id, 'flows'),
};

export default defineFeature({
  analyses: { flows: { result: FlowsResult, fields: { kind: FlowPresets, where: FlowConditions } } },
  datasetActions: [findFlows],
  firstSteps: [findFlows],
});
