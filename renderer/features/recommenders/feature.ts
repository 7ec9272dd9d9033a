import { MarkLineComponent } from 'echarts/components';
import { use } from 'echarts/core';
import { modelSpecs, taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import FeedbackAdvice from './FeedbackAdvice.vue';
import RecommenderDiagnostics from './RecommenderDiagnostics.vue';
import RecommenderResult from './RecommenderResult.vue';

use(MarkLineComponent);

const analyses = Object.fromEntries(
  modelSpecs.filter(({ forRun }) => !forRun).map(({ name }) => [name, { result: RecommenderResult }]),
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
      when: (run) => !!taskOf(run) && run.status === 'done' && !useProject().dataset(run.datasetId)?.location,
    },
  ],
});
