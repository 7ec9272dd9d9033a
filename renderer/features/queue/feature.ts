import { CircleSlash, ListOrdered } from '@lucide/vue';
import type { RunRecord } from '../../../electron/common/run.ts';
import { defineFeature } from '../../feature.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import QueuePage from './QueuePage.vue';

function activeInSweep({ sweep }: RunRecord): string[] {
  return useRuns().active.flatMap((run) => (sweep && run.sweep?.id === sweep.id ? run.id : []));
}

export default defineFeature({
  pages: [
    {
      id: 'queue',
      component: QueuePage,
      link: { title: 'Queue', icon: ListOrdered, when: () => useProject().datasets.length > 0 },
    },
  ],
  runActions: [
    {
      label: 'Cancel its sweep',
      icon: CircleSlash,
      order: 1,
      when: (run) => activeInSweep(run).length > 0,
      perform: (run) => useRuns().cancel(activeInSweep(run)),
    },
  ],
});
