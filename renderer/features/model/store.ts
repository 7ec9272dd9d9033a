import { defineStore } from 'pinia';
import { shallowReactive } from 'vue';
import { listRequestOf } from '../../../electron/analyses/recommenders/questions/list-request.ts';
import type { ListSettings } from '../../../electron/common/datasets/list-settings.ts';
import type {
  ListRequest,
  Named,
  PairScores,
} from '../../../electron/analyses/recommenders/questions/answers.ts';
import type { PairsFile } from '../../../electron/common/import/pairs.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useKept } from '../../stores/kept.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import { useUndo } from '../../stores/undo.ts';

/** What the user has asked of a dataset's models. Each part is replaced, never changed in place. */
export interface Asked {
  user?: string;
  item?: Named;
  pairs?: PairScores & { source: PairsFile; runId: string };
}

export const useModels = defineStore('models', () => {
  const project = useProject();
  /** By dataset, the settings that are on their way to the engine. The screen does not wait for them. */
  const sent = shallowReactive(new Map<string, ListSettings>());

  /** Shared by a dataset's runs, so that going from one to the next compares their answers. */
  function askedOf({ datasetId }: RunRecord): Asked {
    return useKept().keep(`asked/${datasetId}`, () => shallowReactive<Asked>({}));
  }

  function listsOf({ datasetId }: RunRecord): ListSettings {
    return sent.get(datasetId) ?? project.dataset(datasetId)?.lists ?? {};
  }

  async function changeLists(run: RunRecord, changes: ListSettings): Promise<void> {
    const { datasetId } = run;
    const next = { ...listsOf(run), ...changes };
    sent.set(datasetId, next);
    useUndo().giveToProject();
    try {
      await api.model.changeLists({ datasetId, changes });
    } finally {
      if (sent.get(datasetId) === next) sent.delete(datasetId);
    }
  }

  function listRequest(run: RunRecord): { runId: string } & ListRequest {
    return { runId: run.id, ...listRequestOf(listsOf(run)) };
  }

  function refit(run: RunRecord): Promise<void> {
    return once(`refit ${run.id}`, async () => {
      const id = await api.model.refit({ runId: run.id, choice: useRuns().choice });
      useNavigation().show({ kind: 'run', id });
    });
  }

  return { askedOf, listsOf, changeLists, listRequest, refit };
});
