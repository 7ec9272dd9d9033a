import { ChartSpline, SquareTerminal } from '@lucide/vue';
import { LinesChart, ParallelChart } from 'echarts/charts';
import { ParallelComponent } from 'echarts/components';
import { use } from 'echarts/core';
import { descriptorOf } from '../../analyses.ts';
import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import CompareTab from './CompareTab.vue';
import { copyCommand } from './copy-command.ts';
import { scopeOf, useComparison } from './store.ts';

use([LinesChart, ParallelChart, ParallelComponent]);

export default defineFeature({
  datasetTabs: [{ id: 'compare', title: 'Compare', component: CompareTab, order: 85, needsNoRows: true }],
  runActions: [
    {
      label: 'Compare',
      icon: ChartSpline,
      order: 15,
      prominent: true,
      when: (run) =>
        !!descriptorOf(run) &&
        useProject()
          .runsOf(run.datasetId)
          .some(({ id, analysis }) => analysis === run.analysis && id !== run.id),
      perform: (run) => useComparison().show(run.datasetId, scopeOf(run)),
    },
    {
      label: 'Copy as command',
      icon: SquareTerminal,
      order: 25,
      when: (run) => !!descriptorOf(run),
      perform: copyCommand,
    },
  ],
});
