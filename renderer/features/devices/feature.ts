import { Cpu } from '@lucide/vue';
import { defineFeature } from '../../feature.ts';
import DevicesPage from './DevicesPage.vue';

export default defineFeature({
  pages: [{ id: 'devices', component: DevicesPage, order: 90, link: { title: 'Devices', icon: Cpu } }],
});
