import { briefCount } from '../../../electron/common/charts/log-scale.ts';
import { defineFeature } from '../../feature.ts';
import { queryOf } from './match-runs.ts';
import MatchesPage from './MatchesPage.vue';
import MatchResult from './MatchResult.vue';
import TopVertices from './TopVertices.vue';

export default defineFeature({
  analyses: {
    match: {
      result: MatchResult,
      early: true,
      headline: ({ result, parameters }) =>
        `${briefCount(result!.subgraphs as string)} × ${parameters.pattern}`,
    },
  },
  runTabs: [
    {
      id: 'vertices',
      title: 'Top vertices',
      component: TopVertices,
      order: 10,
      when: (run) =>
        run.analysis === 'match' && !!run.result && run.result.subgraphs !== '0' && !!queryOf(run),
    },
  ],
  pages: [{ id: 'matches', component: MatchesPage }],
});
