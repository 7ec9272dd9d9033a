import { HeatmapChart } from 'echarts/charts';
import { VisualMapContinuousComponent } from 'echarts/components';
import { registerPostUpdate, use } from 'echarts/core';
import { hasModel, traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { warmUpChart } from '../../components/echarts.ts';
import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import FactorsTab from './FactorsTab.vue';
import MatrixTab from './MatrixTab.vue';

use([HeatmapChart, VisualMapContinuousComponent]);
// Even with `progressive: 0`, ECharts paints a heat map over many frames. It could then be saved half drawn, and would
// throw if closed meanwhile.
registerPostUpdate((model) =>
  model.eachSeriesByType('heatmap', (series) =>
    series.getData().eachItemGraphicEl((cell) => Object.assign(cell, { incremental: 0 })),
  ),
);
warmUpChart(
  {
    xAxis: { type: 'category' },
    yAxis: { type: 'category' },
    visualMap: { min: 0, max: 1, text: ['1', '0'] },
    series: { type: 'heatmap', data: [[0, 0, 1]] },
  },
  'canvas',
);

export default defineFeature({
  datasetTabs: [{ id: 'matrix', title: 'Matrix', component: MatrixTab, order: 14 }],
  runTabs: [
    {
      id: 'factors',
      title: 'Factors',
      component: FactorsTab,
      order: 6,
      when: (run) =>
        hasModel(run) && !!traitsOf(run).hasFactorErrors && !useProject().dataset(run.datasetId)?.location,
    },
  ],
});
