import { ChartSpline } from '@lucide/vue';
import { LinesChart, ParallelChart } from 'echarts/charts';
import { ParallelComponent } from 'echarts/components';
import { use } from 'echarts/core';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { kindOf } from '../../../electron/analyses/recommenders/rivals.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { specOf } from '../../../electron/analyses/specs.ts';
import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import CompareTab from './CompareTab.vue';
import { scopeOf, useComparison } from './store.ts';

use([LinesChart, ParallelChart, ParallelComponent]);

/** Its own kind if there are more of it, and else the other models with its task. */
function rivalsOf(run: RunRecord): string | undefined {
  const others = useProject()
    .runsOf(run.datasetId)
    .filter(({ id }) => id !== run.id);
  if (others.some((other) => kindOf(other) === kindOf(run))) return scopeOf(run);
  return others.map(taskOf).find((task) => task !== undefined && task === taskOf(run));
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
      perform: (run) => useComparison().show(run.datasetId, rivalsOf(run)!),
    },
  ],
});
