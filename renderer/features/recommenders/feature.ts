import { MarkLineComponent } from 'echarts/components';
import { use } from 'echarts/core';
import { formatDecimal } from '../../../electron/common/format.ts';
import { recommenders } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import FeedbackAdvice from './FeedbackAdvice.vue';
import RecommenderDiagnostics from './RecommenderDiagnostics.vue';
import RecommenderResult from './RecommenderResult.vue';

use(MarkLineComponent);

/** A sweep's runs are listed by their validation figure, since that is the one to choose by. */
function headline(validation: string, words: Record<string, string>): (run: RunRecord) => string | undefined {
  return ({ result, sweep }) => {
    const figures = Object.entries({ ...(sweep && { [validation]: 'valid.' }), ...words });
    const found = figures.find(([key]) => typeof result?.[key] === 'number');
    return found && `${found[1]} ${formatDecimal(result![found[0]])}`;
  };
}

const headlines = {
  rating: headline('validationRmse', { testRmse: 'test', trainRmse: 'train' }),
  ranking: headline('validationNdcg', { ndcg: 'NDCG' }),
};
const analyses = Object.fromEntries(
  [...recommenders].map(([name, { task }]) => [
    name,
    { result: RecommenderResult, headline: headlines[task] },
  ]),
);

export default defineFeature({
  analyses,
  newRunNotices: [FeedbackAdvice],
  runTabs: [
    {
      id: 'diagnostics',
      title: 'Diagnostics',
      component: RecommenderDiagnostics,
      order: 5,
      when: ({ analysis, status, datasetId }) =>
        analysis in analyses && status === 'done' && !useProject().dataset(datasetId)?.location,
    },
  ],
});
