import { FileArchive, PackageOpen } from '@lucide/vue';
import { specOf } from '../../../electron/analyses/specs.ts';
import { defineFeature } from '../../feature.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useRuns } from '../../stores/runs.ts';
import { executorOf } from '../../../electron/analyses/executors.ts';
import LocationPage from './LocationPage.vue';
import LocationTab from './LocationTab.vue';
import SparkCard from './SparkCard.vue';

export default defineFeature({
  deviceSections: [{ component: SparkCard, order: 80 }],
  pages: [{ id: 'location', component: LocationPage }],
  commands: { 'add-location': () => useNavigation().show({ kind: 'page', id: 'location' }) },
  datasetTabs: [
    {
      id: 'location',
      title: 'Location',
      component: LocationTab,
      order: 0,
      needsNoRows: true,
      when: ({ location }) => !!location,
    },
  ],
  datasetActions: [
    {
      label: 'Import a Spark result…',
      icon: FileArchive,
      order: 75,
      needsNoRows: true,
      async perform({ id: datasetId }) {
        const id = await api.spark.importResult({ datasetId });
        if (id) useNavigation().show({ kind: 'run', id });
      },
    },
  ],
  formActions: [
    {
      label: 'Export the job…',
      icon: PackageOpen,
      when: ({ analysis }) => executorOf(useRuns()).exportsJobs && !!specOf({ analysis })?.sparkRules,
      async perform({ dataset, analysis, parameters }) {
        const folder = await api.spark.exportJob({ datasetId: dataset.id, analysis, parameters });
        if (folder) notify(`Exported to ${folder}. Submit its job.py, then import its result.zip.`);
      },
    },
  ],
});
