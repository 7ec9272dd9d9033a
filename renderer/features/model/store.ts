import { defineStore } from 'pinia';
import { shallowReactive, watch } from 'vue';
import {
  USUAL_LIST_LENGTH,
  type AttributeRule,
  type ItemList,
  type Named,
  type PairScores,
  type Restriction,
} from '../../../electron/common/recommenders/model-questions.ts';
import type { PairsFile } from '../../../electron/common/rpc/model.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';

export interface PickedList {
  picked: Named[];
  fromFile?: ItemList;
}

/** What the user has asked of a dataset's models. Each part is replaced, never changed in place. */
export interface Asked {
  user?: string;
  item?: Named;
  ratings: { item: Named; value: number }[];
  top: number;
  where: AttributeRule[];
  allow: PickedList;
  deny: PickedList;
  minRatings: number | null;
  pairs?: PairScores & { source: PairsFile; runId: string };
}

export function unrestricted(): Pick<Asked, 'where' | 'allow' | 'deny' | 'minRatings'> {
  return { where: [], allow: { picked: [] }, deny: { picked: [] }, minRatings: null };
}

function idsOf({ picked, fromFile }: PickedList): string[] | undefined {
  const ids = [...picked.map(({ id }) => id), ...(fromFile?.ids ?? [])];
  return ids.length > 0 ? [...new Set(ids)] : undefined;
}

export function restrictionOf({ where, allow, deny, minRatings }: Asked): Restriction {
  return {
    where: where.filter(({ values, least, most }) => values?.length || (least ?? most) !== undefined),
    allow: idsOf(allow),
    deny: idsOf(deny),
    minRatings: minRatings ?? undefined,
  };
}

export const useModels = defineStore('models', () => {
  const project = useProject();
  const byDataset = new Map<string, Asked>();
  watch(
    () => project.generation,
    () => byDataset.clear(),
  );

  /** Shared by a dataset's runs, so that going from one to the next compares their answers. */
  function askedOf({ datasetId }: RunRecord): Asked {
    if (!byDataset.has(datasetId))
      byDataset.set(datasetId, shallowReactive({ ratings: [], top: USUAL_LIST_LENGTH, ...unrestricted() }));
    return byDataset.get(datasetId)!;
  }

  function listRequest(run: RunRecord): { runId: string; top: number; restriction: Restriction } {
    const asked = askedOf(run);
    return { runId: run.id, top: asked.top, restriction: restrictionOf(asked) };
  }

  async function refit(run: RunRecord): Promise<void> {
    const id = await api.model.refit({ runId: run.id, choice: useRuns().choice });
    useNavigation().show({ kind: 'run', id });
  }

  return { askedOf, listRequest, refit };
});
