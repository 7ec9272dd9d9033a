import { defineFeature } from '../../feature.ts';
import FrequentResult from './FrequentResult.vue';

export default defineFeature({
  analyses: { frequent: { result: FrequentResult, stopKeeps: 'those found' } },
});
