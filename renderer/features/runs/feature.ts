import { CircleSlash, CopyPlus, Play, SquareTerminal, StepForward } from '@lucide/vue';
import { canResume, isActive } from '../../../electron/common/run.ts';
import { specOf } from '../../../electron/analyses/specs.ts';
import { runCommand } from '../../commands.ts';
import { defineFeature } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import { copyCommand } from './copy-command.ts';
import DatasetRuns from './DatasetRuns.vue';
import RunDetails from './RunDetails.vue';
import RunResult from './RunResult.vue';

export default defineFeature({
  datasetTabs: [{ id: 'runs', title: 'Runs', component: DatasetRuns, order: 80, needsNoRows: true }],
  runTabs: [
    { id: 'result', title: 'Result', component: RunResult, order: 0 },
    { id: 'details', title: 'Details', component: RunDetails, order: 80 },
  ],
  datasetActions: [
    {
      label: 'New run…',
      icon: Play,
      needsNoRows: true,
      order: 0,
      perform: ({ id }) => useNavigation().show({ kind: 'new-run', datasetId: id }),
    },
  ],
  runActions: [
    {
      label: 'Cancel',
      icon: CircleSlash,
      order: 0,
      when: isActive,
      perform: ({ id }) => useRuns().cancel([id]),
    },
    {
      label: 'Resume',
      icon: StepForward,
      order: 0,
      when: canResume,
      perform: ({ id }) => useRuns().resume(id),
    },
    {
      label: 'Run with changes',
      icon: CopyPlus,
      order: 10,
      prominent: true,
      when: (run) => !!specOf(run),
      perform: (run) => useNavigation().runAgain(run),
    },
    {
      label: 'Copy as command',
      icon: SquareTerminal,
      order: 25,
      when: (run) => !!specOf(run),
      perform: copyCommand,
    },
  ],
  commands: {
    'new-run'() {
      const navigation = useNavigation();
      const dataset = navigation.dataset ?? useProject().datasets[0];
      return dataset
        ? navigation.show({ kind: 'new-run', datasetId: dataset.id })
        : runCommand({ name: 'open-data' });
    },
    'cancel-run'() {
      const runs = useRuns();
      return runs.live && runs.cancel([runs.live.runId]);
    },
  },
});
