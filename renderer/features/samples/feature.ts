import { sampleAnalyses } from '../../../electron/analyses/samples.ts';
import { defineFeature } from '../../feature.ts';
import { once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';

async function openSamples(): Promise<void> {
  const project = useProject();
  const ids = await api.dataset.addSamples();
  for (const id of ids) {
    if (project.runsOf(id).length === 0)
      await useRuns().start(id, sampleAnalyses[project.dataset(id)!.kind], [{}]);
  }
  useNavigation().show({ kind: 'run', id: project.runsOf(ids[0]!)[0]!.id });
}

export default defineFeature({ commands: { 'open-sample': () => once('open samples', openSamples) } });
