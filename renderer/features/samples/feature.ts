import { sampleAnalyses } from '../../../electron/common/datasets/samples.ts';
import { defineFeature } from '../../feature.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';

export default defineFeature({
  commands: {
    async 'open-sample'() {
      const project = useProject();
      const ids = await api.shell.addSamples();
      for (const id of ids) {
        if (project.runsOf(id).length === 0)
          await useRuns().start(id, sampleAnalyses[project.dataset(id)!.kind], [{}]);
      }
      useNavigation().show({ kind: 'run', id: project.runsOf(ids[0]!)[0]!.id });
    },
  },
});
