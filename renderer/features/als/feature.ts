import { formatDecimal } from '../../../electron/common/format.ts';
import { defineFeature } from '../../feature.ts';
import AlsResult from './AlsResult.vue';

export default defineFeature({
  analyses: {
    als: {
      result: AlsResult,
      headline: ({ result }) =>
        typeof result?.testRmse === 'number'
          ? `test ${formatDecimal(result.testRmse)}`
          : `train ${formatDecimal(result?.trainRmse)}`,
    },
  },
});
