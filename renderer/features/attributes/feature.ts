import { Tags } from '@lucide/vue';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import AttributesTab from './AttributesTab.vue';

export default defineFeature({
  datasetTabs: [{ id: 'attributes', title: 'Attributes', component: AttributesTab, order: 15 }],
  datasetActions: [
    {
      label: 'Names and attributes…',
      icon: Tags,
      order: 15,
      perform: ({ id }) => useNavigation().show({ kind: 'dataset', id, tab: 'attributes' }),
    },
  ],
});
