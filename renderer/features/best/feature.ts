import { BEST } from '../../../electron/analyses/recommenders/best/spec.ts';
import { defineFeature } from '../../feature.ts';
import BestForm from './BestForm.vue';
import BestResult from './BestResult.vue';
import ModelChoice from './ModelChoice.vue';

export default defineFeature({
  analyses: {
    [BEST]: { form: BestForm, result: BestResult, early: true, stopsWithResult: true },
    blend: { fields: { models: ModelChoice }, result: BestResult, early: true },
  },
});
