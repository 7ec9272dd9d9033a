import { Trophy } from '@lucide/vue';
import { BEST } from '../../../electron/analyses/recommenders/best/spec.ts';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import BestForm from './BestForm.vue';
import BestResult from './BestResult.vue';
import ModelChoice from './ModelChoice.vue';

export default defineFeature({
  analyses: {
    [BEST]: {
      form: BestForm,
      result: BestResult,
      early: true,
      stopKeeps: 'the best so far',
      isSettled: ({ goal }) => goal !== undefined,
      memoryNote: 'Larger models take more, and are tried if they fit.',
    },
    blend: { fields: { models: ModelChoice }, result: BestResult, early: true },
  },
  firstSteps: [
    {
      label: 'Find the best recommender',
      text: 'Weft tries the models that suit this data, tunes them, and keeps the winner.',
      icon: Trophy,
      when: ({ kind }) => kind === 'ratings',
      perform: ({ id }) => useNavigation().newRun(id, BEST),
    },
  ],
});
