import { defineFeature } from '../../feature.ts';
import { api } from '../../rpc.ts';
import ImportWizard from './ImportWizard.vue';
import { useImport } from './store.ts';

export default defineFeature({
  pages: [{ id: 'import', component: ImportWizard }],
  commands: {
    'open-data': async () => useImport().open(await api.import.choose('data')),
    'open-files': ({ paths }) => useImport().open(paths),
  },
});
