import { HeatmapChart } from 'echarts/charts';
import { VisualMapContinuousComponent } from 'echarts/components';
import { use } from 'echarts/core';
import { hasFactors } from '../../../electron/common/matrix-picture.ts';
import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import FactorsTab from './FactorsTab.vue';
import MatrixTab from './MatrixTab.vue';

use([HeatmapChart, VisualMapContinuousComponent]);

export default defineFeature({
  datasetTabs: [{ id: 'matrix', title: 'Matrix', component: MatrixTab, order: 14 }],
  runTabs: [
    {
      id: 'factors',
      title: 'Factors',
      component: FactorsTab,
      order: 6,
      when: (run) => hasFactors(run) && !useProject().dataset(run.datasetId)?.location,
    },
  ],
});
