import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import { queryOf } from './match-runs.ts';
import MatchesPage from './MatchesPage.vue';
import MatchResult from './MatchResult.vue';
import TopVertices from './TopVertices.vue';

export default defineFeature({
  analyses: { match: { result: MatchResult, early: true } },
  runTabs: [
    {
      id: 'vertices',
      title: 'Top vertices',
      component: TopVertices,
      order: 10,
      when: (run) =>
        run.analysis === 'match' &&
        !!run.result?.subgraphs &&
        run.result.subgraphs !== '0' &&
        !!queryOf(run) &&
        !useProject().dataset(run.datasetId)?.location,
    },
  ],
  pages: [{ id: 'matches', component: MatchesPage }],
});
