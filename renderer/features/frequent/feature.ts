import { formatCount } from '../../../electron/common/format.ts';
import { suggestedVertexLabel } from '../../../electron/common/pattern/label-attributes.ts';

import { defineFeature } from '../../feature.ts';
import FrequentResult from './FrequentResult.vue';

/** A fixed support finds nothing in a small graph, and far too much in a large one. */
function roundSupport(vertices: number): number {
  return Number(Math.max(2, Math.min(vertices / 20, 100), vertices / 100).toPrecision(1));
}

export default defineFeature({
  analyses: {
    frequent: {
      result: FrequentResult,
      suggest: (dataset) =>
        dataset.kind === 'graph'
          ? {
              support: roundSupport(dataset.summary.vertices),
              label: suggestedVertexLabel(dataset),
            }
          : {},
      headline: ({ result }) => `${formatCount((result!.patterns as unknown[]).length)} found`,
    },
  },
});
