import { Filter } from '@lucide/vue';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import DatasetFilter from './DatasetFilter.vue';
import DatasetOverview from './DatasetOverview.vue';
import DatasetRows from './DatasetRows.vue';
import ImportReport from './ImportReport.vue';

export default defineFeature({
  datasetTabs: [
    { id: 'overview', title: 'Overview', component: DatasetOverview, order: 0 },
    { id: 'rows', title: 'Rows', component: DatasetRows, order: 10 },
    {
      id: 'report',
      title: 'Import report',
      component: ImportReport,
      order: 20,
      when: ({ report }) => !!report,
    },
    { id: 'filter', title: 'Filter', component: DatasetFilter, order: 30 },
  ],
  datasetActions: [
    {
      label: 'Filter…',
      icon: Filter,
      order: 10,
      perform: ({ id }) => useNavigation().show({ kind: 'dataset', id, tab: 'filter' }),
    },
  ],
});
