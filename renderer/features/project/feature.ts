import { Pencil, Trash2 } from '@lucide/vue';
import { defineFeature, type Action } from '../../feature.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import RecentProjects from './RecentProjects.vue';
import RecoveryDialog from './RecoveryDialog.vue';
import RenameDialog from './RenameDialog.vue';
import RunNotes from './RunNotes.vue';
import { useProjectFile } from './store.ts';
import UnsavedWork from './UnsavedWork.vue';

const actions: Action<{ id: string; name: string }>[] = [
  {
    label: 'Rename…',
    icon: Pencil,
    key: 'F2',
    needsNoRows: true,
    order: 90,
    perform: ({ id, name }) => (useProjectFile().renaming = { id, name }),
  },
  {
    label: 'Delete',
    icon: Trash2,
    key: 'Delete',
    needsNoRows: true,
    order: 99,
    async perform({ id, name }) {
      const { length } = useProject().runsOf(id);
      await api.project.delete({ ids: [id] });
      const runs = length === 0 ? '' : ` and its ${length === 1 ? 'run' : `${length} runs`}`;
      notify(`Deleted "${name}"${runs}. Edit › Undo brings ${runs ? 'them' : 'it'} back.`);
    },
  },
];

export default defineFeature({
  datasetActions: actions,
  runActions: actions,
  runTabs: [{ id: 'notes', title: 'Notes', component: RunNotes, order: 90 }],
  overlays: [RenameDialog, RecoveryDialog],
  welcome: [
    { component: UnsavedWork, order: 10 },
    { component: RecentProjects, order: 20 },
  ],
  commands: {
    new: () => api.project.create(),
    open: () => api.project.open({}),
    'open-project': ({ path }) => api.project.open({ path }),
    save: () => useProjectFile().save(false),
    'save-as': () => useProjectFile().save(true),
    undo: () => useProjectFile().step('undo'),
    redo: () => useProjectFile().step('redo'),
  },
});
