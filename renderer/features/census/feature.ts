import { CustomChart } from 'echarts/charts';
import { use } from 'echarts/core';
import { defineFeature } from '../../feature.ts';
import CensusResult from './CensusResult.vue';

// Draws the pictures of patterns in charts.
use([CustomChart]);

export default defineFeature({
  analyses: { motifs: { result: CensusResult } },
});
