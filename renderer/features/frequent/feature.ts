import { formatCount } from '../../../electron/common/format.ts';
import { defineFeature } from '../../feature.ts';
import FrequentResult from './FrequentResult.vue';

export default defineFeature({
  analyses: {
    frequent: {
      result: FrequentResult,
      headline: ({ result }) => `${formatCount((result!.patterns as unknown[]).length)} found`,
    },
  },
});
