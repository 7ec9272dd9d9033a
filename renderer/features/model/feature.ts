import { RefreshCw } from '@lucide/vue';
import { traitsOf, hasModel } from '../../../electron/analyses/recommenders/recommenders.ts';
import { planRefit } from '../../../electron/analyses/recommenders/refit.ts';
import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import BatchTab from './BatchTab.vue';
import ItemsTab from './ItemsTab.vue';
import NewUserTab from './NewUserTab.vue';
import { useModels } from './store.ts';
import UserTab from './UserTab.vue';

export default defineFeature({
  runTabs: [
    { id: 'recommendations', title: 'Recommendations', component: UserTab, order: 30, when: hasModel },
    { id: 'new-user', title: 'New user', component: NewUserTab, order: 31, when: hasModel },
    {
      id: 'items',
      title: 'Items',
      component: ItemsTab,
      order: 32,
      when: (run) => hasModel(run) && !!traitsOf(run).hasSimilar,
    },
    { id: 'batch', title: 'Batch', component: BatchTab, order: 33, when: hasModel },
  ],
  runActions: [
    {
      label: 'Refit on all the data',
      icon: RefreshCw,
      order: 15,
      when: (run) => hasModel(run) && planRefit(run, useProject()).addedRows > 0,
      perform: (run) => useModels().refit(run),
    },
  ],
});
