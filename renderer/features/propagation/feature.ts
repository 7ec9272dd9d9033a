import { briefCount } from '../../../electron/common/charts/log-scale.ts';
import { shorten } from '../../../electron/analyses/mining/pattern/marks.ts';
import { labelPropagation, pagerank } from '../../../electron/analyses/graph/pagerank/spec.ts';
import { defineFeature } from '../../feature.ts';
import LabelsResult from './LabelsResult.vue';
import PageRankResult from './PageRankResult.vue';
import StartVertices from './StartVertices.vue';

const LONGEST_NAME = 12;

export default defineFeature({
  analyses: {
    [pagerank.name]: {
      result: PageRankResult,
      fields: { from: StartVertices },
      headline({ result }) {
        const { converged, scores } = pagerank.result.parse(result);
        const name = scores[0]!.name ?? scores[0]!.id;
        if (!converged) return 'not converged';
        return `top: ${shorten(name, LONGEST_NAME)}`;
      },
    },
    [labelPropagation.name]: {
      result: LabelsResult,
      headline({ result }) {
        const { converged, accuracy, predicted } = labelPropagation.result.parse(result);
        if (!converged) return 'not converged';
        return accuracy === null ? `${briefCount(String(predicted))} new` : `${(100 * accuracy).toFixed(1)}%`;
      },
    },
  },
});
