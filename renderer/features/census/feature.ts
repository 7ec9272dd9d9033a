import { CustomChart } from 'echarts/charts';
import { use } from 'echarts/core';
import { defineFeature } from '../../feature.ts';
import DirectionAdvice from './DirectionAdvice.vue';
import MotifResult from './MotifResult.vue';
import TriadResult from './TriadResult.vue';

// Draws the pictures of patterns in charts.
use([CustomChart]);

export default defineFeature({
  analyses: { motifs: { result: MotifResult }, triads: { result: TriadResult } },
  newRunNotices: [DirectionAdvice],
});
