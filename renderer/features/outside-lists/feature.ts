import { FileInput } from '@lucide/vue';
import { outsideLists } from '../../../electron/analyses/recommenders/outside/spec.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import RecommenderResult from '../recommenders/RecommenderResult.vue';

function scoreOnSplitOf({ datasetId, parameters }: RunRecord): void {
  const shared = Object.entries(parameters).filter(
    ([name]) => name in outsideLists.parameters.shape && !['lists', 'cutoffs'].includes(name),
  );
  useNavigation().show({
    kind: 'new-run',
    datasetId,
    analysis: outsideLists.name,
    parameters: Object.fromEntries(shared),
  });
}

export default defineFeature({
  analyses: { [outsideLists.name]: { result: RecommenderResult } },
  runActions: [
    {
      label: 'Score outside lists on its split…',
      icon: FileInput,
      order: 16,
      when: (run) => taskOf(run) === 'ranking' && !!run.result?.testRows,
      perform: scoreOnSplitOf,
    },
  ],
});
