import { ChartSpline } from '@lucide/vue';
import { LinesChart, ParallelChart } from 'echarts/charts';
import { ParallelComponent } from 'echarts/components';
import { use } from 'echarts/core';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { guestsOf, kindOf } from '../../../electron/analyses/recommenders/rivals.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { specOf } from '../../../electron/analyses/specs.ts';
import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import CompareTab from './CompareTab.vue';
import { scopeOf, useComparison } from './store.ts';

use([LinesChart, ParallelChart, ParallelComponent]);

/** Its own kind if there are more of it, and else the other models with its task. Outside lists may be another dataset's guest. */
function rivalsOf(run: RunRecord): [datasetId: string, scope: string] | undefined {
  const { runs, runsOf } = useProject();
  const others = runsOf(run.datasetId).filter(({ id }) => id !== run.id);
  if (others.some((other) => kindOf(other) === kindOf(run))) return [run.datasetId, scopeOf(run)];
  const task = taskOf(run);
  if (!task) return undefined;
  if ([...others, ...guestsOf([run], runs)].some((other) => taskOf(other) === task))
    return [run.datasetId, task];
  const host = runs.find((other) => guestsOf([other], [run]).length > 0);
  return host && [host.datasetId, task];
}

export default defineFeature({
  datasetTabs: [{ id: 'compare', title: 'Compare', component: CompareTab, order: 85, needsNoRows: true }],
  runActions: [
    {
      label: 'Compare',
      icon: ChartSpline,
      order: 15,
      prominent: true,
      when: (run) => !!specOf(run) && rivalsOf(run) !== undefined,
      perform: (run) => useComparison().show(...rivalsOf(run)!),
    },
  ],
});
