import { Download } from '@lucide/vue';
import { defineFeature, type Action } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import ExportDialog from './ExportDialog.vue';
import { useExport } from './store.ts';

const action: Action<{ id: string; name: string }> = {
  label: 'Export…',
  icon: Download,
  order: 70,
  prominent: true,
  perform: (subject) => useExport().open(subject),
};

export default defineFeature({
  datasetActions: [action],
  runActions: [action],
  overlays: [ExportDialog],
  commands: { export: () => useExport().open(useNavigation().run ?? useNavigation().dataset) },
});
