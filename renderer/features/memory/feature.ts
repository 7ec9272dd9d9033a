import { defineFeature } from '../../feature.ts';
import GpuChoice from './GpuChoice.vue';
import MemoryLimit from './MemoryLimit.vue';

export default defineFeature({
  deviceSections: [
    { component: GpuChoice, order: 10 },
    { component: MemoryLimit, order: 20 },
  ],
});
