import { cliqueCounts } from '../../../electron/analyses/mining/cliques/chart.ts';
import { briefCount } from '../../../electron/common/charts/log-scale.ts';
import { defineFeature } from '../../feature.ts';
import CliquesResult from './CliquesResult.vue';

export default defineFeature({
  analyses: {
    cliques: {
      result: CliquesResult,
      headline(run) {
        const [smallest] = cliqueCounts(run);
        if (!smallest) return 'none';
        return `${briefCount(smallest.count)} ${smallest.size === 3 ? 'triangles' : `of size ${smallest.size}`}`;
      },
    },
  },
});
