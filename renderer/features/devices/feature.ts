import { Cpu } from '@lucide/vue';
import { defineFeature } from '../../feature.ts';
import DevicesPage from './DevicesPage.vue';
import GpuChoice from './GpuChoice.vue';
import LossNotice from './LossNotice.vue';
import MemoryLimit from './MemoryLimit.vue';
import VulkanSetting from './VulkanSetting.vue';

export default defineFeature({
  pages: [{ id: 'devices', component: DevicesPage, order: 90, link: { title: 'Devices', icon: Cpu } }],
  deviceSections: [
    { component: GpuChoice, order: 10 },
    { component: MemoryLimit, order: 20 },
    { component: VulkanSetting, order: 40 },
  ],
  overlays: [LossNotice],
});
